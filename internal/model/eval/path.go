package eval

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// The keywords of paths.
const (
	self         = "SELF"
	source       = "SOURCE"
	target       = "TARGET"
	host         = "HOST"
	relationship = "RELATIONSHIP"
	capability   = "CAPABILITY"
	all          = "ALL"
)

func isKeyword(word string) bool {
	return slices.Contains([]string{self, source, target, host, relationship, capability, all}, word)
}

// stop is where the entity part of a path ends, with the rest of the path.
type stop struct {
	at   entity
	rest []any
}

// route is all that a path leads to. It is several if the path has ALL.
type route struct {
	stops   []stop
	several bool
}

// start follows the first step of a path, which is not HOST.
func (c *call) start(r *route, path []any) *halt {
	name, rest := values.Text(path[0]), path[1:]
	switch name {
	case self, source, target:
		if h := c.needSelf(name); h != nil {
			return h
		}
		if name == self && !c.static && !c.filtering && c.self.isNode() && len(rest) > 1 && rest[0] == any(source) {
			// A requirement's count and index are checked as its relationship's, and evaluated at its node.
			rest = rest[1:]
		}
		if name == self {
			return c.follow(r, c.selfFor(rest), rest)
		}
		if c.self.family() != graph.RelationshipsKey {
			return c.fault(faulty, diag.CodeMisplacedKeyword, "%s can only be used in a relationship", name)
		}
		return c.follow(r, c.self, path)
	}
	if v := c.vertex(graph.NodeID(name)); v != nil {
		return c.followInstances(r, v, rest)
	}
	for _, id := range []string{graph.GroupID(name), graph.PolicyID(name), graph.RelationshipTemplateID(name)} {
		if v := c.vertex(id); v != nil {
			return c.follow(r, entity{vertex: v}, rest)
		}
	}
	if template, ok := c.relationshipTemplate(name); ok {
		return c.follow(r, template, rest)
	}
	switch policies := c.policiesOfType(name); len(policies) {
	case 0:
		return c.fault(faulty, diag.CodeUnknownNode, "unknown node %q", name).hinting(c.hint(name, c.entityNames))
	case 1:
		return c.follow(r, entity{vertex: policies[0]}, rest)
	default:
		return c.fault(faulty, diag.CodeUnknownNode, "%q is the type of %d policies", name, len(policies)).
			hinting(fmt.Sprintf("name one, such as %q", policies[0].name()))
	}
}

// policiesOfType serves templates written for xOpera, whose paths name a policy by its type.
func (e *Evaluator) policiesOfType(name string) []*vertex {
	if e.policies == nil {
		e.policies = map[string][]*vertex{}
		for id, policy := range graph.Vertexes(e.root, graph.Policy) {
			typeName := graph.TypeName(graph.Properties(policy))
			e.policies[typeName] = append(e.policies[typeName], e.vertex(id))
		}
	}
	return e.policies[name]
}

func (e *Evaluator) entityNames() []string {
	names := []string{self, source, target, host}
	for _, kind := range []string{graph.NodeTemplate, graph.Group, graph.Policy} {
		for _, v := range graph.Vertexes(e.root, kind) {
			names = append(names, graph.Name(graph.Properties(v)))
		}
	}
	return names
}

func (c *call) needSelf(keyword string) *halt {
	switch {
	case c.self.opaque:
		return awaitingAttribute(entity{}, keyword)
	case c.self.vertex == nil || c.self.vertex.kind == graph.Workflow:
		return c.fault(faulty, diag.CodeMisplacedKeyword, "%s has no meaning outside a node, a relationship, a group or a policy", keyword).
			hinting("name the node instead")
	}
	return nil
}

// selfFor returns SELF, which in a capability's values is the node when the path goes on.
func (c *call) selfFor(rest []any) entity {
	if len(rest) > 1 && c.self.link == nil && rest[0] == any(capability) {
		return c.self.node()
	}
	return c.self
}

// takeIndex splits an optional index off a path. The last step is never one.
func takeIndex(path []any) (index int, every bool, rest []any) {
	if len(path) > 1 {
		if path[0] == any(all) {
			return 0, true, path[1:]
		}
		if number, ok := path[0].(int64); ok {
			return int(number), false, path[1:]
		}
	}
	return 0, false, path
}

// fanOut follows the rest of a path from the one of count entities that its
// index picks, or from all.
func (c *call) fanOut(r *route, count int, nth func(int) entity, path []any, missing func(index int) *halt) *halt {
	index, every, rest := takeIndex(path)
	if !every {
		if index < 0 || index >= count {
			return missing(index)
		}
		return c.follow(r, nth(index), rest)
	}
	r.several = true
	for i := range count {
		if h := c.follow(r, nth(i), rest); h != nil {
			return h
		}
	}
	return nil
}

