package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// readInputs reads the inputs of the topology, or of the workflow that owner names.
func (f topologyReader) readInputs(n *node, section, owner string) *definitions {
	inputs := &definitions{}
	for name, body := range f.entries(n, section) {
		what := named("input", name.Text)
		if owner != "" {
			what += " of " + owner
		}
		if body.Kind == yamltree.Map && f.callName(body) == nil || body.Kind == yamltree.Null {
			m := f.fields(body, what)
			if m.get("mapping", v20) != nil && m.has("value") {
				f.errorf(m.key("mapping"), diag.CodeConflictingKeys, "%s cannot have both a value and a mapping", what)
			} else if m.has("mapping") && owner != "" && !f.dialect.lenient {
				f.warnf(m.key("mapping"), diag.CodeConflictingKeys, "\"mapping\" has no effect on %s", what).Hint = "read the input with $get_input"
			}
			inputs.Set(name.Text, f.readDefinition(nil, name, m, parameter))
			m.done()
			continue
		}
		inputs.Set(name.Text, f.fix(nil, name, body, parameter, what))
	}
	return inputs
}

// mapInputs stores each input that has a "mapping" in the attribute which that names.
func (f topologyReader) mapInputs(inputs *node) {
	for name, body := range inputs.Entries() {
		path, what := body.Get("mapping"), "the mapping of "+named("input", name.Text)
		if path == nil || f.dialect.lenient || body.Get("value") != nil || !f.isAttributePath(path, what, nil) {
			continue
		}
		template := f.nodeNamed(path.Items[0], what)
		switch member := path.Items[1]; {
		case template == nil || template.isUncertain():
		case path.Len() > 2:
			f.errorf(path, diag.CodeWrongShape, "%s must name a node and one of its own attributes", what).Hint = "assign deeper values with $get_input"
		case !template.typ.attributes.Has(member.Text) && !template.typ.properties.Has(member.Text):
			f.unknown(member, diag.CodeUnknownAttribute, named("node", template.name.Text)+" has no "+named("attribute", member.Text), template.typ.attributes.Keys)
		default:
			n := template.normal
			n.Attributes = n.Attributes.Clone()
			n.Attributes.Set(member.Text, values.NewCall(values.FunctionPrefix+"get_input", []*values.Value{values.NewPrimitive(name.Text)}, path.Range()))
		}
	}
}

// readOutputs returns the values of the outputs, and their definitions.
func (f topologyReader) readOutputs(n *node, section string) (*data.Map, *definitions) {
	outputs, defs := &data.Map{}, &definitions{}
	for name, body := range f.entries(n, section) {
		what := named("output", name.Text)
		var d *values.Definition
		switch {
		case f.definesOutput(body):
			d = f.defineOutput(name, body, what)
		case body.Kind == yamltree.List && !f.dialect.lenient && body.Len() > 1 && every(body.Items, (*node).IsScalar) && f.mayStartPath(body.Items[0]):
			d = &values.Definition{Range: name.Range(), Default: f.mappedValue(body, what)}
		default:
			d = f.fix(nil, name, body, parameter, what)
		}
		if d.Default != nil {
			outputs.Set(name.Text, d.Default())
		} else {
			f.warnf(name, diag.CodeMissingKey, "%s has no \"value\"", what)
			outputs.Set(name.Text, values.NewPrimitive(nil))
			d.Required = false
		}
		definition := *d
		definition.Default, definition.Fixed = nil, false
		defs.Set(name.Text, &definition)
	}
	return outputs, defs
}

// definesOutput tells a definition from a map in the short notation of 2.0, which has no key of one, not even misspelt.
func (f topologyReader) definesOutput(n *node) bool {
	if n.Kind != yamltree.Map || f.callName(n) != nil {
		return false
	}
	for key := range n.Entries() {
		if isDefinitionKey(key.Text) || spell.Nearest(key.Text, slices.Concat(definitionKeys(), simpleFunctions())) != "" {
			return true
		}
	}
	return f.dialect.lenient || n.Len() == 0
}

// mayStartPath reports whether n is the name of something that has attributes, or a slip away from one.
func (f topologyReader) mayStartPath(n *node) bool {
	top := f.topology
	return n.Kind == yamltree.String && (top.nodes.Has(n.Text) || top.groups.Has(n.Text) || top.relationships.Has(n.Text) || n.Text == "SELF" || f.hint(n.Text, top.nodes.Keys) != "")
}

func (f topologyReader) defineOutput(name, body *node, what string) *values.Definition {
	m := f.fields(body, what)
	mapping := m.get("mapping", v20)
	d := f.readDefinition(nil, name, m, parameter)
	m.done()
	if mapping != nil && d.Default != nil {
		f.errorf(m.key("mapping"), diag.CodeConflictingKeys, "%s cannot have both a value and a mapping", what)
	} else if mapping != nil {
		d.Default = f.mappedValue(mapping, what)
	}
	return d
}

// mappedValue reads the path of an attribute as the call that gets it.
func (f topologyReader) mappedValue(path *node, what string) func() *values.Value {
	value := values.Invalid
	if f.isAttributePath(path, what, nil) {
		value = f.builtinCall(values.FunctionPrefix, "get_attribute", f.readArguments("get_attribute", path.Items), path)
	}
	return func() *values.Value { return value }
}
