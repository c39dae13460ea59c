package migrate

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

func (m *migration) vertex(old *data.Map) *data.Map {
	properties := graph.Properties(old)
	m.nodeIndex, _ = properties.Get("nodeIndex").(int64)
	switch graph.Kind(old) {
	case graph.NodeTemplate:
		properties = m.node(properties)
	case graph.Group:
		properties, _ = m.entity(properties, "groups", "")
	case graph.Policy:
		properties, _ = m.entity(properties, "policies", "")
	case graph.Workflow:
		properties = keepRest(&data.Map{}, properties)
	case graph.WorkflowActivity:
		properties = m.activity(old)
	case graph.Substitution:
		properties = m.substitution(properties)
	}
	return data.NewMap(graph.MetadataKey, old.Get(graph.MetadataKey), graph.PropertiesKey, properties, graph.EdgesOutKey, m.edges(old))
}

func (m *migration) activity(old *data.Map) *data.Map {
	migrated := &data.Map{}
	if call := data.MapAt(graph.Properties(old), graph.CallOperationKey); call != nil {
		called := keepRest(&data.Map{}, call, "inputs")
		m.section(called, call, &data.Map{}, "inputs")
		migrated.Set(graph.CallOperationKey, called)
	}
	for _, link := range [][2]string{{graph.DelegateWorkflow, "delegate"}, {graph.InlineWorkflow, "inline"}} {
		for edge := range graph.Edges(old, link[0]) {
			migrated.Set(link[1], data.NewMap(graph.WorkflowKey, graph.Properties(graph.Vertex(m.old, graph.TargetID(edge))).Get(graph.NameKey)))
		}
	}
	return keepRest(migrated, graph.Properties(old))
}

func (m *migration) substitution(old *data.Map) *data.Map {
	name := graph.TypeName(old)
	migrated := data.NewMap(graph.TypeKey, name, graph.TypesKey, data.NewMap(name, &data.Map{}))
	m.section(migrated, old, within(m.definitions, "nodes", name), "properties")
	return keepRest(migrated, old, "properties")
}

func (m *migration) edges(vertex *data.Map) []any {
	edges := []any{}
	unserved := requirementsByName(graph.Properties(vertex))
	for _, old := range m.sortedEdges(vertex) {
		metadata, properties := data.MapAt(old, graph.MetadataKey), graph.Properties(old)
		switch graph.Kind(old) {
		case graph.Relationship:
			metadata = metadata.Clone()
			metadata.Set(graph.PartituraKey, data.NewMap(graph.DerivedKey, graph.Resolve))
			properties, _ = m.entity(properties, "relationships", graph.Name(graph.Properties(vertex)))
			// Puccini serves a node's requirements in order.
			if name := graph.Name(properties); len(unserved[name]) > 0 {
				properties.Set(graph.RequirementKey, unserved[name][0])
				unserved[name] = unserved[name][1:]
			}
		case graph.RequirementPointer:
			properties = properties.Clone()
			properties.Set(graph.MappingKey, int64(len(edges)))
		}
		edges = append(edges, data.NewMap(graph.MetadataKey, metadata, graph.PropertiesKey, properties, graph.TargetIDKey, m.ids.Get(graph.TargetID(old))))
	}
	return edges
}

// sortedEdges orders the edges that Puccini writes in a new order each time.
func (m *migration) sortedEdges(vertex *data.Map) []*data.Map {
	var edges []*data.Map
	for _, edge := range graph.EdgesOut(vertex) {
		edges = append(edges, asMap(edge))
	}
	if kind := graph.Kind(vertex); kind == graph.Workflow || kind == graph.Substitution {
		slices.SortStableFunc(edges, func(a, b *data.Map) int {
			return cmp.Or(
				cmp.Compare(graph.Kind(a), graph.Kind(b)),
				cmp.Compare(graph.Name(graph.Properties(a)), graph.Name(graph.Properties(b))),
				cmp.Compare(m.ids.Index(graph.TargetID(a)), m.ids.Index(graph.TargetID(b))),
			)
		})
	}
	return edges
}

// requirementsByName returns the positions of a node's requirements.
func requirementsByName(node *data.Map) map[string][]int64 {
	positions := map[string][]int64{}
	for i, requirement := range graph.Requirements(node) {
		name := graph.Name(asMap(requirement))
		positions[name] = append(positions[name], int64(i))
	}
	return positions
}
