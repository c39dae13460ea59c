package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/normal"
)

// relationshipDef is a relationship type with the refinements that a requirement gives it.
type relationshipDef struct {
	// typ is nil if it is unknown.
	typ                    *entityType
	properties, attributes *definitions
	interfaces             *data.Ordered[*interfaceDef]
	// unassigned is the relationship of every requirement that assigns it nothing.
	unassigned *normal.Relationship
}

// retyped returns the definition under another type. A derived type keeps the refinements.
func (f typeReader) retyped(r *relationshipDef, t *entityType) *relationshipDef {
	switch {
	case t == nil:
		return &relationshipDef{}
	case r == nil || r.typ == nil || !t.derivesFrom(r.typ):
		return &relationshipDef{typ: t, properties: t.properties, attributes: t.attributes, interfaces: t.interfaces}
	}
	return &relationshipDef{
		typ:        t,
		properties: f.rebaseDefinitions(r.properties, r.typ.properties, t.properties),
		attributes: f.rebaseDefinitions(r.attributes, r.typ.attributes, t.attributes),
		interfaces: rebase(r.interfaces, r.typ.interfaces, t.interfaces, f.rebaseInterface),
	}
}

func (r *relationshipDef) typeOrNil() *entityType {
	if r == nil {
		return nil
	}
	return r.typ
}

func (r *relationshipDef) isUncertain() bool {
	return r.typ == nil || r.typ.broken
}

// refineRelationship reads the relationship of a requirement definition.
func (f typeReader) refineRelationship(inherited *relationshipDef, n *node, what string) *relationshipDef {
	name, body := n, n
	if n.IsScalar() {
		body = nil
	}
	m := f.fields(body, what)
	switch {
	case body == nil:
	case inherited == nil:
		name = m.need("type", all, n)
	default:
		name = m.get("type", all)
	}
	t := inherited.typeOrNil()
	if name != nil {
		t = f.typeNamed(relationshipFamily, name).complete()
		f.checkDerives(t, inherited.typeOrNil(), name, what)
	}
	r := f.retyped(inherited, t)
	openness := closed
	if r.isUncertain() {
		openness = uncertain
	}
	m.description(v20)
	m.metadata(v20)
	r.properties = f.refineAll(r.properties, m.get("properties", v20), property, what, openness)
	r.attributes = f.refineAll(r.attributes, m.get("attributes", v20), attribute, what, openness)
	interfaces := m.get("interfaces", all)
	for name, body := range interfaces.Entries() {
		if !f.dialect.lenient && openness == closed && !r.interfaces.Has(name.Text) && body.Get("type") != nil {
			f.warnf(name, diag.CodeUnknownInterface, "%s refines nothing: its type has no such interface", memberOf("interface", name.Text, what))
		}
	}
	r.interfaces = f.refineInterfaces(r.interfaces, interfaces, interfaceOwner{what: what, broken: r.isUncertain()})
	m.done()
	return r
}
