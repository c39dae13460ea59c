package eval

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// breach says how a value breaks a validator.
type breach struct {
	// needs is what the validator asks for, and actual what it got.
	needs, actual string
}

// test returns a breach if a validator is false, a halt if it cannot be told,
// and neither if it holds.
func (e *Evaluator) test(validator *values.Value, sc *scope) (*breach, *halt) {
	out := e.evaluate(validator, sc)
	switch truth := out.value.(type) {
	case bool:
		if truth {
			return nil, nil
		}
		return e.explain(validator, sc), nil
	case nil:
		if out.halt != nil {
			return nil, out.halt
		}
		if sc.filtering {
			return e.explain(validator, sc), nil
		}
	}
	return nil, newFault(faulty, rangeOfCall(validator), diag.CodeWrongType, "a condition must come out true or false, not %s", values.Show(out.value))
}

// explain words what a false validator asks for.
func (e *Evaluator) explain(validator *values.Value, sc *scope) *breach {
	full, arguments, _ := values.CallOf(validator)
	name, operands := e.operands(validator, sc)
	b := &breach{actual: showActual(sc.subject.value)}
	switch {
	case name == "and":
		for i, operand := range operands {
			if operand.halt == nil && operand.value != any(true) {
				return e.explain(asValue(arguments[i]), sc)
			}
		}
	case name == "or":
		alternatives := make([]string, len(arguments))
		for i, argument := range arguments {
			b = e.explain(asValue(argument), sc)
			alternatives[i] = b.needs
		}
		b.needs = strings.Join(alternatives, " or ")
		return b
	case name == "not" && functionName(asValue(arguments[0])) != "" && !isLogic(functionName(asValue(arguments[0]))):
		b = e.explain(asValue(arguments[0]), sc)
		b.needs = "something other than " + b.needs
		return b
	case full != "" && !IsFunction(name):
		if b.needs = e.reasons[validator]; b.needs != "" {
			return b
		}
	case len(operands) > 1:
		if b.needs = demand(name, listOf(operands[1:]).value.([]any)); b.needs == "" {
			break
		}
		if len(operands) == len(arguments) && !strings.HasPrefix(full, values.ValidationPrefix) {
			b.about(asValue(arguments[0]), operands[0].value, sc)
		}
		return b
	}
	b.needs = "a value for which " + spellOut(validator) + " holds"
	return b
}

// about rewords a breach whose first operand may not be the value under test itself.
func (b *breach) about(operand *values.Value, actual any, sc *scope) {
	_, arguments, isCall := values.CallOf(operand)
	name := functionName(operand)
	if !isCall || name == "value" && len(arguments) == 0 {
		return
	}
	if sc.subject.value == nil {
		b.actual = showActual(actual)
	}
	switch {
	case name == "length" && len(arguments) == 1 && spellOut(asValue(arguments[0])) == "value()":
		b.needs = "a value with a length of " + b.needs
	case name == "value" || name == "get_property" || name == "get_attribute":
		var path []string
		for _, argument := range arguments {
			if step := strings.Trim(spellOut(asValue(argument)), `"`); !isKeyword(step) {
				path = append(path, step)
			}
		}
		b.name(strings.Join(path, "."), sc)
	default:
		b.name(spellOut(operand), sc)
	}
}

func (b *breach) name(operand string, sc *scope) {
	if sc.subject.value == nil {
		b.needs = operand + " to be " + b.needs
	} else {
		b.needs = "a value for which " + operand + " is " + b.needs
	}
}

func showActual(plain any) string {
	if plain == nil {
		return "not set"
	}
	return values.Show(plain)
}

// demand words a built-in predicate, given the arguments after its subject.
func demand(name string, args []any) string {
	first := values.Show(args[0])
	switch name {
	case "equal":
		return first
	case "greater_than":
		return "more than " + first
	case "greater_or_equal":
		return "at least " + first
	case "less_than":
		return "less than " + first
	case "less_or_equal":
		return "at most " + first
	case "in_range":
		lower, upper, _ := rangeArguments(args)
		if isUnbounded(upper) {
			return "at least " + values.Show(lower)
		}
		return fmt.Sprintf("between %s and %s", values.Show(lower), values.Show(upper))
	case "valid_values":
		return "one of " + showItems(args[0])
	case "length":
		return "a value with a length of " + first
	case "min_length":
		return "a value with a length of at least " + first
	case "max_length":
		return "a value with a length of at most " + first
	case "pattern", "matches":
		return "a match for the pattern " + values.Text(args[0])
	case "_format":
		return "valid " + strings.ToUpper(values.Text(args[0]))
	case "has_prefix":
		return "a value that starts with " + first
	case "has_suffix":
		return "a value that ends with " + first
	case "contains":
		return "a value that contains " + first
	case "has_entry", "has_key":
		return "a value with the " + strings.TrimPrefix(name, "has_") + " " + first
	case "has_all_entries", "has_all_keys":
		return "a value with the " + strings.TrimPrefix(name, "has_all_") + " " + showItems(args[0])
	case "has_any_entry":
		return "a value with one of the entries " + showItems(args[0])
	case "has_any_key":
		return "a value with one of the keys " + showItems(args[0])
	}
	return ""
}

const itemsShown = 12

func showItems(plain any) string {
	items, _ := plain.([]any)
	shown := make([]string, min(len(items), itemsShown))
	for i := range shown {
		shown[i] = values.Show(items[i])
	}
	if more := len(items) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}

// spellOut writes an expression for a message.
func spellOut(v *values.Value) string {
	if plain, ok := values.Plain(v); ok {
		return values.Show(plain)
	}
	opening, parts, closing := "[", itemsOf(v), "]"
	if call := data.MapAt(v, graph.CallKey); call != nil {
		opening, parts, closing = functionName(v)+"(", data.ListAt(call, graph.ArgumentsKey), ")"
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = spellOut(asValue(part))
	}
	return opening + strings.Join(texts, ", ") + closing
}
