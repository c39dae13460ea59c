package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/values"
)

// test is a constraint without its subject: an operator and its other arguments.
type test struct {
	operator  string
	at        *node
	arguments []*node
}

func simpleOperators() []string {
	return []string{
		"equal", "greater_than", "greater_or_equal", "less_than", "less_or_equal", "in_range", "valid_values",
		"length", "min_length", "max_length", "pattern", "schema",
	}
}

// takesList reports whether an operator's argument is a list, which a validator holds spread out.
func takesList(operator string) bool {
	return operator == "in_range" || operator == "valid_values"
}

// comparesValues reports whether an operator's arguments have the type of its subject.
func comparesValues(operator string) bool {
	return slices.Contains(simpleOperators()[:7], operator)
}

// withSubject returns the arguments of a validator as those of the plain function.
func withSubject(operator string, subject *values.Value, arguments []*values.Value) []*values.Value {
	if takesList(operator) {
		return []*values.Value{subject, values.NewList(arguments)}
	}
	return append([]*values.Value{subject}, arguments...)
}

func (f valueReader) isUserConstraint(name string) bool {
	return f.hasScript("tosca.constraint.", name) || f.hasScript(values.ValidationPrefix, name)
}

// readValidators reads the "constraints" of 1.x or the "validation" of 2.0.
// The validators stay empty until the run settles, when subject's type is complete.
func (f valueReader) readValidators(m *fields, subject *values.Schema) (validators []*values.Value) {
	n := m.either("constraints", "validation")
	if n == nil {
		return nil
	}
	add := func(read func() *values.Value) { validators = append(validators, f.addValidator(read)) }
	if !f.dialect.expressions {
		var tests []*test
		if f.isLeftOut(func() { tests = f.clauseList(n, m.section("constraints")) }) {
			tests = slices.DeleteFunc(tests, func(t *test) bool { return t == nil })
		}
		for _, t := range tests {
			add(func() (validator *values.Value) {
				if f.isLeftOut(func() { validator = f.validator(t, subject, true) }) {
					return values.NewPrimitive(true)
				}
				return validator
			})
		}
		return validators
	}
	for _, expression := range f.conjuncts(n) {
		add(func() *values.Value {
			if t, first := f.expressionTest(expression); t != nil && f.isValueCall(first) {
				return f.validator(t, subject, true)
			}
			return f.condition(expression, m.section("validation"))
		})
	}
	return validators
}

// clauseList reads a list of 1.x constraint clauses, where a bare value must be equalled.
func (f valueReader) clauseList(n *node, what string) (tests []*test) {
	add := func(operator, argument *node) bool {
		tests = append(tests, f.clauseTest(operator, argument))
		return true
	}
	if n.Kind != yamltree.List {
		f.sequence(n, what)(add)
		return tests
	}
	for _, item := range n.Items {
		if item.IsScalar() {
			tests = append(tests, equalTo(item))
		}
	}
	for _, item := range n.Items {
		if item.IsScalar() {
			continue
		}
		if operator, argument, ok := f.soleEntry(item, what); ok {
			add(operator, argument)
		}
	}
	return tests
}

func equalTo(n *node) *test {
	return &test{operator: "equal", at: n, arguments: []*node{n}}
}

// clauseTest reads a 1.x constraint clause. It returns nil for a faulty one.
func (f valueReader) clauseTest(operator, argument *node) *test {
	t := &test{operator: operator.Text, at: operator, arguments: []*node{argument}}
	if t.operator == "equals" && !f.isUserConstraint(t.operator) {
		f.warnf(operator, diag.CodeNonStandard, `the constraint is named "equal", not "equals"`)
		t.operator = "equal"
	}
	switch {
	case f.isUserConstraint(t.operator):
		if argument.Kind == yamltree.List {
			t.arguments = argument.Items
		}
	case !slices.Contains(simpleOperators(), t.operator) && t.operator != "_format":
		if !f.incomplete {
			f.unknown(operator, diag.CodeUnknownConstraint, "unknown "+named("constraint", t.operator), simpleOperators)
		}
		return nil
	case takesList(t.operator):
		if argument.Kind != yamltree.List {
			f.wrongShape(argument, "the argument of "+t.operator, "a list")
			return nil
		}
		t.arguments = argument.Items
	}
	if t.operator == "in_range" && len(t.arguments) != 2 {
		f.errorf(argument, diag.CodeInvalidArgument, "in_range takes a lower and an upper bound")
		return nil
	}
	return t
}

// suits reports whether a built-in operator can test values of a kind.
func suits(operator string, kind values.Kind) bool {
	switch operator {
	case "pattern":
		return kind == values.String
	case "length", "min_length", "max_length":
		return slices.Contains([]values.Kind{values.String, values.Bytes, values.List, values.Map}, kind)
	case "greater_than", "greater_or_equal", "less_than", "less_or_equal", "in_range":
		return !slices.Contains([]values.Kind{values.Boolean, values.Null, values.List, values.Map, values.Record}, kind)
	}
	return true
}

