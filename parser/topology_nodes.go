package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// nodeTemplate is a node template. Its type is known before any template is read.
type nodeTemplate struct {
	name, body *node
	// typ is nil if it is unknown.
	typ        *entityType
	normal     *normal.Node
	interfaces *data.Ordered[*interfaceDef]
}

func (t *nodeTemplate) isUncertain() bool {
	return t.typ == nil || t.typ.broken
}

func (f topologyReader) declareNodes(n *node) {
	top := f.topology
	if n != nil {
		top.nodes = *data.NewOrdered[*nodeTemplate](n.Len())
	}
	seen := map[*entityType]bool{nil: true}
	for name, body := range f.withCopies(n, `"node_templates"`, "node template") {
		template := &nodeTemplate{name: name, body: body}
		if typeName := body.Get("type"); typeName != nil && typeName.Kind != yamltree.Null {
			template.typ = top.use(f.typeNamed(nodeFamily, typeName))
		}
		if !f.canInherit(name, template.typ.size()) {
			template.typ = nil
		}
		if !seen[template.typ] {
			seen[template.typ] = true
			top.nodeTypes = append(top.nodeTypes, template.typ)
		}
		top.nodes.Set(name.Text, template)
	}
}

func hasDirective(directives []string, names ...string) bool {
	return slices.ContainsFunc(directives, func(directive string) bool { return slices.Contains(names, directive) })
}

// nodeDirectives allows any word, as orchestrators have their own, and warns of a near miss. TOSCA 2.0 has only its three.
func (f topologyReader) nodeDirectives(m *fields) []string {
	directives := f.names(m.part("directives", all))
	known := []string{"create", "select", "substitute", "selectable", "substitutable"}
	for _, directive := range directives {
		if slices.Contains(known, directive.Text) {
			continue
		}
		if hint := f.hint(directive.Text, func() []string { return known }); hint != "" || !f.dialect.lenient {
			f.warnf(directive, diag.CodeInvalidValue, "the directive %q of %s has no effect", directive.Text, m.what).Hint = hint
		}
	}
	return texts(directives)
}

// scopeDirectives reads the directives of a capability or a requirement.
func (f topologyReader) scopeDirectives(m *fields) []string {
	directives := f.names(m.part("directives", v20))
	for _, directive := range directives {
		if directive.Text != "internal" && directive.Text != "external" {
			f.errorf(directive, diag.CodeInvalidValue, "a directive of %s is \"internal\" or \"external\", not %q", m.what, directive.Text)
		}
	}
	return texts(directives)
}

func (f topologyReader) readNode(template *nodeTemplate) *normal.Node {
	to := assignee{what: named("node", template.name.Text), at: template.name, uncertain: template.isUncertain()}
	m := f.fields(template.body, to.what)
	m.need("type", all, template.name)
	m.get("copy", all)
	n := &normal.Node{Directives: f.nodeDirectives(m)}
	template.normal = n
	// A selected node exists already, and an abstract one gets its values from what implements it.
	// One that may be created needs all of them.
	supply := graph.SupplyOf(n.Directives)
	to.partial = supply.IsStandIn() || f.dialect.lenient && m.has("node_filter") && !m.has("properties")
	// In a deployment flavour, the VNF has the values of the top file's.
	to.partial = to.partial || f.describesFlavour() && template.typ.isNamed(etsiVNF)
	to.doubtful = supply.Substitute && !supply.Create || f.isETSI() && template.typ.isNamed(etsiVNF)

	t := template.typ
	own := t.inherited()
	n.Entity = f.readEntity(t, m, to, since11, all)
	n.Count, n.CountBounds = f.readInstanceCount(m)
	n.Capabilities = f.assignCapabilities(t, m.get("capabilities", all), to)
	n.Requirements = f.assignRequirements(t, m.get("requirements", all), to)
	if filter := m.get("node_filter", all); filter != nil {
		n.Filter = f.readFilter(filter, filterSubject{nodeType: t}, "the filter of "+to.what)
		if !supply.Select && !f.dialect.lenient {
			f.warnf(m.key("node_filter"), diag.CodeNoEffect, "the filter of %s has no effect without the directive \"select\"", to.what)
		}
	}
	artifacts := f.refineArtifacts(own.artifacts, m.get("artifacts", all), to.what)
	n.Artifacts = f.normalArtifacts(artifacts, to)
	template.interfaces = f.refineInterfaces(own.interfaces, m.get("interfaces", all), interfaceOwner{what: to.what, broken: to.uncertain, isTemplate: true})
	n.Interfaces = f.nodeInterfaces(template, artifacts, to.what)
	n.Workflows = f.forWorkflows().readNodeWorkflows(m, template.interfaces, to.uncertain)
	if supply.IsStandIn() {
		f.leaveToSelection(n, m)
	}
	m.sectionOf = own.sectionOf
	m.done()
	return n
}

