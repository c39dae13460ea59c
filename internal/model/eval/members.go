package eval

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// presence orders the candidates for what a path means.
type presence uint8

const (
	missing presence = iota
	// declared is a property that has no value.
	declared
	// undetermined lies behind a relationship that is not there yet.
	undetermined
	present
)

// member is a property, an attribute or an artifact that a path may mean.
type member struct {
	presence presence
	owner    entity
	section  string
	name     string
	// nested is the number of steps after the name.
	nested int
	// halt says why the member is undetermined, or may say why it is missing.
	halt *halt
}

// or returns the first member unless it has no value and the other is better.
func (m member) or(other func() member) member {
	if m.presence >= undetermined {
		return m
	}
	if next := other(); next.presence > m.presence || m.presence == missing && m.halt == nil && next.halt != nil {
		return next
	}
	return m
}

func undeterminedBy(h *halt) member {
	if h.gravity >= doubtful || h == notThere {
		return member{halt: h}
	}
	return member{presence: undetermined, halt: h}
}

// ownMember looks for the first step of a path on the entity itself.
func (c *call) ownMember(of entity, path []any) member {
	m := member{owner: of, name: values.Text(path[0]), nested: len(path) - 1}
	if of.link == nil && of.typeName() == "" {
		return undeterminedBy(&halt{gravity: reported})
	}
	has := func(section string) bool {
		m.section = section
		return c.holder(of, section, m.name) != nil || c.definition(of, section, m.name) != nil
	}
	switch {
	case c.name == "get_artifact":
		if has(graph.ArtifactsKey) {
			m.presence = present
		}
	case c.name == "get_attribute":
		if has(graph.AttributesKey) || has(graph.PropertiesKey) || isAutomatic(of, m.name) {
			m.presence = present
		}
	case has(graph.PropertiesKey):
		if of.link == nil && !c.filtering && of.vertex.isStandIn() && c.holder(of, m.section, m.name) == nil {
			return undeterminedBy(awaitingAttribute(of, m.name))
		}
		if m.presence = declared; !isNull(c.valueIn(c.holder(of, m.section, m.name), m.name)) {
			m.presence = present
		}
	}
	return m
}

// holder returns the map that has the value of an entity's member, or nil.
// Coercion puts the values that differ by instance under the instance.
func (e *Evaluator) holder(of entity, section, name string) *data.Map {
	if holder := data.MapAt(of.data(), section); holder.Has(name) {
		return holder
	}
	if instances := data.ListAt(of.vertex.properties, graph.InstancesKey); e.coerced && of.link == nil && 0 <= of.index && of.index < len(instances) {
		instance := asValue(instances[of.index])
		if of.capability != "" {
			instance = data.MapAt(instance, graph.CapabilitiesKey, of.capability)
		}
		if holder := data.MapAt(instance, section); holder.Has(name) {
			return holder
		}
	}
	return nil
}

// findMember reads the end of a path. As in TOSCA 1.x, it may start with the
// name of one capability or requirement.
func (c *call) findMember(at entity, path []any) member {
	if !at.isNode() || len(path) < 2 || c.name == "get_artifact" {
		return c.ownMember(at, path)
	}
	name := values.Text(path[0])
	var found member
	if graph.Capabilities(at.data()).Has(name) && !c.hasPart(c.ownMember(at, path), path[1]) {
		found = c.ownMember(entity{vertex: at.vertex, index: at.index, capability: name}, path[1:])
	}
	return found.or(func() member { return c.ownMember(at, path) }).or(func() member {
		if !c.hasRequirement(at, name) {
			return member{}
		}
		return c.throughRequirement(at, name, path[1:])
	})
}

// hasPart reports whether a member is written with that key, or is a call for a type with such a field.
func (c *call) hasPart(m member, key any) bool {
	if m.presence != present {
		return false
	}
	_, field, _ := schemaAt(schemaOf(c.types.Definition(c.definition(m.owner, m.section, m.name))), key)
	value := c.valueIn(c.holder(m.owner, m.section, m.name), m.name)
	return value.Has(graph.CallKey) && field != nil || c.writtenPart(value, key) != nil
}

// throughRequirement looks at the target's capability, then at the target, then at the relationship.
func (c *call) throughRequirement(from entity, name string, path []any) member {
	var r route
	if h := c.followOutgoing(&r, from, name, path); h != nil {
		return undeterminedBy(h)
	}
	if r.several {
		return undeterminedBy(c.fault(faulty, diag.CodeMisplacedKeyword, "ALL needs RELATIONSHIP before the name of the requirement"))
	}
	at, rest := r.stops[0].at, r.stops[0].rest
	if at.link == nil {
		return c.ownMember(at, rest)
	}
	return c.atTarget(at, rest).or(func() member { return c.ownMember(at, rest) })
}

func (c *call) atTarget(of entity, path []any) member {
	end, h := c.targetCapability(of)
	if h != nil {
		return undeterminedBy(h)
	}
	return c.ownMember(end, path).or(func() member { return c.ownMember(end.node(), path) })
}

