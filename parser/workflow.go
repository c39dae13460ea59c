package parser

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

func (f workflowReader) readWorkflows(n *node) (workflows []*normal.Workflow) {
	for name, body := range f.entries(n, `"workflows"`) {
		workflows = append(workflows, f.readWorkflow(name, body))
		f.checkOtherName(n, name)
	}
	return workflows
}

// lifecycleName returns the name that the planner has for a workflow.
func lifecycleName(name string) string {
	switch name {
	case "deploy":
		return "install"
	case "undeploy":
		return "uninstall"
	}
	return name
}

// checkOtherName reports a workflow that is also defined under its other name.
func (f workflowReader) checkOtherName(workflows, name *node) {
	if other := lifecycleName(name.Text); other != name.Text && workflows.Get(other) != nil {
		f.errorf(name, diag.CodeDuplicateName, "%q and %q are two names for one workflow, and both are defined", name.Text, other)
	}
}

// generatedWorkflows returns the names of the workflows that the nodes' own add up to.
func (f workflowReader) generatedWorkflows() []string {
	names := []string{"install", "uninstall", "deploy", "undeploy"}
	for _, t := range f.topology.nodeTypes {
		for ; t != nil; t = t.parent {
			names = append(names, t.workflows.Keys()...)
		}
	}
	for _, template := range f.topology.nodes.All() {
		names = append(names, template.normal.Workflows.Keys()...)
	}
	return names
}

func (f workflowReader) readWorkflow(name, body *node) *normal.Workflow {
	m := f.fields(body, named("workflow", name.Text))
	w := &normal.Workflow{Name: name.Text, Description: m.description(all), Metadata: m.metadata(all), Range: name.Range()}
	inputs := f.readInputs(m.get("inputs", all), m.section("inputs"), m.what)
	f.topology.workflowInputs = inputs
	defer func() { f.topology.workflowInputs = nil }()
	w.Inputs = f.topology.definitionsData(inputs, nil)
	w.Outputs = f.readWorkflowOutputs(m.get("outputs", since13), m.what)
	w.Preconditions = f.readPreconditions(m)
	if w.Partial, _ = f.flag(m.part("partial", all)); w.Partial && !slices.Contains(f.generatedWorkflows(), name.Text) {
		f.errorf(m.key("partial"), diag.CodeUnknownWorkflow, "%s is partial, but no workflow of that name is generated", m.what).
			Hint = "only install, uninstall and the workflows of node types are"
	}
	w.Implementation = f.readImplementation(m.get("implementation", since13), m.what).normal(nil)

	steps := m.get("steps", all)
	if steps != nil && w.Implementation != nil {
		f.errorf(m.key("implementation"), diag.CodeConflictingKeys, "%s cannot have both steps and an implementation", m.what)
	}
	links := f.newStepLinks(steps, m.what)
	for name, body := range f.entries(steps, m.section("steps")) {
		w.Steps = append(w.Steps, f.readStep(name, body, links))
	}
	for _, step := range w.Steps {
		step.OnSuccess = links.onSuccess[step.Name]
	}
	m.done()
	return w
}

// readWorkflowOutputs reads each output as a value. The path of an attribute is the call that gets it.
func (f workflowReader) readWorkflowOutputs(n *node, owner string) *data.Map {
	outputs := &data.Map{}
	for name, body := range f.entries(n, `"outputs" of `+owner) {
		what := memberOf("output", name.Text, owner)
		var value func() *values.Value
		switch {
		case body.Kind == yamltree.List:
			value = f.mappedValue(body, what)
		case f.definesOutput(body):
			value = f.defineOutput(name, body, what).Default
		default:
			value = f.fix(nil, name, body, parameter, what).Default
		}
		if value == nil {
			f.errorf(name, diag.CodeMissingKey, "%s needs a value", what)
			continue
		}
		outputs.Set(name.Text, value())
	}
	return outputs
}

