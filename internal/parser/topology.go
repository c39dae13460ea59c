package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/normal"
	"github.com/partitura/partitura/internal/values"
	"github.com/partitura/partitura/internal/yamltree"
)

// topology is what the parts of a service template know of each other.
type topology struct {
	inputs, outputs *definitions
	// workflowInputs are those of the workflow that is being read.
	workflowInputs *definitions
	nodes          data.Ordered[*nodeTemplate]
	relationships  data.Ordered[*relationshipTemplate]
	groups         data.Ordered[*groupTemplate]
	workflows      *node
	// nodeTypes are the types of the node templates, each once.
	nodeTypes    []*entityType
	filtered     map[filteredProperty]*values.Schema
	interfacesOf map[*normal.Relationship]*data.Ordered[*interfaceDef]
	usage
}

// input returns the definition that get_input finds, if the topology is being read.
func (top *topology) input(name string) *values.Definition {
	if top == nil {
		return nil
	}
	return cmp.Or(top.workflowInputs.Get(name), top.inputs.Get(name))
}

// template reads the entry file's service template. A file without one gives an empty template.
func (f *file) template() *normal.Template {
	top := &topology{
		filtered:     map[filteredProperty]*values.Schema{},
		interfacesOf: map[*normal.Relationship]*data.Ordered[*interfaceDef]{},
	}
	f.topology = top
	m := f.fields(f.topologyBody, "the topology")
	t := &normal.Template{Description: cmp.Or(m.description(all), f.description), Metadata: f.templateMetadata(m)}

	top.inputs = f.readInputs(m.get("inputs", all), m.section("inputs"), "")
	if f.dialect.lenient || m.node == nil {
		f.declareNodes(m.get("node_templates", all))
	} else {
		f.declareNodes(m.need("node_templates", all, f.topologyKey))
	}
	f.declareRelationshipTemplates(m.get("relationship_templates", all))
	for _, template := range top.nodes.All() {
		t.Nodes = append(t.Nodes, f.readNode(template))
	}
	f.checkUnusedRelationships()
	t.Groups = f.readGroups(m.get("groups", all))
	top.workflows = m.get("workflows", since11)
	t.Policies = f.readPolicies(m.get("policies", all))
	t.Workflows = f.readWorkflows(top.workflows)
	t.Outputs, top.outputs = f.readOutputs(m.get("outputs", all), m.section("outputs"))
	t.Substitution = f.readSubstitution(m.get("substitution_mappings", all), m.key("substitution_mappings"))
	m.done()

	t.Inputs = &data.Map{}
	for name, d := range top.inputs.All() {
		t.Inputs.Set(name, values.NewPrimitive(nil))
		if d.Default != nil {
			t.Inputs.Set(name, d.Default())
		}
	}
	f.runChecks()
	t.Definitions = f.definitionsTable()
	for _, script := range f.scripts.All() {
		t.Scripts = append(t.Scripts, script)
	}
	t.Files = f.attachments
	return t
}

func (f *file) templateMetadata(m *fields) *data.Map {
	metadata := f.metadata.Clone()
	for key, value := range m.metadata(v20).All() {
		metadata.Set(key, value)
	}
	data.Put(metadata, "puccini.quirks", strings.Join(f.quirks.names, ","))
	return metadata
}

// readInputs reads the inputs of the topology, or of the workflow that owner names.
func (f *file) readInputs(n *node, section, owner string) *definitions {
	inputs := &definitions{}
	for name, body := range f.entries(n, section) {
		what := named("input", name.Text)
		if owner != "" {
			what += " of " + owner
		}
		if body.Kind == yamltree.Map && f.callName(body) == nil || body.Kind == yamltree.Null {
			inputs.Set(name.Text, f.define(nil, name, body, parameter, what))
			continue
		}
		d := f.fix(nil, name, body, parameter, what)
		inputs.Set(name.Text, d)
	}
	return inputs
}

// readOutputs returns the values of the outputs, and their definitions.
func (f *file) readOutputs(n *node, section string) (*data.Map, *definitions) {
	outputs, defs := &data.Map{}, &definitions{}
	for name, body := range f.entries(n, section) {
		what := named("output", name.Text)
		var d *values.Definition
		if body.Kind == yamltree.Map && f.callName(body) == nil {
			d = f.defineOutput(name, body, what)
		} else if body.Kind == yamltree.List && !f.dialect.lenient {
			d = &values.Definition{Range: name.Range()}
			d.Default = f.mappedValue(body, what)
		} else {
			d = f.fix(nil, name, body, parameter, what)
		}
		if d.Default != nil {
			outputs.Set(name.Text, d.Default())
		} else {
			f.warnf(name, "missing-key", "%s has no \"value\"", what)
			outputs.Set(name.Text, values.NewPrimitive(nil))
			d.Required = false
		}
		definition := *d
		definition.Default, definition.Fixed = nil, false
		defs.Set(name.Text, &definition)
	}
	return outputs, defs
}

func (f *file) defineOutput(name, body *node, what string) *values.Definition {
	m := f.fields(body, what)
	mapping := m.get("mapping", v20)
	d := f.readDefinition(nil, name, m, parameter)
	m.done()
	if mapping != nil && d.Default != nil {
		f.errorf(m.key("mapping"), "conflicting-keys", "%s cannot have both a value and a mapping", what)
	} else if mapping != nil {
		d.Default = f.mappedValue(mapping, what)
	}
	return d
}

// mappedValue reads the path of an attribute as the call that gets it.
func (f *file) mappedValue(path *node, what string) func() *values.Value {
	value := values.Invalid
	if f.isAttributePath(path, what, nil) {
		value = f.builtinCall(values.FunctionPrefix, "get_attribute", f.readArguments("get_attribute", path.Items), path)
	}
	return func() *values.Value { return value }
}

// target finds a node template or a group, and reports a name that is neither.
func (f *file) target(name *node, what string) (normal.Target, *entityType) {
	if !f.isName(name, what) {
		return normal.Target{}, nil
	}
	top := f.topology
	if template := top.nodes.Get(name.Text); template != nil {
		return normal.Target{Name: name.Text}, template.typ
	}
	if group := top.groups.Get(name.Text); group != nil {
		return normal.Target{Name: name.Text, IsGroup: true}, group.typ
	}
	f.unknown(name, "unknown-node", what+" names "+named("the unknown node or group", name.Text), func() []string {
		return slices.Concat(top.nodes.Keys(), top.groups.Keys())
	})
	return normal.Target{}, nil
}

// nodeNamed finds a node template, and reports a name that is none.
func (f *file) nodeNamed(name *node, what string) *nodeTemplate {
	if !f.isName(name, what) {
		return nil
	}
	template := f.topology.nodes.Get(name.Text)
	if template == nil {
		f.unknown(name, "unknown-node", what+" names "+named("the unknown node", name.Text), f.topology.nodes.Keys)
	}
	return template
}