// selfMember reads a path that is SELF and no further keyword. A capability or
// a relationship is written inside a node, so SELF may well mean that node.
func (c *call) selfMember(path []any) member {
	own := func() member { return c.findMember(c.self, path) }
	onNode := func() member { return c.findMember(c.self.node(), path) }
	switch {
	case c.self.vertex.kind == graph.RelationshipTemplate:
		return own().or(func() member { return undeterminedBy(awaitingRelationship(c.self, c.self.vertex.name())) })
	case c.self.isNode():
		return own()
	case c.self.link != nil && c.filtering:
		return own().or(func() member { return c.atTarget(c.self, path) })
	case c.self.link != nil || c.subject != nil:
		if m := own(); m.presence != missing {
			return m
		}
		return onNode()
	}
	return onNode().or(own)
}

type hostKey struct {
	node           entity
	function, path string
}

// hostMember searches the hosts of a node, nearest first. Each node on the way
// keeps the answer, so that a long stack is walked once.
func (c *call) hostMember(path []any) member {
	key := hostKey{node: c.self.node(), function: c.name, path: values.Text(path)}
	type level struct {
		key   hostKey
		found member
	}
	var levels []level
	var found member
	for key.node.vertex != nil {
		var known bool
		if found, known = c.hosted[key]; known {
			break
		}
		// This ends a loop of hosts.
		remember(&c.hosted, key, member{})
		next, abstract, h := c.host(key.node)
		here := c.memberAfterSteps(abstract, path).or(func() member { return c.memberAfterSteps(next, path) })
		if h != nil {
			here = undeterminedBy(h)
		}
		if levels = append(levels, level{key, here}); here.presence >= undetermined {
			break
		}
		key.node = next
	}
	for _, l := range slices.Backward(levels) {
		found = l.found.or(func() member { return found })
		c.hosted[l.key] = found
	}
	return found
}

func (c *call) memberAfterSteps(from entity, path []any) member {
	if from.vertex == nil {
		return member{}
	}
	var r route
	if h := c.follow(&r, from, path); h != nil {
		return undeterminedBy(h)
	}
	if r.several {
		return member{}
	}
	return c.findMember(r.stops[0].at, r.stops[0].rest)
}

// members returns all that the call's path leads to.
func (c *call) members(path []any) (found []member, several bool, h *halt) {
	if path[0] == any(host) {
		if h := c.needSelf(host); h != nil {
			return nil, false, h
		}
		if m := c.hostMember(path[1:]); m.presence != missing {
			return []member{m}, false, nil
		}
		return nil, false, c.noHostHas(path[1:])
	}
	var r route
	if h := c.start(&r, path); h != nil {
		return nil, false, h
	}
	for _, s := range r.stops {
		var m member
		if path[0] == any(self) && len(s.rest) == len(path)-1 {
			m = c.selfMember(s.rest)
		} else {
			m = c.findMember(s.at, s.rest)
		}
		if m.presence == missing && m.halt == nil {
			m = member{owner: s.at, name: values.Text(s.rest[0]), nested: len(s.rest) - 1, halt: c.noSuchMember(s)}
		}
		found = append(found, m)
	}
	return found, r.several, nil
}

// sought describes what the call looks for. An orchestrator may add attributes
// of its own, so an undeclared one is a doubt until its value is needed.
func (c *call) sought() (g gravity, noun string, sections []string) {
	switch c.name {
	case "get_artifact":
		return faulty, "artifact", []string{graph.ArtifactsKey}
	case "get_attribute":
		return doubtful, "attribute", []string{graph.AttributesKey, graph.PropertiesKey}
	}
	return faulty, "property", []string{graph.PropertiesKey}
}

// noSuchMember blames the step of a path that is most likely wrong.
func (c *call) noSuchMember(s stop) *halt {
	g, noun, sections := c.sought()
	at, name := s.at, values.Text(s.rest[0])
	if at.isNode() && len(s.rest) > 1 && noun != "artifact" {
		var r route
		switch {
		case c.hasRequirement(at, name) && c.followOutgoing(&r, at, name, s.rest[1:]) == nil && r.stops[0].at.link != nil:
			if end, h := c.targetCapability(r.stops[0].at); h == nil && !c.testsCandidate() {
				name = values.Text(r.stops[0].rest[0])
				return c.fault(g, unknownCodes[noun], "%s leads to %s, and neither that nor its capability %q has the %s %q", r.stops[0].at, end.node(), end.capability, noun, name).
					hinting(c.hint(name, func() []string {
						return append(c.memberNames(end, sections...), c.memberNames(end.node(), sections...)...)
					}))
			}
		case graph.Capabilities(at.data()).Has(name):
			at.capability, name = name, values.Text(s.rest[1])
		default:
			sections = append(sections, graph.CapabilitiesKey, graph.RequirementsKey)
		}
	}
	h := c.lacks(g, at, noun, name, sections...)
	if noun == "property" && h != notThere && c.definition(at, graph.AttributesKey, name) != nil {
		h.hinting("it is an attribute: use get_attribute")
	}
	return h
}

func (c *call) noHostHas(path []any) *halt {
	g, noun, sections := c.sought()
	first, _, _ := c.host(c.self.node())
	if first.vertex == nil {
		return c.fault(doubtful, diag.CodeMisplacedKeyword, "HOST finds nothing, as %s is not hosted on a node", c.self.node())
	}
	name := values.Text(path[0])
	if len(path) > 1 && graph.Capabilities(first.data()).Has(name) {
		first.capability, name = name, values.Text(path[1])
	}
	return c.fault(g, unknownCodes[noun], "no host of %s has the %s %q", c.self.node(), noun, name).
		hinting(c.hint(name, func() []string { return c.memberNames(first, sections...) }))
}
