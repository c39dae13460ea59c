package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// operationDef is an operation or a notification with all its layers merged.
type operationDef struct {
	description     string
	implementation  *implementation
	inputs, outputs *definitions
	// mappings gives, for each output, the path of the attribute that stores it.
	mappings *data.Ordered[*node]
	// assigned is set where a template has written the operation.
	assigned bool
	at       diag.Range
}

func rebaseOperations(refined, oldBase, newBase *data.Ordered[*operationDef]) *data.Ordered[*operationDef] {
	return rebaseDeep(refined, oldBase, newBase, func(refined, old, other *operationDef) *operationDef {
		merged := *refined
		if refined.implementation == old.implementation {
			merged.implementation = other.implementation
		}
		merged.inputs = rebase(refined.inputs, old.inputs, other.inputs)
		merged.outputs = rebase(refined.outputs, old.outputs, other.outputs)
		merged.mappings = rebase(refined.mappings, old.mappings, other.mappings)
		return &merged
	})
}

func (f *file) refineOperation(i *interfaceDef, operations *data.Ordered[*operationDef], name, body *node, kind string, owner interfaceOwner) {
	f.index.offerInherited(name, kind, operations)
	op := &operationDef{}
	if inherited := operations.Get(name.Text); inherited != nil {
		*op = *inherited
	} else if !owner.isInterfaceType && !owner.broken {
		problem := f.unknown(name, diag.CodeUnknownOperation, owner.what+" has no "+named(kind, name.Text), operations.Keys)
		if !owner.isTemplate {
			problem.Severity = f.bendSeverity()
		}
	}
	if name.Text == "inputs" && owner.isInterfaceType {
		f.warnf(name, diag.CodeNonStandard, "%s should have no %s named \"inputs\"", owner.what, kind).Hint = "indent it less, if these are the interface's inputs"
	}
	operations.Set(name.Text, op)
	op.at = f.rangeOf(name)
	if owner.isTemplate {
		op.assigned, op.description = true, ""
	}
	owner.what = memberOf(kind, name.Text, owner.what)
	switch body.Kind {
	case yamltree.Null:
		if f.dialect.lenient {
			f.warnf(name, diag.CodeEmptySection, "%s is empty", owner.what).Hint = "write {}"
		}
		return
	case yamltree.String:
		f.implement(op, body, owner)
		return
	}
	m := f.fields(body, owner.what)
	op.description = cmp.Or(m.description(all), op.description)
	m.metadata(v20)
	implementation := m.get("implementation", all)
	f.implement(op, implementation, owner)
	inputsIn := all
	if kind == "notification" {
		inputsIn = v20
		if run := cmp.Or(implementation.Get("timeout"), implementation.Get("operation_host")); run != nil && f.dialect.lenient {
			f.warnf(run, diag.CodeUnknownKey, "%s is not run, so a timeout or an operation_host has no effect", owner.what)
		}
	}
	op.inputs = f.refineInputs(op.inputs, i.inputs, m.get("inputs", inputsIn), owner)
	f.refineOutputs(op, m.get("outputs", since13), owner)
	m.done()
}

func (f *file) implement(op *operationDef, n *node, owner interfaceOwner) {
	if n == nil {
		return
	}
	if owner.isInterfaceType {
		problem := f.errorf(n, diag.CodeConflictingKeys, "%s should have no implementation", owner.what)
		problem.Hint = "give it one in a node type, a relationship type or a template"
		if f.dialect.implementedInterfaces {
			problem.Severity = diag.Warning
		}
	}
	op.implementation = f.readImplementation(n, owner.what)
}

