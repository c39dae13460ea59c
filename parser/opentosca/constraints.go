package opentosca

import (
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/partitura/partitura/diag"
)

// writeConstraints leaves out those that cannot be tested. Winery saves whatever is typed in, and OpenTOSCA tests none.
func (t *translator) writeConstraints(p *property) (constraints []*node) {
	for clause := range p.definition.All("constraints") {
		operator, operands := clause.First("key"), operandsOf(clause)
		if operator.Content() == "" || len(operands) == 0 {
			continue
		}
		if operand := p.operand(operator.Content(), operands); operand != nil {
			constraints = append(constraints, mapOf(placed(text(operator.Content()), operator.ContentAt()), operand))
		} else {
			t.Warnf(operator, diag.CodeNoEffect, "the constraint %q does not fit the property %q, which is read as %s, and is left out", operator.Content(), p.name, *p.dataType)
		}
	}
	return constraints
}

func operandsOf(clause *element) (operands []string) {
	for item := range clause.All("list") {
		operands = append(operands, item.Content())
	}
	value := clause.First("value").Content()
	switch operator := clause.First("key").Content(); {
	case operands != nil || value == "":
	case operator == "in_range" || operator == "valid_values":
		for item := range strings.SplitSeq(strings.Trim(value, "[]"), ",") {
			operands = append(operands, strings.TrimSpace(item))
		}
	default:
		operands = []string{value}
	}
	return operands
}

// operand returns the argument of a constraint, or nil if the constraint cannot test the property.
func (p *property) operand(operator string, written []string) *node {
	dataType, count := *p.dataType, 1
	isText, isNumber := dataType == "string", dataType == "integer" || dataType == "float"
	fits := false
	switch operator {
	case "equal":
		fits = true
	case "valid_values":
		fallback := p.definition.First("defaultValue")
		fits, count = fallback.Content() == "" || inputNamed(fallback) != "" || slices.Contains(written, fallback.Content()), len(written)
	case "in_range":
		fits, count = isNumber, 2
	case "greater_than", "greater_or_equal", "less_than", "less_or_equal":
		fits = isNumber
	case "length", "min_length", "max_length":
		fits, dataType = isText, "integer"
	case "pattern":
		_, err := regexp2.Compile(written[0])
		fits = isText && err == nil
	}
	operands := make([]*node, len(written))
	for i, operand := range written {
		operands[i] = typed(operand, dataType)
	}
	switch {
	case !fits || len(operands) != count || slices.Contains(operands, nil):
		return nil
	case operator == "in_range" || operator == "valid_values":
		return nodeOf(operands)
	}
	return operands[0]
}
