package values

import "github.com/partitura/partitura/diag"

// Conform fits plain data, such as a function's result, to a schema by the
// rules of a lenient Reader: "4 GB" becomes a quantity, 1 becomes 1.0 or "1",
// and defaults are filled in. validate is as in Reader, and may be nil.
//
// A Deferred passes unchecked, and a call in a default becomes one. A null
// passes too unless it is inside the value: only the caller knows whether a
// value is required. The error is the first diag.Problem, with no Range.
func Conform(plain any, s *Schema, validate func(validator *Value, subject any, schema *Schema) (needs string)) (any, error) {
	return ConformJudged(plain, s, validate, nil)
}

// ConformJudged is Conform, with a Reader's Judge.
func ConformJudged(plain any, s *Schema, validate func(*Value, any, *Schema) string, judge func(diag.Problem) diag.Problem) (any, error) {
	if plain == nil || s == nil {
		return plain, nil
	}
	var first error
	w := walk{Reader: &Reader{Lenient: true, QuietStrings: true, Validate: validate, Judge: judge, Report: func(p diag.Problem) {
		if first == nil && p.Severity == diag.Error {
			first = p
		}
	}}}
	v := w.value(plainPart(plain), s)
	if first != nil {
		return nil, first
	}
	conformed, ok := unwrap(v, true)
	if !ok {
		return nil, diag.Problem{Code: diag.CodeInvalidValue, Message: "a default of its type is not a valid value"}
	}
	return conformed, nil
}
