package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/normal"
)

func (f workflowReader) readPreconditions(m *fields) (preconditions []*normal.Precondition) {
	n := m.either("preconditions", "precondition")
	if n != nil && f.dialect.expressions {
		guard := normal.Guard{Conditions: f.conditions(n, nil, m.section("precondition"))}
		return []*normal.Precondition{{Guard: guard, Range: n.Range()}}
	}
	for _, item := range f.list(n, m.section("preconditions")) {
		p := f.fields(item, "a precondition of "+m.what)
		target := p.alias("target", "node")
		if target == nil {
			p.need("target", all, item)
		}
		subject := f.readSubject(p, target)
		precondition := &normal.Precondition{Target: subject.target, Relationship: subject.relationship, Range: item.Range()}
		precondition.Conditions = f.conditions(p.get("condition", all), subject.typ, p.section("condition"))
		f.readGuard(&precondition.Guard, p, subject)
		preconditions = append(preconditions, precondition)
		p.done()
	}
	return preconditions
}

// readStepPreconditions reads the proposal's form of a filter: one map, or a list of them.
func (f workflowReader) readStepPreconditions(guard *normal.Guard, step *fields, subject activitySubject) {
	n := step.get("preconditions", all)
	if n == nil {
		return
	}
	items := []*node{n}
	if n.Kind == yamltree.List {
		items = n.Items
	}
	for _, item := range items {
		m := f.fields(item, step.section("preconditions"))
		f.readGuard(guard, m, subject)
		m.done()
	}
}

// readGuard reads the states, the attributes and the requirements that a subject must have.
func (f workflowReader) readGuard(guard *normal.Guard, m *fields, subject activitySubject) {
	for _, key := range []string{"state", "states", "valid_states"} {
		if n := m.get(key, all); n != nil {
			guard.Conditions = append(guard.Conditions, f.assertions(textAt(m.key(key), "state"), oneOf(f.plainStates(n)), subject.typ)...)
		}
	}
	for name, wanted := range f.listOrMap(m.part("attributes", all)) {
		guard.Conditions = append(guard.Conditions, f.assertions(name, oneOf(wanted), subject.typ)...)
	}
	for name, wanted := range f.listOrMap(m.part("requirements", all)) {
		if t := subject.typ; t != nil && t.family == nodeFamily && !t.broken && !t.requirements.Has(name.Text) {
			f.unknown(name, diag.CodeUnknownRequirement, named("node", subject.target.Name)+" has no "+named("requirement", name.Text), t.requirements.Keys)
		}
		if wanted.Text != "available" && wanted.Text != "unavailable" {
			f.errorf(wanted, diag.CodeInvalidValue, "%s must be \"available\" or \"unavailable\"", memberOf("requirement", name.Text, m.what))
		}
		if guard.Available == nil {
			guard.Available = &data.Map{}
		}
		guard.Available.Set(name.Text, wanted.Text == "available")
	}
}

func (f workflowReader) plainStates(n *node) *node {
	if n.Kind == yamltree.String {
		return textAt(n, f.stateName(n.Text))
	}
	if n.Kind != yamltree.List {
		return n
	}
	list := collectionAt(n, yamltree.List)
	for _, item := range n.Items {
		list.Items = append(list.Items, f.plainStates(item))
	}
	return list
}

// oneOf turns a list of plain values into the constraint valid_values.
func oneOf(n *node) *node {
	if n.Kind != yamltree.List || n.Len() == 0 || !every(n.Items, (*node).IsScalar) {
		return n
	}
	return collectionAt(n, yamltree.Map, textAt(n, "valid_values"), n)
}