// refineInputs reads inputs, which may be definitions, refinements or values.
// shared holds the inputs of the interface, whose types an operation's inherit.
func (f *file) refineInputs(inherited, shared *definitions, n *node, owner interfaceOwner) *definitions {
	if n == nil {
		return inherited
	}
	inputs := inherited.Extend()
	for name, body := range f.entries(n, `"inputs" of `+owner.what) {
		offerMembers(f.index, name, "input", inherited)
		offerMembers(f.index, name, "input", shared)
		what := memberOf("input", name.Text, owner.what)
		parent := cmp.Or(inputs.Get(name.Text), shared.Get(name.Text))
		switch {
		case f.definesInput(body, parent, owner):
			inputs.Set(name.Text, f.defineInput(parent, name, body, what, owner))
		case owner.isInterfaceType && parent == nil && f.callName(body) == nil:
			f.wrongShape(body, what, "a definition")
		default:
			if !owner.isTemplate && parent == nil && f.dialect.lenient && f.dialect.version&since13 == 0 {
				f.warnf(body, diag.CodeNonStandard, "%s should be a definition, not a value", what).Hint = `give it a "type" and a "default"`
			}
			inputs.Set(name.Text, f.fix(parent, name, body, parameter, what))
		}
	}
	return inputs
}

func (f *file) definesInput(n *node, inherited *values.Definition, owner interfaceOwner) bool {
	if !owner.isTemplate {
		return f.isDefinition(n, inherited) && (n.Kind != yamltree.Null || !owner.isInterfaceType || f.dialect.lenient)
	}
	if !f.dialect.lenient || n.Kind != yamltree.Map || f.callName(n) != nil {
		return false
	}
	// 1.x templates often repeat the form of the definition around their value.
	name := n.Get("type")
	hasValue := n.Get("value") != nil || n.Get("default") != nil
	takesMaps := inherited != nil && inherited.Type != nil && (inherited.Type.Kind == values.Map || inherited.Type.Kind == values.Record)
	onlyDefinitionKeys := true
	for key := range n.Entries() {
		onlyDefinitionKeys = onlyDefinitionKeys && isDefinitionKey(key.Text)
	}
	if name != nil {
		return onlyDefinitionKeys && f.isDataTypeName(name) && (hasValue || !takesMaps)
	}
	return onlyDefinitionKeys && hasValue && !takesMaps
}

func (f *file) defineInput(inherited *values.Definition, name, body *node, what string, owner interfaceOwner) *values.Definition {
	if inherited != nil && f.dialect.lenient {
		// In 1.x an input's "value" is its assignment, which each layer may make anew.
		loose := *inherited
		loose.Fixed = false
		inherited = &loose
	}
	d := f.define(inherited, name, body, parameter, what)
	if f.dialect.lenient {
		d.Fixed = false
		if inherited == nil && body.Kind == yamltree.Map && body.Get("type") == nil && !owner.isTemplate && f.dialect.version&upTo12 != 0 {
			f.warnf(name, diag.CodeMissingKey, "%s has no \"type\", and takes any value", what)
		}
	}
	return d
}

// refineOutputs reads outputs, which may be definitions or paths of attributes.
func (f *file) refineOutputs(op *operationDef, n *node, owner interfaceOwner) {
	if n == nil {
		return
	}
	op.outputs, op.mappings = op.outputs.Clone(), op.mappings.Clone()
	for name, body := range f.entries(n, `"outputs" of `+owner.what) {
		what := memberOf("output", name.Text, owner.what)
		mapping := body
		if body.Kind == yamltree.Map {
			m := f.fields(body, what)
			mapping = m.get("mapping", all)
			op.outputs.Set(name.Text, f.readDefinition(op.outputs.Get(name.Text), name, m, parameter))
			m.done()
		}
		if mapping != nil && f.isAttributePath(mapping, what, []string{"SELF", "SOURCE", "TARGET"}) {
			f.checkMappingIsNew(op.mappings.Get(name.Text), mapping, what, owner)
			op.mappings.Set(name.Text, mapping)
		}
	}
}

// checkMappingIsNew holds TOSCA 2.0 to its rules on where an output may be mapped.
func (f *file) checkMappingIsNew(inherited, mapping *node, what string, owner interfaceOwner) {
	switch {
	case f.dialect.lenient:
	case owner.isInterfaceType:
		f.warnf(mapping, diag.CodeConflictingKeys, "%s should have no mapping: an interface type knows no attributes", what)
	case inherited != nil && !sameTree(inherited, mapping):
		note(f.errorf(mapping, diag.CodeBadRefinement, "%s is mapped already, and cannot be mapped again", what), inherited.Range(), "it is mapped here")
	}
}