// conjuncts splits an expression at its outer $and calls.
func (f valueReader) conjuncts(n *node) (parts []*node) {
	if name := f.callName(n); name == nil || f.functionName(name) != "and" || len(argumentsOf(n)) < 2 {
		return []*node{n}
	}
	for _, part := range argumentsOf(n) {
		parts = append(parts, f.conjuncts(part)...)
	}
	return parts
}

// expressionTest splits a 2.0 comparison into its first argument and the test
// of it, so that it gets the form of the 1.x constraint. Other expressions give nil.
func (f valueReader) expressionTest(n *node) (*test, *node) {
	name, arguments := f.callName(n), argumentsOf(n)
	if name == nil || len(arguments) == 0 {
		return nil, nil
	}
	t := &test{operator: f.functionName(name), at: name, arguments: arguments[1:]}
	fn := f.findFunction(t.operator)
	switch {
	case f.isUserConstraint(t.operator):
	case fn != nil && fn.name != "", t.operator == "length", !slices.Contains(simpleOperators(), t.operator), len(arguments) != 2:
		return nil, nil
	case takesList(t.operator) && arguments[1].Kind != yamltree.List:
		return nil, nil
	case takesList(t.operator):
		t.arguments = arguments[1].Items
	}
	return t, arguments[0]
}

func (f valueReader) isValueCall(n *node) bool {
	name := f.callName(n)
	return name != nil && f.functionName(name) == "value" && len(argumentsOf(n)) == 0
}

// validator returns t as a validator. With isCertain, subject is the type of
// the value under test, and arguments must fit it; without, it is a likely one.
func (f valueReader) validator(t *test, subject *values.Schema, isCertain bool) *values.Value {
	if t == nil {
		return values.Invalid
	}
	if isCertain && subject != nil && subject.Type != nil && !f.isUserConstraint(t.operator) && !suits(t.operator, subject.Type.Kind) {
		f.errorf(t.at, diag.CodeInvalidArgument, "%s cannot test a value of the type %q", t.operator, subject.Type.Name)
		return values.Invalid
	}
	arguments := f.testArguments(t, subject, isCertain)
	if f.isUserConstraint(t.operator) || !eval.IsFunction(t.operator) || t.operator == "length" {
		return values.NewCall(values.ValidationPrefix+t.operator, arguments, f.rangeOf(t.at))
	}
	return f.builtinCall(values.ValidationPrefix, t.operator, arguments, t.at)
}

func (f valueReader) testArguments(t *test, subject *values.Schema, isCertain bool) []*values.Value {
	var like *values.Schema
	switch {
	case f.isUserConstraint(t.operator):
	case t.operator == "pattern":
		like = builtin("string")
	case !comparesValues(t.operator) || subject == nil || subject.Type == nil:
	case subject.Type.Kind == values.Range && t.operator == "in_range":
		like = builtin("integer")
	default:
		like = &values.Schema{Type: subject.Type, Key: subject.Key, Entry: subject.Entry}
	}
	arguments := make([]*values.Value, len(t.arguments))
	for i, n := range t.arguments {
		n = f.withUnit(n, like)
		if like != nil && !isOpenBound(n, t.operator) {
			if arguments[i] = f.try(n, like); arguments[i] != nil {
				continue
			}
		}
		schema := like
		if !isCertain || like == nil || isComparable(n, like.Type.Kind, t.operator) {
			schema = nil
		}
		arguments[i] = f.read(n, schema, "the argument of "+t.operator)
	}
	return arguments
}

// withUnit reads a bare number that a quantity is compared with as that many canonical units.
func (f valueReader) withUnit(n *node, like *values.Schema) *node {
	if like == nil || like.Type.Units == nil || n.Kind != yamltree.Int && n.Kind != yamltree.Float {
		return n
	}
	quantity := *n
	quantity.Kind, quantity.Text = yamltree.String, n.Text+" "+like.Type.Units.Canonical
	if number, _ := n.Float(); number != 0 {
		f.warnf(n, diag.CodeNonStandard, "%s has no unit, and is read as %s", n.Text, quantity.Text)
	}
	return &quantity
}

// isComparable reports whether n, which is no value of the kind, can still be compared with one.
func isComparable(n *node, kind values.Kind, operator string) bool {
	isNumber := n.Kind == yamltree.Int || n.Kind == yamltree.Float
	switch kind {
	case values.Integer, values.Float:
		return isNumber || isOpenBound(n, operator)
	case values.List, values.Map:
		return operator == "valid_values"
	}
	return isOpenBound(n, operator)
}

func isOpenBound(n *node, operator string) bool {
	return operator == "in_range" && n.Text == "UNBOUNDED"
}
