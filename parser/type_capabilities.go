package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/normal"
)

// capabilityDef is a capability of a node type, merged with its own type.
type capabilityDef struct {
	// typ is nil if it is unknown.
	typ                              *entityType
	description                      string
	properties, attributes           *definitions
	validSources, validRelationships []*entityType
	bounds                           normal.Bounds
	unit                             *unit
	boundsAt                         diag.Range
	// unassigned is the capability of every node that assigns it nothing.
	unassigned *normal.Capability
}

func (c *capabilityDef) isUncertain() bool {
	return c.typ == nil || c.typ.broken
}

func (f typeReader) refineCapabilities(t *entityType, n *node) *data.Ordered[*capabilityDef] {
	if n == nil {
		return t.capabilities
	}
	capabilities := t.capabilities.Extend()
	for name, body := range f.entries(n, `"capabilities" of `+t.String()) {
		inherited := capabilities.Get(name.Text)
		if inherited == nil && t.broken {
			inherited = &capabilityDef{}
		}
		var c *capabilityDef
		u := f.apart(cmp.Or(inherited, &capabilityDef{}).unit, func() {
			c = f.refineCapability(inherited, name, body, memberOf("capability", name.Text, t.String()))
		})
		c.unit = u
		capabilities.Set(name.Text, c)
	}
	return capabilities
}

func (f typeReader) refineCapability(inherited *capabilityDef, name, body *node, what string) *capabilityDef {
	c := &capabilityDef{bounds: normal.Bounds{Max: normal.Unbounded}}
	if inherited != nil {
		*c = *inherited
		c.unassigned = nil
	}
	if body.Kind == yamltree.String {
		f.retypeCapability(c, body, what)
		return c
	}
	m := f.fields(body, what)
	if inherited == nil {
		f.retypeCapability(c, m.need("type", all, name), what)
	} else {
		f.retypeCapability(c, m.get("type", all), what)
	}
	if description := m.description(all); description != "" {
		c.description = description
	}
	m.metadata(v20)
	openness := closed
	if c.isUncertain() {
		openness = uncertain
	}
	c.properties = f.refineAll(c.properties, m.get("properties", all), property, what, openness)
	c.attributes = f.refineAll(c.attributes, m.get("attributes", all), attribute, what, openness)
	// In TOSCA 2.0, a list that is written again is held to the capability type's, not to the one that it replaces.
	sources, relationships := m.either("valid_source_types", "valid_source_node_types"), m.get("valid_relationship_types", v20)
	if !f.dialect.lenient && sources != nil {
		c.validSources = c.typ.inherited().validSources
	}
	if relationships != nil {
		c.validRelationships = c.typ.inherited().validRelationships
	}
	c.validSources = f.narrow(c.validSources, nodeFamily, sources, what)
	c.validRelationships = f.narrow(c.validRelationships, relationshipFamily, relationships, what)
	occurrences, section := m.part("occurrences", v1x)
	if bounds, ok := f.bounds(occurrences, section); ok {
		f.checkWithin(bounds, c.bounds, occurrences, section)
		c.bounds, c.boundsAt = bounds, f.rangeOf(occurrences)
	}
	m.done()
	return c
}

func (f typeReader) retypeCapability(c *capabilityDef, name *node, what string) {
	if name == nil {
		return
	}
	old, t := c.typ, f.typeNamed(capabilityFamily, name).complete()
	c.typ = t
	if t == nil || t == old {
		return
	}
	if old != nil && f.checkDerives(t, old, name, what) {
		c.properties = f.rebaseDefinitions(c.properties, old.properties, t.properties)
		c.attributes = f.rebaseDefinitions(c.attributes, old.attributes, t.attributes)
	} else {
		c.properties, c.attributes, c.validSources, c.validRelationships = t.properties, t.attributes, nil, nil
	}
	c.validSources = f.rebaseValid(c.validSources, old.inherited().validSources, t.validSources)
	c.validRelationships = f.rebaseValid(c.validRelationships, old.inherited().validRelationships, t.validRelationships)
}

// rebaseValid moves a definition's valid types to a derived capability type. In TOSCA 2.0 it keeps
// those that the type allows too, or else has the type's, as an empty list would allow all.
func (f typeReader) rebaseValid(own, old, derived []*entityType) (both []*entityType) {
	switch {
	case own == nil || sameList(own, old):
		return derived
	case f.dialect.lenient || sameList(derived, old) || derived == nil:
		return own
	}
	for _, t := range slices.Concat(own, derived) {
		if t.isAmong(own) && t.isAmong(derived) && !slices.Contains(both, t) {
			both = append(both, t)
		}
	}
	if both == nil {
		return derived
	}
	return both
}

// sameList reports whether a is b itself, handed down and not written again. It may have grown since.
func sameList[T any](a, b []T) bool {
	return len(a) > 0 && len(b) > 0 && &a[0] == &b[0]
}

// checkDerives reports a type that takes the place of one that it does not derive from.
func (f typeReader) checkDerives(t, inherited *entityType, at *node, what string) bool {
	if t.derivesFrom(inherited) {
		return true
	}
	if f.source != nil {
		f.bendf(at, diag.CodeBadRefinement, "%s has the %s, which does not derive from %q", what, t, inherited.name)
	}
	return false
}

// checkWithin reports bounds that allow more than those they refine.
func (f typeReader) checkWithin(bounds, outer normal.Bounds, at *node, what string) {
	exceeds := outer.Max != normal.Unbounded && (bounds.Max == normal.Unbounded || bounds.Max > outer.Max)
	if f.source != nil && (exceeds || bounds.Min < outer.Min) {
		f.bendf(at, diag.CodeBadRefinement, "%s is not within the %s that it refines", what, showBounds(outer))
	}
}
