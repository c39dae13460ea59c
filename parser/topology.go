package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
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
	// openGroups counts the groups that are being read, each for the one before.
	openGroups int
	// excusedTargets counts towards mostHints the unknown targets that need not be reported.
	excusedTargets int
	// nodeTypes are the types of the node templates, each once.
	nodeTypes []*entityType
	// filtered and isCapabilityName keep what filters have found out about those types.
	filtered         map[filteredProperty]*values.Schema
	isCapabilityName map[filteredCapability]bool
	interfacesOf     map[*normal.Relationship]*data.Ordered[*interfaceDef]
	// defaults are the values of all that assign none.
	defaults map[*definitions]*data.Map
	// unassignedInterfaces are those of every node of a type that assigns it none.
	unassignedInterfaces map[*entityType][]*normal.Interface
	emptyInputs          []emptyInput
	// usage is shared with the flavours, as a Clout has one table of types.
	*usage
}

// input returns the definition that get_input finds, if the topology is being read.
func (top *topology) input(name string) *values.Definition {
	if top == nil {
		return nil
	}
	return cmp.Or(top.workflowInputs.Get(name), top.inputs.Get(name))
}

// template reads the entry file's service template. A file without one gives an empty template.
func (f topologyReader) template() *normal.Template {
	t := f.readTopology(&usage{})
	f.readFlavours(t)
	t.Definitions = f.definitionsTable()
	for _, script := range f.scripts.All() {
		t.Scripts = append(t.Scripts, script)
	}
	t.Files = f.attachments
	f.warnOfOmissions()
	return t
}

func (f topologyReader) readTopology(types *usage) *normal.Template {
	top := &topology{
		usage:                types,
		filtered:             map[filteredProperty]*values.Schema{},
		interfacesOf:         map[*normal.Relationship]*data.Ordered[*interfaceDef]{},
		defaults:             map[*definitions]*data.Map{},
		unassignedInterfaces: map[*entityType][]*normal.Interface{},
		isCapabilityName:     map[filteredCapability]bool{},
	}
	f.topology = top
	m := f.fields(f.topologyBody, "the topology")
	t := &normal.Template{Description: cmp.Or(m.description(all), f.description), Metadata: f.templateMetadata(m)}

	m.get("functions", v20)
	inputs := m.get("inputs", all)
	top.inputs = f.readInputs(inputs, m.section("inputs"), "")
	if f.dialect.lenient || m.node == nil {
		f.declareNodes(m.get("node_templates", all))
	} else {
		f.declareNodes(m.need("node_templates", all, f.topologyKey))
	}
	f.admitSources()
	f.declareRelationshipTemplates(m.get("relationship_templates", all))
	t.Nodes = make([]*normal.Node, 0, top.nodes.Len())
	for _, template := range top.nodes.All() {
		t.Nodes = append(t.Nodes, f.readNode(template))
	}
	f.mapInputs(inputs)
	t.Relationships = f.unusedRelationships()
	t.Groups = f.readGroups(m.get("groups", all))
	top.workflows = m.get("workflows", since11)
	t.Policies = f.readPolicies(m.get("policies", all))
	f.countVDUs(t)
	t.Workflows = f.forWorkflows().readWorkflows(top.workflows)
	t.Outputs, top.outputs = f.readOutputs(m.part("outputs", all))
	t.Substitution = f.readSubstitution(m.get("substitution_mappings", all), m.key("substitution_mappings"))
	m.done()
	f.noteLostSections(m)
	f.warnOfEmptyInputs()
	f.declareForeignInputs()

	t.Inputs = &data.Map{}
	for name, d := range top.inputs.All() {
		t.Inputs.Set(name, values.NewPrimitive(nil))
		if d.Default != nil {
			t.Inputs.Set(name, d.Default())
		}
	}
	f.runChecks()
	return t
}

func (f topologyReader) templateMetadata(m *fields) *data.Map {
	metadata := f.metadata.Clone()
	for key, value := range m.metadata(v20).All() {
		metadata.Set(key, value)
	}
	data.Put(metadata, "puccini.quirks", f.quirks.String())
	return metadata
}

// target finds a node template or a group, and reports a name that is neither.
func (f topologyReader) target(name *node, what string) (normal.Target, *entityType) {
	if !f.isName(name, what) {
		return normal.Target{}, nil
	}
	top := f.topology
	offerMembers(f.editor, name, "node", &top.nodes)
	offerMembers(f.editor, name, "group", &top.groups)
	if template := top.nodes.Get(name.Text); template != nil {
		return normal.Target{Name: name.Text}, template.typ
	}
	if group := top.groups.Get(name.Text); group != nil {
		return normal.Target{Name: name.Text, IsGroup: true}, group.typ
	}
	f.isLeftOut(func() {
		f.unknown(name, diag.CodeUnknownNode, what+" names "+named("the unknown node or group", name.Text), func() []string {
			return slices.Concat(top.nodes.Keys(), top.groups.Keys())
		})
	})
	return normal.Target{}, nil
}

// nodeNamed finds a node template, and reports a name that is none.
func (f topologyReader) nodeNamed(name *node, what string) *nodeTemplate {
	if !f.isName(name, what) {
		return nil
	}
	offerMembers(f.editor, name, "node", &f.topology.nodes)
	name = f.flatNode(name)
	template := f.topology.nodes.Get(name.Text)
	if template == nil {
		f.unknown(name, diag.CodeUnknownNode, what+" names "+named("the unknown node", name.Text), f.topology.nodes.Keys)
	}
	return template
}
