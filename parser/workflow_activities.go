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
		a.Inputs = f.readActivityInputs(inputs, what, f.inputsOfInlined(a, inputs))
	}
	if a.Kind == normal.Inline && subject.isStep {
		f.checkWorkflowName(name)
	}
	return []*normal.Activity{a}
}

// inputsOfInlined returns what finds the definition of an input of the written workflow that a inlines.
func (f workflowReader) inputsOfInlined(a *normal.Activity, given *node) func(*node) *values.Definition {
	if a.Kind != normal.Inline || given == nil || f.topology == nil || f.topology.workflows.Get(a.Name) == nil {
		return func(*node) *values.Definition { return nil }
	}
	what := named("workflow", a.Name)
	inputs := f.readInputs(f.topology.workflows.Get(a.Name).Get("inputs"), `"inputs" of `+what, what)
	return func(name *node) *values.Definition {
		if !inputs.Has(name.Text) {
			f.unknown(name, diag.CodeUnknownInput, what+" has no "+named("input", name.Text), inputs.Keys).Severity = diag.Warning
		}
		return inputs.Get(name.Text)
	}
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
	found := f.findOperations(a, name, subject)
	a.Inputs = f.readActivityInputs(inputs, what, func(input *node) *values.Definition {
		for _, called := range found {
			if d := cmp.Or(called.op.inputs.Get(input.Text), called.in.inputs.Get(input.Text)); d != nil {
				f.warnIfFixed(d, inputs.Get(input.Text), memberOf("input", input.Text, what))
				return d
			}
		}
		if len(found) > 0 {
			f.unknown(input, diag.CodeUnknownInput, what+" has no "+named("input", input.Text), found[0].op.inputs.Keys).Severity = f.bendSeverity()
		}
		return nil
	})
	for position, called := range found {
		for _, input := range called.op.unassignedInputs(called.in) {
			if a.Inputs.Has(input) {
				f.calledWith[called.op.emptyInput(a.Name, input, called.in)] = true
			} else if position == 0 {
				f.bendf(name, diag.CodeMissingInput, "the call of %s needs a value for the required %s", what, named("input", input))
			}
		}
	}
}

type calledOperation struct {
	in *interfaceDef
	op *operationDef
}

// findOperations finds the operation that a names in each of its subjects, and gives a the interface's own name.
func (f workflowReader) findOperations(a *normal.Activity, name *node, subject activitySubject) (found []calledOperation) {
	written, isKnown := a.Interface, false
	for _, interfaces := range subject.interfaces {
		own := f.calledInterface(interfaces, written)
		i := interfaces.Get(own)
		if i == nil || i.typ != nil && !i.operations.Has(a.Name) {
			continue
		}
		if !isKnown {
			a.Interface, isKnown = own, true
		}
		if op := i.operations.Get(a.Name); op != nil {
			found = append(found, calledOperation{i, op})
		}
	}
	if t := f.interfaceTypeNamed(written); t != nil && len(subject.interfaces) == 0 && strings.Contains(written, ".") {
		a.Interface = t.cloutName()
	}
	if len(subject.interfaces) > 0 && !isKnown {
		f.unknown(name, diag.CodeUnknownOperation, "the target of the step has no "+named("operation", name.Text), subject.operationNames)
	}
	return found
}

func (s *activitySubject) operationNames() (names []string) {
	for _, interfaces := range s.interfaces {
		for own, i := range interfaces.All() {
			for operation := range i.operations.All() {
				names = append(names, own+"."+operation)
			}
		}
	}
	return names
}
