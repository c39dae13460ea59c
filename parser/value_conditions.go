package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// condition reads a TOSCA 2.0 boolean expression.
func (f valueReader) condition(n *node, what string) *values.Value {
	if f.callName(n) == nil && n.Kind != yamltree.Bool {
		problem := f.wrongShape(n, what, "a call that gives a boolean")
		problem.Hint = "for example {$equal: [$value, 1]}; join several with $and"
		return values.Invalid
	}
	return f.read(n, builtin("boolean"), what)
}

// conditions reads what a workflow or a trigger demands of a node, in either
// grammar. All of the result must hold. subject is the node's type, or nil.
func (f valueReader) conditions(n *node, subject *entityType, what string) (conditions []*values.Value) {
	if n == nil {
		return nil
	}
	clauses := []*node{n}
	if n.Kind == yamltree.List {
		clauses = n.Items
	}
	for _, clause := range clauses {
		if !f.dialect.expressions {
			conditions = append(conditions, f.conditionClause(clause, subject, what)...)
			continue
		}
		for _, part := range f.conjuncts(clause) {
			conditions = append(conditions, f.condition(part, what))
		}
	}
	return conditions
}

// conditionClause reads one 1.x clause: and, or, not, assert, or an attribute with its constraints.
func (f valueReader) conditionClause(n *node, subject *entityType, what string) (conditions []*values.Value) {
	if n.Get("and") != nil && n.Get("or") != nil {
		f.errorf(n, diag.CodeConflictingKeys, "a clause of %s cannot have both \"and\" and \"or\"", what).Hint = "put one inside the other"
	}
	for key, body := range f.entries(n, "a clause of "+what) {
		switch key.Text {
		case "and", "assert":
			conditions = append(conditions, f.conditions(body, subject, what)...)
		case "not":
			conditions = append(conditions, f.logical("not", key, f.allOf(key, f.conditions(body, subject, what))))
		case "or":
			conditions = append(conditions, f.logical("or", key, f.alternatives(key, body, subject, what)...))
		default:
			conditions = append(conditions, f.assertions(key, body, subject)...)
		}
	}
	return conditions
}

func (f valueReader) alternatives(at, n *node, subject *entityType, what string) (alternatives []*values.Value) {
	for _, clause := range f.list(n, `"or" in `+what) {
		alternatives = append(alternatives, f.allOf(at, f.conditionClause(clause, subject, what)))
	}
	return alternatives
}

func (f valueReader) allOf(at *node, conditions []*values.Value) *values.Value {
	return f.logical("and", at, conditions...)
}

func (f valueReader) logical(operator string, at *node, operands ...*values.Value) *values.Value {
	switch {
	case len(operands) == 0:
		f.errorf(at, diag.CodeWrongShape, "%q needs at least one clause", at.Text)
		return values.Invalid
	case len(operands) == 1 && operator != "not":
		return operands[0]
	}
	return values.NewCall(values.FunctionPrefix+operator, operands, f.rangeOf(at))
}

// assertions reads the constraints on one attribute of SELF.
func (f valueReader) assertions(name, n *node, subject *entityType) (conditions []*values.Value) {
	path := []*values.Value{values.NewPrimitive("SELF"), values.NewPrimitive(name.Text)}
	actual := values.NewCall(values.FunctionPrefix+"get_attribute", path, f.rangeOf(name))
	var schema *values.Schema
	if subject != nil {
		if schema = schemaIn(subject.attributes, name.Text); schema == nil {
			schema = schemaIn(subject.properties, name.Text)
		}
	}
	for _, t := range f.clauseTests(n, named("attribute", name.Text)) {
		if f.validator(t, schema, false) == values.Invalid {
			conditions = append(conditions, values.Invalid)
			continue
		}
		operator, subject := t.operator, actual
		if operator == "length" {
			operator, subject = "equal", values.NewCall(values.FunctionPrefix+"length", []*values.Value{actual}, f.rangeOf(t.at))
		}
		arguments := withSubject(operator, subject, f.testArguments(t, schema, false))
		conditions = append(conditions, values.NewCall(values.FunctionPrefix+operator, arguments, f.rangeOf(t.at)))
	}
	return conditions
}

// clauseTests reads a list of constraints, a single one, or a bare value that must be equalled.
func (f valueReader) clauseTests(n *node, what string) (tests []*test) {
	switch {
	case n.IsScalar() || f.callName(n) != nil:
		return []*test{equalTo(n)}
	case n.Kind == yamltree.List:
		return f.clauseList(n, "the constraints on "+what)
	}
	for operator, argument := range f.entries(n, "the constraints on "+what) {
		tests = append(tests, f.clauseTest(operator, argument))
	}
	return tests
}

func schemaIn(defs *definitions, name string) *values.Schema {
	if d := defs.Get(name); d != nil {
		return &d.Schema
	}
	return nil
}
