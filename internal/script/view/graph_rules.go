package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// kindsWith returns the kinds of vertex whose IDs start as this one does, or nil for a user's own.
func kindsWith(id string) []string {
	switch prefix, _, _ := strings.Cut(id, ":"); prefix {
	case "node":
		return []string{"NodeTemplate", "SubstitutedNode"}
	case "relationship":
		return []string{"RelationshipTemplate"}
	case "step":
		return []string{"WorkflowStep"}
	case "activity":
		return []string{"WorkflowActivity"}
	case "group", "policy", "workflow", "plan", "host", "process", "substitution":
		return []string{strings.ToUpper(prefix[:1]) + prefix[1:]}
	}
	return nil
}

// fitsID tests the metadata.puccini.kind of a vertex.
func fitsID(c *checker, datum any) string {
	id, _ := c.path[len(c.path)-4].(string)
	kind, _ := datum.(string)
	if kinds := kindsWith(id); kinds != nil && !slices.Contains(kinds, kind) {
		return "must be " + strings.Join(kinds, " or ")
	}
	return ""
}

// fitsEdge tests an edge's targetID.
func fitsEdge(c *checker, datum any) string {
	kind, prefix := graph.Kind(c.holder("targetID")), ""
	switch kind {
	case "Relationship", "NodeTemplateTarget":
		prefix = "node:"
	case "GroupTarget":
		prefix = "group:"
	case "Installation":
		prefix = "host:"
	case "WorkflowStep", "OnSuccess", "OnFailure":
		prefix = "step:"
	case "WorkflowActivity":
		prefix = "activity:"
	}
	if id, _ := datum.(string); !strings.HasPrefix(id, prefix) || graph.Vertex(c.clout, id) == nil {
		return fmt.Sprintf("must be the ID of a vertex that an edge of the kind %q can lead to", kind)
	}
	return ""
}

// missingEnd tells which end of a Relationship edge is no instance.
func (c *checker) missingEnd(edge *data.Map) string {
	if graph.Kind(edge) != "Relationship" {
		return ""
	}
	ends := []*data.Map{c.holder("edgesOut"), graph.Vertex(c.clout, data.StringAt(edge, "targetID"))}
	if graph.Kind(ends[0]) == "NodeTemplate" && graph.Kind(ends[1]) == "SubstitutedNode" {
		return "leads to a SubstitutedNode, and not to a node of its implementation"
	}
	for i, key := range []string{"sourceIndex", "targetIndex"} {
		node := graph.Properties(ends[i])
		index, hasIndex := data.IntAt(graph.Properties(edge), key)
		if hasIndex && index >= len(data.ListAt(node, "instances")) || hasIndex != node.Has("count") {
			return fmt.Sprintf(`does not fit the "count" and "instances" of node %q with its %q`, data.StringAt(node, "name"), key)
		}
	}
	return ""
}

// isPointedAt tests the target of a RequirementPointer. Until a node is substituted, it may be only in the target's type.
func isPointedAt(c *checker, requirement string) bool {
	node := graph.Properties(graph.Vertex(c.clout, graph.TargetID(c.holder("targetID"))))
	return graph.Kind(c.holder("edgesOut")) != "SubstitutedNode" || slices.ContainsFunc(data.ListAt(node, "requirements"), func(item any) bool {
		entries, _ := item.(*data.Map)
		return data.StringAt(entries, "name") == requirement
	})
}

// partShape is the record of a part, which must say so if it implements a node.
func partShape() *Shape {
	part := record(maps("metadata"), textLists("inputs", "outputs"), checkedTexts("description", "implementation"))
	part.rule = func(c *checker, datum any) string {
		entries, ok := datum.(*data.Map)
		if !ok {
			return mustBe(datum, mapKind.String())
		}
		c.checkMap(entries, part)
		name, _ := c.path[len(c.path)-1].(string)
		if graph.Kind(graph.Vertex(c.clout, graph.NodeID(name))) == "SubstitutedNode" && entries.Get("implementation") == nil {
			return `implements a node, but has no "implementation"`
		}
		return ""
	}
	return part
}

// isOwnPosition tests the index of an instance.
func isOwnPosition(c *checker, datum any) string {
	if position, _ := c.path[len(c.path)-2].(int); datum != int64(position) {
		return fmt.Sprintf("must be %d", position)
	}
	return ""
}