// leaveToSelection drops what only the selected node can say. A default is no guide to that node's value.
// In 1.x what the template assigns stays, as a description of it. TOSCA 2.0 has all of that ignored.
func (f topologyReader) leaveToSelection(n *normal.Node, m *fields) {
	body := m.node
	if !f.dialect.lenient {
		for _, key := range []string{"properties", "attributes", "capabilities", "requirements", "interfaces", "artifacts", "count"} {
			if m.has(key) {
				f.warnf(m.key(key), diag.CodeNoEffect, "%q of %s is ignored, as the node is selected", key, m.what).
					Hint = `say what it needs in "node_filter", or add the directive "create"`
			}
		}
		body, n.Requirements, n.Interfaces, n.Artifacts, n.Count = nil, nil, nil, nil, nil
	}
	keepAssigned := func(e *normal.Entity, body *node) {
		e.Properties, e.Attributes = onlyKeysOf(e.Properties, body.Get("properties")), onlyKeysOf(e.Attributes, body.Get("attributes"))
	}
	keepAssigned(&n.Entity, body)
	// Nodes of one type share the capabilities that they leave unassigned.
	n.Capabilities = slices.Clone(n.Capabilities)
	for i, shared := range n.Capabilities {
		n.Capabilities[i] = new(*shared)
		keepAssigned(&n.Capabilities[i].Entity, body.Get("capabilities").Get(shared.Name))
	}
}

func onlyKeysOf(given *data.Map, written *node) *data.Map {
	kept := &data.Map{}
	for name, value := range given.All() {
		if written.Get(name) != nil {
			kept.Set(name, value)
		}
	}
	return kept
}

// nodeInterfaces gives one list to all the nodes of a type that assign no interface and no artifact.
func (f topologyReader) nodeInterfaces(template *nodeTemplate, artifacts *data.Ordered[*artifactDef], what string) []*normal.Interface {
	t := template.typ
	isUnassigned := t != nil && template.interfaces == t.interfaces && artifacts == t.artifacts
	if shared, ok := f.topology.unassignedInterfaces[t]; ok && isUnassigned {
		return shared
	}
	before := len(f.problems)
	interfaces := f.normalInterfaces(template.interfaces, artifacts)
	if !template.isUncertain() {
		f.checkNodeOperations(t, template.interfaces, what)
	}
	if isUnassigned && !f.problems[before:].HasErrors() {
		f.topology.unassignedInterfaces[t] = interfaces
	}
	return interfaces
}

// sectionOf returns the key under which a template assigns a member of this name, or "".
func (t *members) sectionOf(name string) string {
	switch {
	case t.properties.Has(name):
		return "properties"
	case t.requirements.Has(name):
		return "requirements"
	case t.capabilities.Has(name):
		return "capabilities"
	}
	return ""
}

// readEntity reads what node templates, groups and policies share. attributesIn is 0 where there are none.
func (f topologyReader) readEntity(t *entityType, m *fields, to assignee, metadataIn, attributesIn versions) normal.Entity {
	own := t.inherited()
	to.body = m.node
	entity := normal.Entity{
		Name:        to.at.Text,
		Description: m.description(all),
		Metadata:    m.metadata(metadataIn),
		Type:        t.inClout(),
		Properties:  f.assign(own.properties, nil, property, to, assignments{f.file, m.get("properties", all)}),
		Range:       to.at.Range(),
	}
	if attributesIn != 0 {
		entity.Attributes = f.assign(own.attributes, own.properties, attribute, to, assignments{f.file, m.get("attributes", attributesIn)})
	}
	return entity
}

// readInstanceCount reads the count of 2.0, or the experimental occurrences and instance_count of 1.3.
func (f topologyReader) readInstanceCount(m *fields) (*values.Value, *normal.Bounds) {
	var count *values.Value
	if n := cmp.Or(m.get("instance_count", v13), m.get("count", v20)); n != nil {
		count = f.readCount(n, "the count of "+m.what)
		if anyText(n, func(text string) bool { return text == "$node_index" }) {
			f.warnf(n, diag.CodeMisplacedKeyword, "the count of %s comes before its instances, so $node_index is 0 there", m.what)
		}
	}
	bounds, isBounded := f.bounds(m.part("occurrences", v13))
	if !isBounded {
		return count, nil
	}
	if count == nil && bounds.Max == 0 {
		return countValue(0), nil
	}
	if count == nil {
		return countValue(max(bounds.Min, 1)), nil
	}
	n, isLiteral := count.Get(graph.PrimitiveKey).(int64)
	if !isLiteral && bounds != (normal.Bounds{Max: normal.Unbounded}) {
		return count, &bounds
	}
	if isLiteral && (int(n) < bounds.Min || bounds.Max != normal.Unbounded && int(n) > bounds.Max) {
		f.errorf(m.key("instance_count"), diag.CodeInvalidValue, "the count of %s is %d, and its occurrences allow %s", m.what, n, showBounds(bounds))
	}
	return count, nil
}