func (c *call) followInstances(r *route, v *vertex, path []any) *halt {
	count, known := c.instanceCount(v)
	if _, _, rest := takeIndex(path); len(rest) == len(path) && v.properties.Has(graph.ScaledWithKey) {
		// TOSCA 1.x names no instance, and on a scaled machine it means that machine's.
		if c.self.vertex != nil && c.self.vertex.properties.Get(graph.ScaledWithKey) == v.properties.Get(graph.ScaledWithKey) {
			return c.follow(r, entity{vertex: v, index: c.self.index}, path)
		}
		return c.follow(r, entity{vertex: v}, path)
	}
	if !known {
		index, every, rest := takeIndex(path)
		if every {
			return awaitingRelationship(entity{vertex: v}, "count")
		}
		return c.follow(r, entity{vertex: v, index: max(index, 0)}, rest)
	}
	return c.fanOut(r, count, func(i int) entity { return entity{vertex: v, index: i} }, path, func(index int) *halt {
		return c.fault(guardable, diag.CodeInvalidIndex, "node %q has no instance %d: its count is %d", v.name(), index, count)
	})
}

// follow takes the steps that TOSCA 2.0 spells with keywords.
func (c *call) follow(r *route, at entity, path []any) *halt {
	at = c.meant(at)
	var step string
	if len(path) > 1 {
		step, _ = path[0].(string)
	}
	switch {
	case at.vertex.kind == graph.RelationshipTemplate && isKeyword(step):
		// No requirement uses it, so it has no ends.
		return awaitingRelationship(at, at.vertex.name())
	case at.link != nil && step == source:
		return c.follow(r, at.node(), path[1:])
	case at.link != nil && (step == target || step == capability):
		end := c.target
		if step == capability {
			end = c.targetCapability
		}
		next, h := end(at)
		if h != nil {
			return h
		}
		return c.follow(r, next, path[1:])
	case at.link == nil && at.capability != "" && step == relationship:
		return c.followIncoming(r, at, path[1:])
	case at.link == nil && (step == relationship || step == capability) && len(path) > 2:
		return c.followNamed(r, at.node(), step, values.Text(path[1]), path[2:])
	case step == source || step == target:
		return c.fault(faulty, diag.CodeMisplacedKeyword, "%s needs a relationship before it, not %s", step, at)
	case step == relationship || step == capability:
		return c.fault(faulty, diag.CodeMisplacedKeyword, "%s after %s needs a name, and then what to read", step, at)
	case len(r.stops) == maxItems:
		return c.fault(faulty, diag.CodeLimit, "%v", pastLimit(maxItems, "items"))
	}
	r.stops = append(r.stops, stop{at, path})
	return nil
}

func (c *call) followNamed(r *route, from entity, keyword, name string, path []any) *halt {
	switch {
	case from.typeName() == "":
		return &halt{gravity: reported}
	case keyword == relationship && c.hasRequirement(from, name):
		return c.followOutgoing(r, from, name, path)
	case keyword == relationship:
		return c.lacks(faulty, from, "requirement", name, "requirements")
	case !graph.Capabilities(from.data()).Has(name):
		return c.lacks(faulty, from, "capability", name, "capabilities")
	}
	from.capability = name
	return c.follow(r, from, path)
}

func (c *call) followOutgoing(r *route, from entity, name string, path []any) *halt {
	links, h := c.outgoing(from, name)
	if h != nil {
		return h
	}
	nth := func(i int) entity { return entity{vertex: from.vertex, index: from.index, link: links[i]} }
	return c.fanOut(r, len(links), nth, path, func(index int) *halt {
		if len(links) == 0 {
			return c.absent(doubtful, diag.CodeMissingValue, "requirement %q of %s has no target", name, from)
		}
		return c.absent(guardable, diag.CodeInvalidIndex, "requirement %q of %s has no relationship %d: the last is %d", name, from, index, len(links)-1)
	})
}

func (c *call) followIncoming(r *route, to entity, path []any) *halt {
	if !c.resolved || to.index == anyIndex {
		return awaitingRelationship(to, to.capability)
	}
	incoming := c.relationshipsTo(to)
	return c.fanOut(r, len(incoming), func(i int) entity { return incoming[i] }, path, func(index int) *halt {
		return c.absent(guardable, diag.CodeInvalidIndex, "%s has no relationship %d: it has %d", to, index, len(incoming))
	})
}

// notThere stands for something that a filter's candidate lacks, which is no fault.
var notThere = &halt{gravity: later}

// absent reports that something is not there. For a candidate it reads as null.
func (c *call) absent(g gravity, code, format string, args ...any) *halt {
	if c.testsCandidate() {
		return notThere
	}
	return c.fault(g, code, format, args...)
}

func (c *call) testsCandidate() bool {
	return c.filtering && (c.name == "value" || len(c.args) > 0 && (c.args[0] == any(self) || c.args[0] == any(target)))
}

// lacks reports that an entity has no member of a name, with a hint from some of its sections.
func (c *call) lacks(g gravity, of entity, noun, name string, sections ...string) *halt {
	if c.testsCandidate() {
		return notThere
	}
	return c.fault(g, unknownCodes[noun], "%s has no %s %q", of, noun, name).
		hinting(c.hint(name, func() []string { return c.memberNames(of, sections...) }))
}

// unknownCodes holds the code of an unknown name, by the noun for what it should name.
var unknownCodes = map[string]string{
	"artifact": diag.CodeUnknownArtifact, "attribute": diag.CodeUnknownAttribute, "capability": diag.CodeUnknownCapability,
	"interface": diag.CodeUnknownInterface, "property": diag.CodeUnknownProperty, "requirement": diag.CodeUnknownRequirement,
}
