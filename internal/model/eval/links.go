package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// link is a relationship: an edge, or what a requirement says of one to come.
type link struct {
	name string
	// edge is nil for a relationship to come.
	edge, properties, requirement *data.Map
	// ordinal counts the source instance's relationships of this name.
	ordinal int
}

// relations indexes the relationships that leave a vertex.
type relations struct {
	// edges are in the order of the vertex's edgesOut, with nil for other kinds.
	edges []*link
	made  map[linkKey][]*link
	// planned has one link for each requirement, in order.
	planned       []*link
	plannedByName map[string][]*link
}

type linkKey struct {
	name  string
	index int
}

func linkOfEdge(source *vertex, edge *data.Map) *link {
	l := &link{edge: edge, properties: graph.Properties(edge), ordinal: anyIndex}
	l.name = graph.Name(l.properties)
	requirements := graph.Requirements(source.properties)
	if position, ok := data.IntAt(l.properties, graph.RequirementKey); ok && 0 <= position && position < len(requirements) {
		l.requirement, _ = requirements[position].(*data.Map)
	}
	return l
}

func (l *link) sourceIndex() int {
	index, _ := data.IntAt(l.properties, graph.SourceIndexKey)
	return index
}

func (v *vertex) links() *relations {
	if v.relations != nil {
		return v.relations
	}
	r := &relations{}
	for _, item := range graph.EdgesOut(v.data) {
		var l *link
		if edge, _ := item.(*data.Map); graph.Kind(edge) == graph.Relationship {
			l = linkOfEdge(v, edge)
			key := linkKey{l.name, l.sourceIndex()}
			l.ordinal = len(r.made[key])
			remember(&r.made, key, append(r.made[key], l))
		}
		r.edges = append(r.edges, l)
	}
	for _, item := range graph.Requirements(v.properties) {
		requirement, _ := item.(*data.Map)
		name := graph.Name(requirement)
		l := &link{name: name, properties: data.MapAt(requirement, graph.RelationshipKey), requirement: requirement, ordinal: anyIndex}
		r.planned = append(r.planned, l)
		remember(&r.plannedByName, name, append(r.plannedByName[name], l))
	}
	v.relations = r
	return r
}

// isCertain reports whether a planned link will become exactly one edge.
func (l *link) isCertain() bool {
	return !l.requirement.Has(graph.CountKey) && !data.BoolAt(l.requirement, graph.OptionalKey)
}

func (e *Evaluator) hasRequirement(of entity, name string) bool {
	return of.vertex.links().plannedByName[name] != nil || e.definition(of, graph.RequirementsKey, name) != nil
}

// outgoing returns the relationships of a node's requirements of one name. The
// halt is set if they are not yet known.
func (e *Evaluator) outgoing(from entity, name string) ([]*link, *halt) {
	r := from.vertex.links()
	if made := r.made[linkKey{name, from.index}]; made != nil {
		return made, nil
	}
	planned := r.plannedByName[name]
	switch {
	case planned == nil && from.vertex.isStandIn():
		return nil, awaitingAttribute(from, name)
	case e.isExposed(from.vertex, name):
	case e.resolved && from.index != anyIndex:
		return nil, nil
	case !slices.ContainsFunc(planned, func(l *link) bool { return !l.isCertain() }):
		return planned, nil
	}
	return nil, awaitingRelationship(from, name)
}

type requirementKey struct{ vertex, name string }

// isExposed reports whether a substitution mapping leaves a requirement open.
func (e *Evaluator) isExposed(v *vertex, name string) bool {
	if e.exposed == nil {
		e.exposed = map[requirementKey]bool{}
		for edge := range graph.Edges(graph.Vertex(e.root, graph.SubstitutionID), graph.RequirementPointer) {
			e.exposed[requirementKey{graph.TargetID(edge), data.StringAt(graph.Properties(edge), graph.TargetKey)}] = true
		}
	}
	return e.exposed[requirementKey{v.id, name}]
}

