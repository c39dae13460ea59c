package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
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
	unit     *unit
}

func (f typeReader) mergeOperations(refined, old, derived *operationDef) *operationDef {
	merged := *refined
	if refined.implementation == old.implementation {
		merged.implementation = derived.implementation
	}
	merged.inputs = f.rebaseDefinitions(refined.inputs, old.inputs, derived.inputs)
	merged.outputs = f.rebaseDefinitions(refined.outputs, old.outputs, derived.outputs)
	merged.mappings = rebase(refined.mappings, old.mappings, derived.mappings, func(own, _, _ *node) *node { return own })
	return &merged
}

func (f typeReader) refineOperation(i *interfaceDef, operations *data.Ordered[*operationDef], name, body *node, kind string, owner interfaceOwner) {
	f.editor.offerInherited(name, kind, operations)
	op := &operationDef{}
	if inherited := operations.Get(name.Text); inherited != nil {
		*op = *inherited
	} else if !owner.isInterfaceType && !owner.broken {
		problem := f.unknown(name, diag.CodeUnknownOperation, owner.what+" has no "+named(kind, name.Text), operations.Keys)
		if !owner.isTemplate || f.isSDC() {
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
	op.unit = f.apart(op.unit, func() { f.readOperationBody(i, op, name, body, kind, owner) })
}

func (f typeReader) readOperationBody(i *interfaceDef, op *operationDef, name, body *node, kind string, owner interfaceOwner) {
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
		if run := cmp.Or(implementation.Get("timeout"), implementation.Get("operation_host")); run != nil {
			f.warnf(run, diag.CodeUnknownKey, "TOSCA gives %s no timeout or operation_host", owner.what)
		}
	}
	op.inputs = f.refineInputs(op.inputs, i.inputs, m.get("inputs", inputsIn), owner)
	f.refineOutputs(op, m.get("outputs", since13), owner)
	m.done()
}

func (f typeReader) implement(op *operationDef, n *node, owner interfaceOwner) {
	if n == nil {
		return
	}
	if owner.isInterfaceType {
		problem := f.errorf(n, diag.CodeConflictingKeys, "%s should have no implementation", owner.what)
		problem.Hint = "give it one in a node type, a relationship type or a template"
		if f.dialect.implementedInterfaces || f.isImport {
			problem.Severity = diag.Warning
		}
	}
	op.implementation = f.readImplementation(n, owner.what)
}

// refineInputs reads inputs, which may be definitions, refinements or values.
// shared holds the inputs of the interface, whose types an operation's inherit.
func (f typeReader) refineInputs(inherited, shared *definitions, n *node, owner interfaceOwner) *definitions {
	if n == nil {
		return inherited
	}
	inputs := inherited.Extend()
	for name, body := range f.entries(n, `"inputs" of `+owner.what) {
		offerMembers(f.editor, name, "input", inherited)
		offerMembers(f.editor, name, "input", shared)
		what := memberOf("input", name.Text, owner.what)
		parent := cmp.Or(inputs.Get(name.Text), shared.Get(name.Text))
		switch {
		case f.definesInput(body, parent, owner):
			inputs.Set(name.Text, f.defineApart(parent, body, func() *values.Definition { return f.defineInput(parent, name, body, what, owner) }))
			f.passCollection(inputs.Get(name.Text), cmp.Or(body.Get("value"), body.Get("default")), what)
		case owner.isInterfaceType && parent == nil && f.callName(body) == nil:
			f.wrongShape(body, what, "a definition")
		default:
			if !owner.isTemplate && parent == nil && f.dialect.lenient && f.dialect.version&since13 == 0 {
				f.warnf(body, diag.CodeNonStandard, "%s should be a definition, not a value", what).Hint = `give it a "type" and a "default"`
			}
			inputs.Set(name.Text, f.defineApart(parent, body, func() *values.Definition { return f.fix(parent, name, body, parameter, what) }))
			f.passCollection(inputs.Get(name.Text), body, what)
			inputs.Get(name.Text).Written.(*writtenDefault).isBareInput = !owner.isTemplate && !f.dialect.lenient
		}
		if old, own := inherited.Get(name.Text), inputs.Get(name.Text); old != nil && !old.Fixed && own.Written != old.Written {
			f.warnIfFixed(old, own.Written.(*writtenDefault).node, what)
		}
	}
	return inputs
}

// warnIfFixed warns of another value for a fixed input. It is no error, as in 1.x the short notation gives a default.
func (f typeReader) warnIfFixed(d *values.Definition, value *node, what string) {
	if written, _ := d.Written.(*writtenDefault); written != nil && (d.Fixed || written.isBareInput) && !sameTree(written.node, value) {
		problem := f.warnf(value, diag.CodeFixedValue, "%s has a fixed value, and should not be given another", what)
		note(problem, written.node.Range(), `it is fixed here; under "default" it would not be`)
	}
}

// passCollection lets a 1.x input that is typed string take a list or a map.
// Playbooks are written for tools that pass it on as it is.
func (f typeReader) passCollection(d *values.Definition, value *node, what string) {
	if f.dialect.lenient && value != nil && !value.IsScalar() && f.callName(value) == nil && d.Type == values.Builtin("string") {
		f.warnf(value, diag.CodeNonStandard, "%s has the type string, and gets %s, which is passed on as it is", what, value.Kind).Hint = "give it the type list or map"
		d.Schema = values.Schema{Description: d.Description}
	}
}

func (f typeReader) definesInput(n *node, inherited *values.Definition, owner interfaceOwner) bool {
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

func (f typeReader) defineInput(inherited *values.Definition, name, body *node, what string, owner interfaceOwner) *values.Definition {
	if inherited != nil && f.dialect.lenient {
		// In 1.x an input's "value" is its assignment, which each layer may make anew.
		loose := *inherited
		loose.Fixed = false
		if u := f.reach.lost[inherited]; u != nil {
			f.reach.lost[&loose] = u
		}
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
func (f typeReader) refineOutputs(op *operationDef, n *node, owner interfaceOwner) {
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
			if m.has("value") && !f.dialect.lenient {
				f.warnf(m.key("value"), diag.CodeConflictingKeys, "%s should have no value: the operation gives it one", what)
			}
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
func (f typeReader) checkMappingIsNew(inherited, mapping *node, what string, owner interfaceOwner) {
	switch {
	case f.dialect.lenient:
	case owner.isInterfaceType:
		f.warnf(mapping, diag.CodeConflictingKeys, "%s should have no mapping: an interface type knows no attributes", what)
	case inherited != nil && !sameTree(inherited, mapping):
		note(f.errorf(mapping, diag.CodeBadRefinement, "%s is mapped already, and cannot be mapped again", what), inherited.Range(), "it is mapped here")
	}
}

// isAttributePath checks the shape of an attribute mapping, which starts with one of starts, if those are given.
func (f typeReader) isAttributePath(n *node, what string, starts []string) bool {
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
