package migrate

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// renumber replaces random IDs with ours. Source order is not recorded, so
// vertexes go by name, which is also how Puccini breaks ties in resolution.
func renumber(root *data.Map) *data.Ordered[string] {
	vertexes := graph.AllVertexes(root)
	ids, taken := data.NewOrdered[string](vertexes.Len()), map[string]bool{}
	give := func(old, id string) {
		if ids.Has(old) {
			return
		}
		// Only a vertex that a script added can clash.
		for taken[id] {
			id += "/" + old + "'"
		}
		ids.Set(old, id)
		taken[id] = true
	}
	nameOf := func(old string) string { return graph.Name(graph.Properties(graph.Vertex(root, old))) }
	byName := func(a, b string) int { return cmp.Compare(nameOf(a), nameOf(b)) }
	ofKind := func(kind string) (found []string) {
		for old := range graph.Vertexes(root, kind) {
			found = append(found, old)
		}
		slices.SortStableFunc(found, byName)
		return found
	}

	for _, old := range ofKind(graph.NodeTemplate) {
		give(old, graph.NodeID(nameOf(old)))
	}
	for _, old := range ofKind(graph.Group) {
		give(old, graph.GroupID(nameOf(old)))
	}
	for _, old := range ofKind(graph.Policy) {
		give(old, graph.PolicyID(nameOf(old)))
	}
	for _, workflow := range ofKind(graph.Workflow) {
		give(workflow, graph.WorkflowID(nameOf(workflow)))
		var steps []string
		for edge := range graph.Edges(graph.Vertex(root, workflow), graph.WorkflowStep) {
			steps = append(steps, graph.TargetID(edge))
		}
		slices.SortStableFunc(steps, byName)
		for _, step := range steps {
			give(step, graph.StepID(nameOf(workflow), nameOf(step)))
			for edge := range graph.Edges(graph.Vertex(root, step), graph.WorkflowActivity) {
				sequence, _ := data.IntAt(graph.Properties(edge), graph.SequenceKey)
				give(graph.TargetID(edge), graph.ActivityID(nameOf(workflow), nameOf(step), sequence))
			}
		}
	}
	for _, old := range ofKind(graph.Substitution) {
		give(old, graph.SubstitutionID)
	}
	for old := range vertexes.All() {
		give(old, old)
	}
	return ids
}
