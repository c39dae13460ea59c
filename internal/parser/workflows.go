package parser

import (
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/normal"
	"github.com/partitura/partitura/internal/values"
	"github.com/partitura/partitura/internal/yamltree"
)

func (f *file) readWorkflows(n *node) (workflows []*normal.Workflow) {
	for name, body := range f.entries(n, `"workflows"`) {
		workflows = append(workflows, f.readWorkflow(name, body))
	}
	return workflows
}

func (f *file) readWorkflow(name, body *node) *normal.Workflow {
	m := f.fields(body, named("workflow", name.Text))
	w := &normal.Workflow{Name: name.Text, Description: m.description(all), Metadata: m.metadata(all), Range: name.Range()}
	inputs := f.readInputs(m.get("inputs", all), m.section("inputs"), m.what)
	f.topology.workflowInputs = inputs
	defer func() { f.topology.workflowInputs = nil }()
	w.Inputs = f.topology.definitionsData(inputs, nil)
	w.Outputs = f.readWorkflowOutputs(m.get("outputs", since13), m.what)
	w.Preconditions = f.readPreconditions(m)
	w.Implementation = f.readImplementation(m.get("implementation", since13), m.what).normal(nil)

	steps := m.get("steps", all)
	if steps != nil && w.Implementation != nil {
		f.errorf(m.key("implementation"), "conflicting-keys", "%s cannot have both steps and an implementation", m.what)
	}
	var names data.Ordered[struct{}]
	for name := range steps.Entries() {
		names.Set(name.Text, struct{}{})
	}
	for name, body := range f.entries(steps, m.section("steps")) {
		w.Steps = append(w.Steps, f.readStep(name, body, &names, m.what))
	}
	m.done()
	return w
}

// readWorkflowOutputs reads each output as a value. The path of an attribute is the call that gets it.
func (f *file) readWorkflowOutputs(n *node, owner string) *data.Map {
	outputs := &data.Map{}
	for name, body := range f.entries(n, `"outputs" of `+owner) {
		what := memberOf("output", name.Text, owner)
		var value func() *values.Value
		switch {
		case body.Kind == yamltree.List:
			value = f.mappedValue(body, what)
		case body.Kind == yamltree.Map && f.callName(body) == nil:
			value = f.defineOutput(name, body, what).Default
		default:
			value = f.fix(nil, name, body, parameter, what).Default
		}
		if value == nil {
			f.errorf(name, "missing-key", "%s needs a value", what)
			continue
		}
		outputs.Set(name.Text, value())
	}
	return outputs
}

func (f *file) readPreconditions(m *fields) (preconditions []*normal.Precondition) {
	n := m.either("preconditions", "precondition")
	if n != nil && f.dialect.expressions {
		return []*normal.Precondition{{Condition: f.conditions(n, nil, m.section("precondition")), Range: n.Range()}}
	}
	for _, item := range f.list(n, m.section("preconditions")) {
		p := f.fields(item, "a precondition of "+m.what)
		subject := f.readSubject(p, p.need("target", all, item))
		preconditions = append(preconditions, &normal.Precondition{
			Target:       subject.target,
			Relationship: subject.relationship,
			Condition:    f.conditions(p.get("condition", all), subject.typ, p.section("condition")),
			Range:        item.Range(),
		})
		p.done()
	}
	return preconditions
}

func (f *file) readStep(name, body *node, steps *data.Ordered[struct{}], workflow string) *normal.Step {
	m := f.fields(body, memberOf("step", name.Text, workflow))
	var subject activitySubject
	if onlyInlines(body.Get("activities")) {
		subject = f.readSubject(m, m.get("target", all))
	} else {
		subject = f.readSubject(m, m.need("target", all, name))
	}
	successors := func(key string) (names []string) {
		for _, next := range f.names(m.get(key, all), m.section(key)) {
			if steps.Has(next.Text) {
				names = append(names, next.Text)
			} else {
				f.unknown(next, "unknown-step", workflow+" has no "+named("step", next.Text), steps.Keys)
			}
		}
		return names
	}
	step := &normal.Step{
		Name:          name.Text,
		Target:        subject.target,
		Relationship:  subject.relationship,
		OperationHost: m.text("operation_host", v1x),
		Filter:        f.conditions(m.get("filter", all), subject.typ, m.section("filter")),
		Activities:    f.readActivities(m.need("activities", all, name), subject, m.section("activities")),
		OnSuccess:     successors("on_success"),
		OnFailure:     successors("on_failure"),
		Range:         name.Range(),
	}
	m.done()
	return step
}

func onlyInlines(activities *node) bool {
	return activities != nil && activities.Len() > 0 && every(activities.Items, func(n *node) bool { return n.Get("inline") != nil })
}

// readSubject reads the target of a step or a precondition, and its target_relationship.
func (f *file) readSubject(m *fields, target *node) activitySubject {
	var s activitySubject
	relationship := m.get("target_relationship", all)
	if target != nil {
		s.target, s.typ = f.target(target, "the target of "+m.what)
	}
	hasRelationship := f.isName(relationship, m.section("target_relationship"))
	switch {
	case s.target.Name == "":
	case s.target.IsGroup && hasRelationship:
		f.errorf(relationship, "conflicting-keys", "%s targets a group, which has no relationships", m.what)
	case s.target.IsGroup:
		s.addGroup(f.topology.groups.Get(s.target.Name))
	case hasRelationship:
		f.addRelationships(&s, f.topology.nodes.Get(s.target.Name), relationship)
	default:
		s.addNode(f.topology.nodes.Get(s.target.Name))
	}
	return s
}