// isAttributePath checks the shape of an attribute mapping, which starts with one of starts, if those are given.
func (f *file) isAttributePath(n *node, what string, starts []string) bool {
	if n.Kind != yamltree.List || n.Len() < 2 || !every(n.Items, (*node).IsScalar) {
		f.errorf(n, diag.CodeWrongShape, "%s must be the path of an attribute", what).Hint = "for example [SELF, private_address]"
		return false
	}
	if starts != nil && !slices.Contains(starts, n.Items[0].Text) {
		f.errorf(n.Items[0], diag.CodeInvalidValue, "%s must start with SELF, SOURCE or TARGET, not %q", what, n.Items[0].Text)
		return false
	}
	return true
}

func (f *file) normalOperations(i *interfaceDef, operations *data.Ordered[*operationDef], artifacts *data.Ordered[*artifactDef]) (list []*normal.Operation) {
	for name, op := range operations.All() {
		if op.implementation == nil && !op.assigned {
			continue
		}
		n := &normal.Operation{Name: name, Inputs: defaultsOf(op.inputs), Range: op.at}
		if op.assigned {
			n.Description = op.description
		}
		n.Implementation = op.implementation.normal(artifacts)
		for output, path := range op.mappings.All() {
			if n.Outputs == nil {
				n.Outputs = &data.Map{}
			}
			plain, _ := yamltree.Data(path)
			n.Outputs.Set(output, plain)
		}
		if op.implementation != nil && f.dialect.lenient {
			f.warnOfEmptyInputs(name, op, i)
		}
		list = append(list, n)
	}
	return list
}

func (f *file) warnOfEmptyInputs(operation string, op *operationDef, i *interfaceDef) {
	for _, name := range op.unassignedInputs(i) {
		d := cmp.Or(op.inputs.Get(name), i.inputs.Get(name))
		f.problems = append(f.problems, diag.Problem{
			Severity: diag.Warning,
			Code:     diag.CodeMissingInput,
			Message:  "the required " + memberOf("input", name, named("operation", operation)) + " is given no value",
			Range:    d.Range,
			Hint:     `assign it, or write "required: false"`,
		})
	}
}

// unassignedInputs lists the required inputs that have no value.
func (op *operationDef) unassignedInputs(i *interfaceDef) (names []string) {
	hasValue := func(d *values.Definition) bool { return d != nil && d.Default != nil }
	for _, defs := range []*definitions{i.inputs, op.inputs} {
		for name, d := range defs.All() {
			if d.Required && !hasValue(op.inputs.Get(name)) && !hasValue(i.inputs.Get(name)) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// checkNodeOperations reports what a node's operations name and the node does not have.
func (f *file) checkNodeOperations(t *entityType, interfaces *data.Ordered[*interfaceDef], what string) {
	for _, i := range interfaces.All() {
		for _, operations := range []*data.Ordered[*operationDef]{i.operations, i.notifications} {
			for _, op := range operations.All() {
				if impl := op.implementation; impl != nil && impl.host != nil && (impl.host.Text == "SOURCE" || impl.host.Text == "TARGET") {
					f.errorf(impl.host, diag.CodeInvalidValue, "%s has no meaning on %s, which is no relationship", impl.host.Text, what)
				}
				for _, path := range op.mappings.All() {
					f.checkOutputMapping(t, path.Items, what)
				}
			}
		}
	}
}

func (f *file) checkOutputMapping(t *entityType, path []*node, what string) {
	if path[0].Text != "SELF" {
		f.errorf(path[0], diag.CodeInvalidValue, "%s has no meaning on %s, which is no relationship", path[0].Text, what)
		return
	}
	name := path[1].Text
	isStep := name == "CAPABILITY" || name == "RELATIONSHIP" || len(path) > 2 && (t.capabilities.Has(name) || t.requirements.Has(name))
	if !isStep && !t.attributes.Has(name) && !t.properties.Has(name) {
		f.unknown(path[1], diag.CodeUnknownAttribute, what+" has no "+named("attribute", name), t.attributes.Keys)
	}
}
