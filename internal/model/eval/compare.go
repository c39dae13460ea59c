package eval

import (
	"math"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// comparerOf returns the script that orders the values of a schema, if there is one.
func comparerOf(s *values.Schema) string {
	if s == nil || s.Type == nil {
		return ""
	}
	return s.Type.Comparer
}

// comparer names the user's script that orders the arguments, if there is one.
func (c *call) comparer() string {
	if name := comparerOf(c.schema); name != "tosca.comparer.version" {
		return name
	}
	return ""
}

func (c *call) compare(a, b any) (int, error) {
	script := c.comparer()
	if script == "" {
		return values.Compare(a, b, c.types)
	}
	if c.local {
		return 0, haltError{undecided}
	}
	out := c.runScript(script, "compare", c.context, rangeOfCall(c.source), []any{a, b})
	if out.halt != nil {
		return 0, haltError{out.halt}
	}
	return values.Compare(out.value, int64(0), nil)
}

func (c *call) same(a, b any) (bool, error) {
	if a == nil || b == nil || c.comparer() == "" {
		return values.Equal(a, b, c.types), nil
	}
	order, err := c.compare(a, b)
	return order == 0, err
}

func equal(c *call) (any, error) {
	return c.same(c.args[0], c.args[1])
}

// checkComparable refuses a test of equality that the types alone make false.
func (c *call) checkComparable(a, b outcome) *halt {
	nounA, nounB := sortOf(a), sortOf(b)
	if nounA == "" || nounB == "" || nounA == nounB || canSpell(a, b) || canSpell(b, a) {
		return nil
	}
	return c.fault(faulty, diag.CodeWrongType, "%s never equals %s", nounA, nounB)
}

// canSpell reports whether text or a number may stand for a value of the other's type: a quantity, a version or a timestamp.
func canSpell(written, typed outcome) bool {
	kind := kindOf(typed)
	if !kind.IsSpelled() {
		return false
	}
	switch own := kindOf(written); {
	case own != values.String && own != values.Integer && own != values.Float:
		return false
	case written.halt != nil || written.value == nil || !isKind(typed.schema, kind), values.Equal(written.value, int64(0), nil):
		return true
	}
	_, err := values.Conform(written.value, &values.Schema{Type: typed.schema.Type}, nil)
	return err == nil
}

func kindOf(operand outcome) values.Kind {
	if operand.schema != nil && operand.schema.Type != nil {
		return operand.schema.Type.Kind
	}
	return values.KindOf(operand.value)
}

// sortOf names an operand's type. It is empty where that is not known, and for a range, which equals a list.
func sortOf(operand outcome) string {
	switch kindOf(operand) {
	case values.Scalar:
		if isKind(operand.schema, values.Scalar) && operand.schema.Type.Units != nil {
			return "a quantity in " + operand.schema.Type.Units.Canonical
		}
	case values.Version:
		return "a version"
	case values.Timestamp:
		return "a timestamp"
	case values.String, values.Bytes:
		return "a string"
	case values.Integer, values.Float:
		return "a number"
	case values.Boolean:
		return "a boolean"
	case values.List:
		return "a list"
	case values.Map, values.Record:
		return "a map"
	}
	return ""
}

func ordered(c *call) (any, error) {
	if slices.ContainsFunc(c.args, isNaN) {
		return false, nil
	}
	order, err := c.compare(c.args[0], c.args[1])
	switch c.name {
	case "greater_than":
		return order > 0, err
	case "greater_or_equal":
		return order >= 0, err
	case "less_than":
		return order < 0, err
	}
	return order <= 0, err
}

func isNaN(plain any) bool {
	number, ok := plain.(float64)
	return ok && math.IsNaN(number)
}

func validValues(c *call) (any, error) {
	valid, err := listArgument(c.args[1])
	if err != nil {
		return nil, err
	}
	tested := c.args[:1]
	// On a list, 1.x templates name the valid entries.
	if entries, ok := c.args[0].([]any); ok && len(valid) > 0 && !slices.ContainsFunc(valid, isList) {
		tested = entries
	}
	for _, item := range tested {
		found := false
		for i := 0; i < len(valid) && !found; i++ {
			if found, err = c.same(item, valid[i]); err != nil {
				return nil, err
			}
		}
		if !found {
			return false, nil
		}
	}
	return true, nil
}

// boundsOf returns the ends of a range or of a list of two.
func boundsOf(plain any) (lower, upper any, ok bool) {
	switch plain := plain.(type) {
	case []any:
		if len(plain) == 2 {
			return plain[0], plain[1], true
		}
	case *data.Map:
		return values.Bounds(plain)
	}
	return nil, nil, false
}

// rangeArguments returns the bounds that in_range takes as one argument or as two.
func rangeArguments(args []any) (lower, upper any, ok bool) {
	if len(args) == 1 {
		return boundsOf(args[0])
	}
	return boundsOf(args)
}

func isUnbounded(bound any) bool {
	return bound == any("UNBOUNDED") || bound == any(values.Unbounded)
}

func inRange(c *call) (any, error) {
	lower, upper, ok := rangeArguments(c.args[1:])
	if !ok {
		return nil, notA(c.args[1], "a lower and an upper bound")
	}
	least, most, isRange := boundsOf(c.args[0])
	if !isRange {
		least, most = c.args[0], c.args[0]
	}
	below, err := c.compare(least, lower)
	if err != nil || isUnbounded(upper) {
		return below >= 0 && !isNaN(least), err
	}
	above, err := c.compare(most, upper)
	return below >= 0 && above <= 0 && !isNaN(least), err
}
