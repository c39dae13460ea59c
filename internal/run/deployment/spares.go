package deployment

import (
	"cmp"
	"maps"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// A spare is an instance past its node's count. The steps that are about one are evaluated in a
// copy of the Clout that has it, so that its values follow from its own index.

func sparesOf(plan *data.Map) map[Entity]Spare {
	spares := map[Entity]Spare{}
	for _, item := range data.ListAt(plan, graph.SparesKey) {
		written, _ := item.(*data.Map)
		var spare Spare
		spare.Like, _ = data.IntAt(written, graph.LikeKey)
		for _, item := range data.ListAt(written, graph.TargetsKey) {
			target, _ := item.(*data.Map)
			edge, _ := data.IntAt(target, graph.EdgeKey)
			index, _ := data.IntAt(target, graph.TargetInstanceKey)
			spare.Targets = append(spare.Targets, SpareTarget{edge, index})
		}
		spares[instanceOf(written, graph.NodeKey, graph.InstanceKey)] = spare
	}
	return spares
}

// withSpares returns the topology that knows the instances, which is t unless one is a spare.
func (t *topology) withSpares(instances ...Entity) *topology {
	isSpare := func(e Entity) bool {
		return e.Instance > 0 && e.Instance >= instanceCount(graph.Vertex(t.root, e.Vertex))
	}
	if !slices.ContainsFunc(instances, isSpare) {
		return t
	}
	if t.extended == nil {
		spares := map[Entity]Spare{}
		if t == t.run.current {
			spares = maps.Clone(t.run.spares)
		}
		for _, fact := range t.run.State.Facts.Deployed() {
			if spare := fact.Deployed.Spare; spare != nil && t.run.recorded[fact.Deployed.Clout] == t {
				spares[fact.Of] = *spare
			}
		}
		t.extended = t.run.evaluatingIn(addSpares(t.root, spares))
	}
	return t.extended
}

func addSpares(root *data.Map, spares map[Entity]Spare) *data.Map {
	vertexes := graph.AllVertexes(root).Clone()
	for _, e := range slices.SortedFunc(maps.Keys(spares), func(a, b Entity) int { return cmp.Compare(a.sortKey(), b.sortKey()) }) {
		spare, vertex := spares[e], data.MapAt(vertexes, e.Vertex).Clone()
		node, edges := graph.Properties(vertex).Clone(), slices.Clone(graph.EdgesOut(vertex))
		instances := slices.Clone(data.ListAt(node, graph.InstancesKey))
		for len(instances) <= e.Instance {
			instances = append(instances, data.NewMap("index", int64(len(instances))))
		}
		for position, item := range graph.EdgesOut(vertex) {
			edge, _ := item.(*data.Map)
			if index, _ := data.IntAt(graph.Properties(edge), graph.SourceIndexKey); graph.Kind(edge) != graph.Relationship || index != spare.Like {
				continue
			}
			target := targetOf(edge).Instance
			if at := slices.IndexFunc(spare.Targets, func(target SpareTarget) bool { return target.Edge == position }); at >= 0 {
				target = spare.Targets[at].TargetInstance
			}
			edges = append(edges, between(edge, e.Instance, target))
		}
		node.Set(graph.InstancesKey, instances)
		vertex.Set(graph.PropertiesKey, node)
		vertex.Set(graph.EdgesOutKey, edges)
		vertexes.Set(e.Vertex, vertex)
	}
	return data.With(root, []string{graph.VertexesKey}, vertexes)
}

// between returns an edge as it would be between two other instances of its nodes.
func between(edge *data.Map, source, target int) *data.Map {
	if own, _ := data.IntAt(graph.Properties(edge), graph.SourceIndexKey); own != source {
		edge = data.With(edge, []string{graph.PropertiesKey, graph.SourceIndexKey}, int64(source))
	}
	if targetOf(edge).Instance != target {
		edge = data.With(edge, []string{graph.PropertiesKey, graph.TargetIndexKey}, int64(target))
	}
	return edge
}
