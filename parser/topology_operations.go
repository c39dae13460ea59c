package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// normalInterfaces returns the interfaces that have something to say.
// artifacts are those that an implementation may name.
func (f topologyReader) normalInterfaces(interfaces *data.Ordered[*interfaceDef], artifacts *data.Ordered[*artifactDef]) (list []*normal.Interface) {
	for name, i := range interfaces.All() {
		n := &normal.Interface{
			Name:          name,
			Type:          i.typ.inClout(),
			Inputs:        defaultsOf(i.inputs),
			Operations:    f.normalOperations(i, i.operations, artifacts),
			Notifications: f.normalOperations(i, i.notifications, artifacts),
		}
		if n.Operations != nil || n.Notifications != nil {
			f.need(i.unit)
			f.needInputs(i.inputs)
		}
		if n.Inputs != nil || n.Operations != nil || n.Notifications != nil {
			list = append(list, n)
		}
	}
	return list
}

func (f topologyReader) normalOperations(i *interfaceDef, operations *data.Ordered[*operationDef], artifacts *data.Ordered[*artifactDef]) (list []*normal.Operation) {
	for name, op := range operations.All() {
		// A notification needs no implementation to store its outputs.
		if op.implementation == nil && !op.assigned && (operations != i.notifications || op.mappings.Len() == 0) {
			continue
		}
		f.need(op.unit)
		f.needInputs(op.inputs)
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
		if op.implementation != nil {
			f.noteEmptyInputs(name, op, i)
		}
		list = append(list, n)
	}
	return list
}

// needInputs notes that the inputs which have a value, or would but for a fault, are in use.
func (f topologyReader) needInputs(inputs *definitions) {
	for _, d := range inputs.All() {
		if lost := f.reach.lost[d]; d.Default != nil || lost != nil {
			f.needSchema(d)
			f.need(lost)
			f.need(f.reach.calls[d])
		}
	}
}

// emptyInput is a required input of an operation that neither a type nor a template assigns.
type emptyInput struct {
	operation, name string
	at              diag.Range
}

func (op *operationDef) emptyInput(operation, name string, i *interfaceDef) emptyInput {
	return emptyInput{operation, name, cmp.Or(op.inputs.Get(name), i.inputs.Get(name)).Range}
}

func (f topologyReader) noteEmptyInputs(operation string, op *operationDef, i *interfaceDef) {
	for _, name := range op.unassignedInputs(i) {
		f.topology.emptyInputs = append(f.topology.emptyInputs, op.emptyInput(operation, name, i))
	}
}

// warnOfEmptyInputs leaves out those that a workflow's call gives a value.
func (f topologyReader) warnOfEmptyInputs() {
	for _, input := range f.topology.emptyInputs {
		if !f.calledWith[input] {
			f.problems = append(f.problems, diag.Problem{
				Severity: diag.Warning,
				Code:     diag.CodeMissingInput,
				Message:  "the required " + memberOf("input", input.name, named("operation", input.operation)) + " is given no value",
				Range:    input.at,
				Hint:     `assign it, or write "required: false"`,
			})
		}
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
func (f topologyReader) checkNodeOperations(t *entityType, interfaces *data.Ordered[*interfaceDef], what string) {
	for _, i := range interfaces.All() {
		for _, operations := range []*data.Ordered[*operationDef]{i.operations, i.notifications} {
			for _, op := range operations.All() {
				if impl := op.implementation; impl != nil && impl.host != nil && (impl.host.Text == "SOURCE" || impl.host.Text == "TARGET") {
					f.errorf(impl.host, diag.CodeInvalidValue, "%s has no meaning on %s, which is not a relationship", impl.host.Text, what)
				}
				for output, path := range op.mappings.All() {
					f.checkOutputMapping(t, op.outputs.Get(output), path.Items, what)
				}
			}
		}
	}
}

func (f topologyReader) checkOutputMapping(t *entityType, output *values.Definition, path []*node, what string) {
	if path[0].Text != "SELF" {
		f.errorf(path[0], diag.CodeInvalidValue, "%s has no meaning on %s, which is not a relationship", path[0].Text, what)
		return
	}
	name := path[1].Text
	isStep := name == "CAPABILITY" || name == "RELATIONSHIP" || len(path) > 2 && (t.capabilities.Has(name) || t.requirements.Has(name))
	if !isStep && !t.attributes.Has(name) && !t.properties.Has(name) {
		f.unknown(path[1], diag.CodeUnknownAttribute, what+" has no "+named("attribute", name), t.attributes.Keys)
	}
	attributes, properties, rest := t.attributes, t.properties, path[1:]
	if name == "CAPABILITY" && len(path) > 3 {
		c := cmp.Or(t.capabilities.Get(path[2].Text), &capabilityDef{})
		attributes, properties, rest = c.attributes, c.properties, path[3:]
	} else if isStep {
		return
	}
	schema := cmp.Or(schemaIn(attributes, rest[0].Text), schemaIn(properties, rest[0].Text))
	if schema == nil && isStep {
		f.warnf(rest[0], diag.CodeUnknownAttribute, "%s has no %s", what, memberOf("attribute", rest[0].Text, named("capability", path[2].Text)))
	}
	f.checkStorable(output, schema, rest)
}

// checkStorable warns of an output that cannot be stored in a part of an attribute, which would fail its step.
func (f topologyReader) checkStorable(output *values.Definition, schema *values.Schema, path []*node) {
	f.settle()
	for _, key := range path[1:] {
		var ok bool
		if schema, ok = eval.SchemaOfPart(schema, key.Text); !ok {
			f.warnf(key, diag.CodeInvalidIndex, "%s has no part %q", named("attribute", path[0].Text), key.Text)
		}
	}
	// Text is read by the attribute's type.
	if output != nil && output.Type != nil && output.Type.Kind != values.String && !values.Assignable(&output.Schema, schema) {
		f.warnf(path[0], diag.CodeWrongType, "%s cannot store an output of the type %q", named("attribute", path[0].Text), output.Type.Name)
	}
}

func (f topologyReader) normalArtifacts(artifacts *data.Ordered[*artifactDef], owner assignee) (list []*normal.Artifact) {
	for name, a := range artifacts.All() {
		if f.need(a.unit); a.name == nil {
			continue
		}
		artifact := a.normal(name, assignee{what: memberOf("artifact", name, owner.what), at: a.key, partial: owner.partial})
		artifact.File = a.locate()
		list = append(list, artifact)
	}
	return list
}
