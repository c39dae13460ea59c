package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// activitySubject is what a step's activities act on.
type activitySubject struct {
	target       normal.Target
	relationship string
	typ          *entityType
	// interfaces has those of each thing that may be acted on. It is empty where they are unknown.
	interfaces []*data.Ordered[*interfaceDef]
	isStep     bool
}

func (s *activitySubject) addNode(template *nodeTemplate) {
	if !template.isUncertain() {
		s.interfaces = append(s.interfaces, template.interfaces)
	}
}

func (s *activitySubject) addGroup(group *groupTemplate) {
	if slices.ContainsFunc(group.members, (*nodeTemplate).isUncertain) {
		return
	}
	for _, member := range group.members {
		s.addNode(member)
	}
	s.interfaces = append(s.interfaces, group.interfaces)
}

func (f workflowReader) addRelationships(s *activitySubject, template *nodeTemplate, name *node) {
	s.relationship, s.typ = name.Text, nil
	if template.isUncertain() {
		return
	}
	if !template.typ.requirements.Has(name.Text) {
		f.unknown(name, diag.CodeUnknownRequirement, named("node", s.target.Name)+" has no "+named("requirement", name.Text), template.typ.requirements.Keys)
	}
	for _, r := range template.normal.Requirements {
		if r.Name == name.Text && r.Relationship != nil && r.Relationship.Type != nil {
			s.interfaces = append(s.interfaces, f.topology.interfacesOf[r.Relationship])
		}
	}
}

func activityKeys() []string {
	return []string{"set_state", "call_operation", "delegate", "inline"}
}

func isActivityKey(key string) bool {
	return slices.Contains(activityKeys(), key)
}

func (f workflowReader) readActivities(n *node, subject activitySubject, what string) (activities []*normal.Activity) {
	for key, body := range f.sequence(n, what) {
		activities = append(activities, f.readActivity(key, body, subject, what)...)
	}
	return activities
}

// readActivity returns one activity, or none if it is faulty.
func (f workflowReader) readActivity(key, body *node, subject activitySubject, owner string) []*normal.Activity {
	kind := slices.Index(activityKeys(), key.Text)
	if kind < 0 {
		f.unknown(key, diag.CodeUnknownKey, "unknown "+named("activity", key.Text)+" in "+owner, activityKeys)
		return nil
	}
	a := &normal.Activity{Kind: normal.ActivityKind(kind), Range: key.Range()}
	what := `"` + key.Text + `" in ` + owner
	name, inputs := body, (*node)(nil)
	if body.Kind == yamltree.Map && a.Kind != normal.SetState {
		m := f.fields(body, what)
		if a.Kind == normal.CallOperation {
			name = m.need("operation", since13, key)
		} else {
			name = m.need("workflow", since13, key)
		}
		inputs = m.get("inputs", since13)
		m.done()
	}
	if !f.isName(name, what) {
		return nil
	}
	a.Name = name.Text
	if a.Kind == normal.SetState {
		a.Name = f.stateName(name.Text)
	}
	if a.Kind == normal.CallOperation {
		f.readOperationCall(a, name, inputs, subject)
	} else {
		a.Inputs = f.readActivityInputs(inputs, what, func(*node) *values.Definition { return nil })
	}
	if a.Kind == normal.Inline && subject.isStep {
		f.checkWorkflowName(name)
	}
	return []*normal.Activity{a}
}

func (f workflowReader) checkWorkflowName(name *node) {
	if f.topology.workflows.Get(name.Text) != nil || slices.Contains([]string{"install", "uninstall"}, lifecycleName(name.Text)) {
		return
	}
	names := f.generatedWorkflows()
	for written := range f.topology.workflows.Entries() {
		names = append(names, written.Text)
	}
	if !slices.Contains(names, name.Text) {
		f.unknown(name, diag.CodeUnknownWorkflow, "unknown "+named("workflow", name.Text), func() []string { return names })
	}
}

func (f workflowReader) readActivityInputs(n *node, what string, definition func(name *node) *values.Definition) *data.Map {
	inputs := &data.Map{}
	for name, value := range f.entries(n, `"inputs" of `+what) {
		var schema *values.Schema
		if d := definition(name); d != nil {
			schema = &d.Schema
		}
		inputs.Set(name.Text, f.read(value, schema, memberOf("input", name.Text, what)))
		f.checkInputKind(value, schema, memberOf("input", name.Text, what))
	}
	return inputs
}

func (f workflowReader) readOperationCall(a *normal.Activity, name, inputs *node, subject activitySubject) {
	f.editor.offerOperations(name, subject)
	what := named("operation", name.Text)
	dot := strings.LastIndexByte(name.Text, '.')
	if dot <= 0 || dot == len(name.Text)-1 {
		f.errorf(name, diag.CodeInvalidValue, "%s must be written as interface.operation", what).Hint = `for example "Standard.start"`
		return
	}
	a.Interface, a.Name = name.Text[:dot], name.Text[dot+1:]
	i, op := f.findOperation(a, name, subject)
	a.Inputs = f.readActivityInputs(inputs, what, func(input *node) *values.Definition {
		if op == nil {
			return nil
		}
		d := cmp.Or(op.inputs.Get(input.Text), i.inputs.Get(input.Text))
		if d == nil {
			f.unknown(input, diag.CodeUnknownInput, what+" has no "+named("input", input.Text), op.inputs.Keys).Severity = f.bendSeverity()
		}
		return d
	})
	if op == nil {
		return
	}
	for _, input := range op.unassignedInputs(i) {
		if a.Inputs.Has(input) {
			f.calledWith[op.emptyInput(a.Name, input, i)] = true
		} else {
			f.bendf(name, diag.CodeMissingInput, "the call of %s needs a value for the required %s", what, named("input", input))
		}
	}
}

// findOperation finds the operation that a names, and gives a the interface's own name.
func (f workflowReader) findOperation(a *normal.Activity, name *node, subject activitySubject) (*interfaceDef, *operationDef) {
	var known []string
	for _, interfaces := range subject.interfaces {
		own := f.calledInterface(interfaces, a.Interface)
		if i := interfaces.Get(own); i != nil && (i.typ == nil || i.operations.Has(a.Name)) {
			a.Interface = own
			return i, i.operations.Get(a.Name)
		}
		for own, i := range interfaces.All() {
			for operation := range i.operations.All() {
				known = append(known, own+"."+operation)
			}
		}
	}
	if t := f.interfaceTypeNamed(a.Interface); t != nil && len(subject.interfaces) == 0 && strings.Contains(a.Interface, ".") {
		a.Interface = t.cloutName()
	}
	if len(subject.interfaces) > 0 {
		f.unknown(name, diag.CodeUnknownOperation, "the target of the step has no "+named("operation", name.Text), func() []string { return known })
	}
	return nil, nil
}