// via names the abstract node and capability that an edge led to before
// substitution passed it on to an inner node. Paths still see those.
func (l *link) via() *data.Map {
	return data.MapAt(l.properties, graph.ViaKey)
}

// target returns the node at the end of a relationship, as its source knows it.
func (e *Evaluator) target(of entity) (entity, *halt) {
	if abstract := e.vertex(data.StringAt(of.link.via(), graph.VertexKey)); abstract != nil {
		return entity{vertex: abstract}, nil
	}
	return e.end(of)
}

func (e *Evaluator) end(of entity) (entity, *halt) {
	l := of.link
	if l.edge != nil {
		if v := e.vertex(graph.TargetID(l.edge)); v != nil {
			index, _ := data.IntAt(l.properties, graph.TargetIndexKey)
			return e.meant(entity{vertex: v, index: index}), nil
		}
	} else if name := data.StringAt(l.requirement, graph.NodeTemplateNameKey); name != "" {
		// While resolution runs, the instance is a choice that its search must hear of.
		if v := e.vertex(graph.NodeID(name)); v != nil && (e.resolved || !v.properties.Has(graph.InstancesKey)) {
			return e.meant(anyInstance(v)), nil
		}
	}
	return entity{}, awaitingRelationship(of, l.name)
}

// targetCapability returns the capability at the end of a relationship. Before
// there is an edge, it is known only if one alone can be meant.
func (e *Evaluator) targetCapability(of entity) (entity, *halt) {
	target, h := e.target(of)
	if h != nil {
		return target, h
	}
	if of.link.edge != nil {
		target.capability = data.StringAt(cmp.Or(of.link.via(), of.link.properties), graph.CapabilityKey)
		return target, nil
	}
	name := data.StringAt(of.link.requirement, graph.CapabilityNameKey)
	typeName := data.StringAt(of.link.requirement, graph.CapabilityTypeNameKey)
	if name == "" && typeName == "" {
		typeName = data.StringAt(e.definition(of.node(), graph.RequirementsKey, of.link.name), graph.CapabilityKey)
	}
	candidates := 0
	for candidate, capability := range graph.Capabilities(target.vertex.properties).All() {
		if candidate == name || name == "" && graph.IsA(asValue(capability), typeName) {
			target.capability = candidate
			candidates++
		}
	}
	if candidates != 1 {
		return entity{}, awaitingRelationship(of, of.link.name)
	}
	return target, nil
}

type capabilityKey struct {
	vertex, capability string
	index              int
}

// relationshipsTo returns the relationships that end at a capability.
func (e *Evaluator) relationshipsTo(capability entity) []entity {
	if e.incoming == nil {
		e.incoming = e.indexIncoming(graph.NodeTemplate)
	}
	return e.incoming[capabilityKey{capability.vertex.id, capability.capability, capability.index}]
}

// allocators returns the relationships that take from a capability's property.
// What an abstract node allocates covers the nodes that implement it.
func (e *Evaluator) allocators(capability entity, property string) []entity {
	if e.abstract == nil {
		e.abstract = e.indexIncoming(graph.SubstitutedNode)
	}
	takesNone := func(user entity) bool { return !data.MapAt(user.link.requirement, graph.AllocationKey).Has(property) }
	outer := slices.DeleteFunc(slices.Clone(e.abstract[capabilityKey{capability.vertex.id, capability.capability, capability.index}]), takesNone)
	return slices.DeleteFunc(slices.Concat(outer, e.relationshipsTo(capability)), func(user entity) bool {
		return takesNone(user) || slices.ContainsFunc(outer, func(whole entity) bool { return strings.HasPrefix(user.vertex.id, whole.vertex.id+"/") })
	})
}

// incomingIndex has the relationships that end at each capability.
type incomingIndex map[capabilityKey][]entity

