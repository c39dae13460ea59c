package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/normal"
)

// relationshipLayer is what a relationship template, or a requirement, assigns.
type relationshipLayer struct {
	properties, attributes, interfaces, workflows *node
}

type relationshipTemplate struct {
	name        *node
	typ         *entityType
	description string
	metadata    *data.Map
	layer       relationshipLayer
	isUsed      bool
}

func (f topologyReader) declareRelationshipTemplates(n *node) {
	const kind = "relationship template"
	for name, body := range f.withCopies(n, `"relationship_templates"`, kind) {
		m := f.fields(body, named(kind, name.Text))
		m.get("copy", all)
		f.topology.relationships.Set(name.Text, &relationshipTemplate{
			name:        name,
			typ:         f.topology.use(f.typeNamed(relationshipFamily, m.need("type", all, name))),
			description: m.description(all),
			metadata:    m.metadata(since11),
			layer:       relationshipLayer{m.get("properties", all), m.get("attributes", all), m.get("interfaces", all), m.alias("workflows", "workflow")},
		})
		m.done()
	}
}

// unusedRelationships reads the templates that no requirement has read.
func (f topologyReader) unusedRelationships() (unused []*normal.Relationship) {
	for name, template := range f.topology.relationships.All() {
		if !template.isUsed {
			to := assignee{what: named("relationship template", name), at: template.name, doubtful: true}
			r := f.relationship(f.retyped(nil, template.typ), to, template.layer)
			r.Name, r.Description, r.Metadata, r.Range = name, template.description, template.metadata, template.name.Range()
			unused = append(unused, r)
		}
	}
	return unused
}

// assignRelationship reads the relationship of a requirement assignment, which
// may be absent. isReplaced is set if its type does not derive from the definition's.
func (f topologyReader) assignRelationship(def *relationshipDef, n *node, to assignee) (r *normal.Relationship, isReplaced bool) {
	if n == nil && def != nil && def.unassigned != nil {
		return def.unassigned, false
	}
	to.what = "the relationship of " + to.what
	if n == nil {
		return f.unassignedRelationship(def, to), false
	}
	name, layers := n, []relationshipLayer(nil)
	if !n.IsScalar() {
		m := f.fields(n, to.what)
		name, to.body = m.get("type", all), m.node
		layers = append(layers, relationshipLayer{m.get("properties", all), m.get("attributes", v20), m.get("interfaces", all), m.alias("workflows", "workflow")})
		m.done()
	}
	var template *relationshipTemplate
	t := def.typeOrNil()
	switch {
	case name != nil:
		t, template = f.relationshipNamed(name)
		isReplaced = !f.checkDerives(t, def.typeOrNil(), name, to.what)
	case def == nil && !isEmpty(n):
		f.errorf(n, diag.CodeMissingKey, "%s needs the key \"type\", as the requirement's definition names none", to.what)
	case def == nil:
		return nil, false
	}
	if template != nil {
		template.isUsed = true
		to.what, to.at = named("relationship template", name.Text), template.name
		layers = slices.Insert(layers, 0, template.layer)
	}
	r = f.relationship(f.retyped(def, t), to, layers...)
	if template != nil {
		r.Name, r.Description, r.Metadata = name.Text, template.description, template.metadata
	}
	return r, isReplaced
}

// relationshipNamed tries a template first in 1.x, and a type first in 2.0.
func (f topologyReader) relationshipNamed(name *node) (*entityType, *relationshipTemplate) {
	offerMembers(f.editor, name, "relationship template", &f.topology.relationships)
	if template := f.topology.relationships.Get(name.Text); template != nil && (f.dialect.lenient || f.declaredType(relationshipFamily, name.Text) == nil) {
		return template.typ, template
	}
	if f.declaredType(relationshipFamily, name.Text) == nil {
		if hint := f.hint(name.Text, f.topology.relationships.Keys); hint != "" {
			f.errorf(name, diag.CodeUnknownType, "unknown relationship type or template %q", name.Text).Hint = hint
			return nil, nil
		}
	}
	return f.topology.use(f.typeNamed(relationshipFamily, name)), nil
}

func (f topologyReader) unassignedRelationship(def *relationshipDef, to assignee) *normal.Relationship {
	if def == nil {
		return nil
	}
	before := len(f.problems)
	r := f.relationship(def, to)
	if len(f.problems) == before && !to.partial {
		def.unassigned = r
	}
	return r
}

func (f topologyReader) relationship(def *relationshipDef, to assignee, layers ...relationshipLayer) *normal.Relationship {
	to.uncertain = def.isUncertain()
	var properties, attributes []assignments
	interfaces := def.interfaces
	for _, layer := range layers {
		properties = append(properties, assignments{f.file, layer.properties})
		attributes = append(attributes, assignments{f.file, layer.attributes})
		interfaces = f.refineInterfaces(interfaces, layer.interfaces, interfaceOwner{what: to.what, broken: to.uncertain, isTemplate: true})
	}
	r := &normal.Relationship{
		Entity: normal.Entity{
			Type:       def.typ.inClout(),
			Properties: f.assign(def.properties, nil, property, to, properties...),
			Attributes: f.assign(def.attributes, def.properties, attribute, to, attributes...),
		},
		Interfaces: f.normalInterfaces(interfaces, nil),
	}
	r.Workflows = f.forWorkflows().layerWeavings(layers, interfaces, to)
	f.topology.interfacesOf[r] = interfaces
	return r
}
