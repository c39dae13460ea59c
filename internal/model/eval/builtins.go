package eval

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/partitura/partitura/internal/model/values"
)

const many = math.MaxInt

// builtin describes a function, with a constraint's subject as its first argument.
type builtin struct {
	least, most int
	// result names the built-in type of the result, where that is fixed.
	result    string
	takesNull bool
	// apply is nil for logic, $value, and the functions that read the graph.
	apply func(*call) (any, error)
}

func predicate(apply func(*call) (any, error)) builtin {
	return builtin{least: 2, most: 2, result: "boolean", apply: apply}
}

var builtins = map[string]builtin{
	"get_input":            {least: 1, most: many},
	"get_property":         {least: 2, most: many},
	"get_attribute":        {least: 2, most: many},
	"get_operation_output": {least: 4, most: many},
	"get_artifact":         {least: 2, most: many},
	"get_nodes_of_type":    {least: 1, most: 1},
	"get_target_name":      {least: 1, most: 1},
	"available_allocation": {least: 2, most: many},
	"opentosca_parameter":  {least: 2, most: many},
	"node_index":           {},
	"relationship_index":   {},
	"value":                {most: many},

	"and": {least: 1, most: many},
	"or":  {least: 1, most: many},
	"not": {least: 1, most: 1},
	"xor": {least: 2, most: 2},

	"equal":            {least: 2, most: 2, result: "boolean", takesNull: true, apply: equal},
	"valid_values":     {least: 2, most: 2, result: "boolean", takesNull: true, apply: validValues},
	"in_range":         {least: 2, most: 3, result: "boolean", apply: inRange},
	"greater_than":     predicate(ordered),
	"greater_or_equal": predicate(ordered),
	"less_than":        predicate(ordered),
	"less_or_equal":    predicate(ordered),
	"min_length":       predicate(length),
	"max_length":       predicate(length),
	"pattern":          predicate(matches),
	"matches":          predicate(matches),
	"schema":           predicate(func(*call) (any, error) { return true, nil }),
	"_format":          predicate(hasFormat),
	"has_prefix":       predicate(hasPart),
	"has_suffix":       predicate(hasPart),
	"contains":         predicate(hasPart),
	"has_entry":        predicate(hasMembers),
	"has_all_entries":  predicate(hasMembers),
	"has_any_entry":    predicate(hasMembers),
	"has_key":          predicate(hasMembers),
	"has_all_keys":     predicate(hasMembers),
	"has_any_key":      predicate(hasMembers),

	"length":       {least: 1, most: 2, apply: length},
	"concat":       {least: 1, most: many, apply: concat},
	"join":         {least: 1, most: 2, result: "string", apply: join},
	"token":        {least: 3, most: 3, result: "string", apply: token},
	"union":        {least: 1, most: many, result: "list", apply: setOperation},
	"intersection": {least: 1, most: many, result: "list", apply: setOperation},

	"sum":        {least: 1, most: many, apply: arithmetic},
	"difference": {least: 2, most: 2, apply: arithmetic},
	"product":    {least: 1, most: many, apply: arithmetic},
	"quotient":   {least: 2, most: 2, apply: arithmetic},
	"remainder":  {least: 2, most: 2, apply: arithmetic},
	"round":      {least: 1, most: 1, result: "integer", apply: toInteger},
	"floor":      {least: 1, most: 1, result: "integer", apply: toInteger},
	"ceil":       {least: 1, most: 1, result: "integer", apply: toInteger},
}

// IsFunction reports whether name, without prefix or $, is a built-in function or constraint.
func IsFunction(name string) bool {
	_, ok := builtins[name]
	return ok
}

// FunctionNames returns the names of the built-in functions and constraints, sorted.
func FunctionNames() []string {
	return slices.Sorted(maps.Keys(builtins))
}

func (f builtin) checkCount(count int) error {
	if f.least <= count && count <= f.most {
		return nil
	}
	wanted, last := fmt.Sprint(f.least), f.least
	if f.most == many {
		wanted = "at least " + wanted
	} else if f.most > f.least {
		wanted, last = fmt.Sprintf("%d to %d", f.least, f.most), f.most
	}
	if last == 1 {
		return fmt.Errorf("takes %s argument, not %d", wanted, count)
	}
	return fmt.Errorf("takes %s arguments, not %d", wanted, count)
}

// miss is the result for a candidate that the function does not apply to.
func (f builtin) miss() outcome {
	if f.result == "boolean" {
		return outcome{value: false}
	}
	return outcome{}
}

// resultFor returns the type of a result that cannot be worked out yet, or nil.
func (f builtin) resultFor(name string, operands []outcome) *values.Schema {
	switch name {
	case "length":
		if len(operands) == 1 {
			return builtinSchema("integer")
		}
	case "concat":
		for _, operand := range operands {
			if _, isList := operand.value.([]any); isList || isKind(operand.schema, values.List) {
				return builtinSchema("list")
			}
			if operand.halt == nil || isKind(operand.schema, values.String) {
				return builtinSchema("string")
			}
		}
	}
	return builtinSchema(f.result)
}
