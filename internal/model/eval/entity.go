package eval

import (
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// indexes are what an Evaluator has looked up. Each is built on first use.
type indexes struct {
	vertexes  map[string]*vertex
	incoming  incomingIndex
	abstract  incomingIndex
	policies  map[string][]*vertex
	templates map[string]entity
	exposed   map[requirementKey]bool
	written   map[attributeKey]bool
	hosted    map[hostKey]member
	lifted    map[memberKey]*values.Value
	entries   map[*values.Value]map[string]*values.Value
	ofType    map[string][]any
	sections  map[sectionKey]map[string]*data.Map
	calling   data.Memo[bool]
	// reasons holds what a user's constraint last said against a value.
	reasons map[*values.Value]string
}

// vertex is a vertex of the Clout with what has been worked out about it.
type vertex struct {
	id, kind         string
	data, properties *data.Map
	relations        *relations
}

func (e *Evaluator) vertex(id string) *vertex {
	if v := e.vertexes[id]; v != nil {
		return v
	}
	found := graph.Vertex(e.root, id)
	if found == nil {
		return nil
	}
	return remember(&e.vertexes, id, &vertex{id: id, kind: graph.Kind(found), data: found, properties: graph.Properties(found)})
}

func (v *vertex) name() string {
	return graph.Name(v.properties)
}

func (v *vertex) hasCount() bool {
	return v.properties.Has(graph.CountKey)
}

// instanceCount returns the number of instances, if it is known.
func (e *Evaluator) instanceCount(v *vertex) (count int, known bool) {
	if !v.hasCount() {
		return 1, true
	}
	return len(data.ListAt(v.properties, graph.InstancesKey)), e.resolved || v.properties.Has(graph.InstancesKey)
}

// anyIndex stands for an instance that is not chosen.
const anyIndex = -1

// entity is what a path can lead to: an instance of a vertex, one of its
// capabilities, or one of its relationships. The zero entity is the topology.
type entity struct {
	vertex     *vertex
	index      int
	capability string
	link       *link
	// opaque marks a SELF that is chosen later, such as a filter's candidate.
	opaque bool
}

// anyInstance returns a vertex as an entity, with its index if it has but one.
func anyInstance(v *vertex) entity {
	if v.hasCount() {
		return entity{vertex: v, index: anyIndex}
	}
	return entity{vertex: v}
}

// node returns the instance that an entity is, or belongs to.
func (n entity) node() entity {
	return entity{vertex: n.vertex, index: n.index}
}

func (n entity) isNode() bool {
	return n.link == nil && n.capability == ""
}

// data returns the map that holds an entity's type, properties and so on.
func (n entity) data() *data.Map {
	switch {
	case n.vertex == nil:
		return nil
	case n.link != nil:
		return n.link.properties
	case n.capability != "":
		return data.MapAt(n.vertex.properties, graph.CapabilitiesKey, n.capability)
	}
	return n.vertex.properties
}

func (n entity) typeName() string {
	return graph.TypeName(n.data())
}

// family names the table of definitions that has an entity's type.
func (n entity) family() string {
	switch {
	case n.link != nil || n.vertex.kind == graph.RelationshipTemplate:
		return graph.RelationshipsKey
	case n.capability != "":
		return "capabilities"
	case n.vertex.kind == graph.Group:
		return "groups"
	case n.vertex.kind == graph.Policy:
		return "policies"
	}
	return "nodes"
}

func (n entity) String() string {
	switch {
	case n.link != nil:
		return fmt.Sprintf("relationship %q of %s", n.link.name, n.node())
	case n.capability != "":
		return fmt.Sprintf("capability %q of %s", n.capability, n.node())
	}
	noun := "node"
	switch n.vertex.kind {
	case graph.Group:
		noun = "group"
	case graph.Policy:
		noun = "policy"
	case graph.RelationshipTemplate:
		noun = "relationship template"
	case graph.Workflow:
		noun = "workflow"
	}
	if n.index > 0 {
		return fmt.Sprintf("%s %q (instance %d)", noun, n.vertex.name(), n.index)
	}
	return fmt.Sprintf("%s %q", noun, n.vertex.name())
}

func (n entity) location() diag.Range {
	switch {
	case n.vertex == nil:
		return diag.Range{}
	case n.link != nil && n.link.requirement.Has(graph.LocationKey):
		return graph.Location(n.link.requirement)
	}
	return graph.Location(n.vertex.properties)
}

func (n entity) export() Entity {
	if n.vertex == nil {
		return Entity{}
	}
	exported := Entity{Vertex: n.vertex.id, Index: max(n.index, 0), Capability: n.capability}
	if n.link != nil {
		exported.Edge = n.link.edge
	}
	return exported
}

func (e *Evaluator) contextOf(site Site) (context, *halt) {
	within := context{arguments: site.Inputs}
	if site.Vertex == "" {
		return within, nil
	}
	v := e.vertex(site.Vertex)
	if v == nil {
		return within, newFault(faulty, diag.Range{}, diag.CodeInvalidClout, "there is no vertex %q to evaluate a value at", site.Vertex)
	}
	within.self = entity{vertex: v, index: max(site.Index, 0)}
	if v.kind == graph.Workflow {
		within.parameters = graph.Inputs(v.properties)
	}
	if site.Edge != nil {
		within.self.link = linkOfEdge(v, site.Edge)
		if index, ok := data.IntAt(within.self.link.properties, graph.SourceIndexKey); ok {
			within.self.index = index
		}
	}
	return within, nil
}
