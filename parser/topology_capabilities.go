package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/normal"
)

// assignCapabilities returns all the capabilities of a node template.
func (f topologyReader) assignCapabilities(t *entityType, n *node, owner assignee) []*normal.Capability {
	defs := t.inherited().capabilities
	assigned := make([]*normal.Capability, defs.Len())
	for name, body := range f.entries(n, `"capabilities" of `+owner.what) {
		offerMembers(f.editor, name, "capability", defs)
		name = flatName(f.run, defs, name)
		if i := defs.Index(name.Text); i >= 0 {
			f.need(defs.Get(name.Text).unit)
			assigned[i] = f.assignCapability(name.Text, defs.Get(name.Text), name, body, owner)
		} else if !owner.uncertain {
			f.excuses(f.unknown(name, diag.CodeUnknownCapability, owner.what+" has no "+named("capability", name.Text), defs.Keys))
		}
	}
	for i := range assigned {
		name, c := defs.At(i)
		switch {
		case assigned[i] != nil:
		case c.isUncertain() && c.unit != nil && !f.incomplete:
			f.leaveOut(name, c.unit)
		case c.unassigned != nil:
			assigned[i] = c.unassigned
		default:
			before := len(f.problems)
			assigned[i] = f.assignCapability(name, c, owner.at, nil, owner)
			if len(f.problems) == before && !owner.partial {
				c.unassigned = assigned[i]
			}
		}
	}
	return slices.DeleteFunc(assigned, func(c *normal.Capability) bool { return c == nil })
}

func (f topologyReader) assignCapability(name string, c *capabilityDef, at, body *node, owner assignee) *normal.Capability {
	to := owner
	to.what, to.at, to.uncertain = memberOf("capability", name, owner.what), at, c.isUncertain()
	// 1.x libraries count on nothing being asked of a capability that a template does not write.
	to.doubtful = to.doubtful || body == nil && c.unit != nil && f.dialect.lenient
	m := f.fields(body, to.what)
	to.body = m.node
	capability := &normal.Capability{
		Entity: normal.Entity{
			Name:       name,
			Type:       c.typ.inClout(),
			Properties: f.assign(c.properties, nil, property, to, assignments{f.file, m.get("properties", all)}),
			Attributes: f.assign(c.attributes, c.properties, attribute, to, assignments{f.file, m.get("attributes", all)}),
			Range:      c.boundsAt,
		},
		Relationships:          c.bounds,
		SoftMinimum:            c.bounds.Min == 1,
		ValidSourceTypes:       cloutNames(c.validSources),
		ValidRelationshipTypes: cloutNames(c.validRelationships),
	}
	capability.Directives = f.scopeDirectives(m)
	f.checkInstanceRange(c.typ, capability.Properties, m)
	occurrences, section := m.part("occurrences", v13)
	if bounds, ok := f.bounds(occurrences, section); ok {
		outer := c.bounds
		if capability.SoftMinimum {
			outer.Min = 0
		}
		f.checkWithin(bounds, outer, occurrences, section)
		capability.Relationships, capability.SoftMinimum, capability.Range = bounds, false, occurrences.Range()
	}
	if f.quirks.Has(quirk.LooseOccurrences) {
		capability.Relationships, capability.SoftMinimum = normal.Bounds{Max: normal.Unbounded}, false
	}
	m.done()
	return capability
}