func (e *Evaluator) indexIncoming(sourceKind string) incomingIndex {
	incoming := incomingIndex{}
	for id := range graph.Vertexes(e.root, sourceKind) {
		source := e.vertex(id)
		for _, l := range source.links().edges {
			if l != nil {
				incoming.add(entity{vertex: source, index: l.sourceIndex(), link: l})
			}
		}
	}
	return incoming
}

// add enters a relationship at its target, and at the abstract node that passed it on.
func (incoming incomingIndex) add(relationship entity) {
	l := relationship.link
	index, _ := data.IntAt(l.properties, graph.TargetIndexKey)
	key := capabilityKey{graph.TargetID(l.edge), data.StringAt(l.properties, graph.CapabilityKey), index}
	incoming[key] = append(incoming[key], relationship)
	if l.via() == nil {
		return
	}
	key = capabilityKey{vertex: data.StringAt(l.via(), graph.VertexKey), capability: data.StringAt(l.via(), graph.CapabilityKey)}
	earlier := incoming[key]
	// One relationship to a whole node has become one to each inner node.
	if last := len(earlier) - 1; key.capability == "feature" && last >= 0 && earlier[last].link.requirement == l.requirement && earlier[last].index == relationship.index {
		return
	}
	incoming[key] = append(earlier, relationship)
}

// relationshipTemplate returns the first use of a relationship template.
func (e *Evaluator) relationshipTemplate(name string) (entity, bool) {
	if e.templates == nil {
		e.templates = map[string]entity{}
		for id := range graph.Vertexes(e.root, graph.NodeTemplate) {
			source := e.vertex(id)
			for _, l := range slices.Concat(source.links().edges, source.links().planned) {
				if l == nil || !l.properties.Has(graph.TemplateKey) {
					continue
				}
				if template := data.StringAt(l.properties, graph.TemplateKey); e.templates[template].link == nil {
					e.templates[template] = entity{vertex: source, index: l.sourceIndex(), link: l}
				}
			}
		}
	}
	found, ok := e.templates[name]
	return found, ok
}

// hosting returns the relationship from a node to its host, or the zero entity.
func (e *Evaluator) hosting(of entity) (entity, *halt) {
	if of.typeName() == "" {
		return entity{}, &halt{gravity: reported}
	}
	name := "host"
	if i := slices.IndexFunc(of.vertex.links().planned, isHosting); i >= 0 {
		name = of.vertex.links().planned[i].name
	}
	links, h := e.outgoing(of, name)
	if len(links) == 0 {
		return entity{}, h
	}
	of.link = links[max(slices.IndexFunc(links, isHosting), 0)]
	return of, nil
}

// host returns the node that hosts a node, or the zero entity if none does.
// Where that took an abstract node's place, the abstract one comes with it.
func (e *Evaluator) host(of entity) (actual, abstract entity, h *halt) {
	if of, h = e.hosting(of); of.link == nil {
		return entity{}, entity{}, h
	}
	actual, h = e.end(of)
	if of.link.via() != nil {
		abstract, _ = e.target(of)
	}
	return actual, abstract, h
}

// isHosting goes by the last part of a type's name, as TOSCA 2.0 has no
// normative types and each profile brings its own HostedOn.
func isHosting(l *link) bool {
	for name := range data.MapAt(l.properties, graph.TypesKey).All() {
		if name[strings.LastIndexAny(name, ":./")+1:] == "HostedOn" {
			return true
		}
	}
	return false
}

// ordinalOf returns the position of a link among those of its requirement,
// which a caller may have given as a copy of the edge.
func (v *vertex) ordinalOf(l *link) int {
	if l.ordinal != anyIndex || l.edge == nil {
		return l.ordinal
	}
	siblings := v.links().made[linkKey{l.name, l.sourceIndex()}]
	if i := slices.IndexFunc(siblings, func(other *link) bool { return other.edge == l.edge }); i >= 0 {
		return siblings[i].ordinal
	}
	if i := slices.IndexFunc(siblings, func(other *link) bool { return data.Equal(other.edge, l.edge) }); i >= 0 {
		return siblings[i].ordinal
	}
	return anyIndex
}