func (f workflowReader) readStep(name, body *node, links *stepLinks) *normal.Step {
	if body.Kind == yamltree.Null && f.dialect.lenient {
		return &normal.Step{Name: name.Text, Range: name.Range()}
	}
	m := f.fields(body, memberOf("step", name.Text, links.workflow))
	target, activities := m.alias("target", "node"), activitiesOf(m)
	// The specification's own first example has steps that only order others.
	onlyOrders := target == nil && activities == nil && (f.dialect.lenient || m.has("join"))
	if target == nil && !onlyOrders && !onlyInlines(activities) && !m.has("instances") {
		m.need("target", all, name)
	}
	if activities == nil && target != nil && f.dialect.lenient && (m.has("preconditions") || m.has("filter")) && !m.isMisspelt("activities") {
		f.warnf(name, diag.CodeMissingKey, "%s has no activities, and only guards the steps after it", m.what).Hint = "write activities: []"
	} else if activities == nil && !onlyOrders {
		m.need("activities", all, name)
	}
	subject := f.readSubject(m, target)
	subject.isStep = true
	step := &normal.Step{
		Name:          name.Text,
		Target:        subject.target,
		Relationship:  subject.relationship,
		OperationHost: f.readOperationHost(m, subject),
		Instances:     f.readSubset(m, &subject),
		AtLeast:       f.readJoin(m),
		Range:         name.Range(),
	}
	step.Filter.Conditions = f.conditions(m.get("filter", all), subject.typ, m.section("filter"))
	f.readStepPreconditions(&step.Filter, m, subject)
	step.Activities = f.readActivities(activities, subject, m.section("activities"))
	links.readOnSuccess(m, name.Text)
	step.OnFailure = links.successors(m, "on_failure", "on-failure")
	m.done()
	return step
}

func onlyInlines(activities *node) bool {
	return activities != nil && activities.Len() > 0 && every(activities.Items, func(n *node) bool { return n.Get("inline") != nil })
}

// readOperationHost reads a keyword or, for a group, the node or the node type of the members that take part.
func (f workflowReader) readOperationHost(m *fields, subject activitySubject) string {
	n := m.get("operation_host", v1x)
	if !f.isName(n, m.section("operation_host")) {
		return ""
	}
	words := []string{"SELF", "HOST", "ORCHESTRATOR"}
	if m.has("target_relationship") || m.has("requirement") {
		words = []string{"SOURCE", "TARGET", "ORCHESTRATOR"}
	}
	switch t := f.findType(nodeFamily, n.Text); {
	case slices.Contains(words, n.Text):
	case !subject.target.IsGroup:
		f.bendf(n, diag.CodeInvalidValue, "%s must be one of %s", m.section("operation_host"), strings.Join(words, ", "))
		return ""
	case f.topology.nodes.Has(n.Text):
	case t != nil:
		return f.topology.use(t).cloutName()
	default:
		f.unknown(n, diag.CodeUnknownNode, m.section("operation_host")+" names "+named("the unknown node or node type", n.Text), f.topology.nodes.Keys)
	}
	return n.Text
}

// readSubject reads the target of a step or a precondition, and its target_relationship.
func (f workflowReader) readSubject(m *fields, target *node) activitySubject {
	var s activitySubject
	relationship := m.alias("target_relationship", "requirement")
	if target != nil {
		s.target, s.typ = f.target(target, "the target of "+m.what)
	}
	hasRelationship := f.isName(relationship, m.section("target_relationship"))
	switch {
	case s.target.Name == "":
	case s.target.IsGroup && hasRelationship:
		f.errorf(relationship, diag.CodeConflictingKeys, "%s targets a group, which has no relationships", m.what)
	case s.target.IsGroup:
		s.addGroup(f.topology.groups.Get(s.target.Name))
	case hasRelationship:
		f.addRelationships(&s, f.topology.nodes.Get(s.target.Name), relationship)
	default:
		s.addNode(f.topology.nodes.Get(s.target.Name))
	}
	return s
}
