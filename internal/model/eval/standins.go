package eval

import (
	"fmt"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// meant returns the node that an entity is another name for, or else the entity. A stand-in means
// the node of another part that it is bound to. An instance of a substituted node means the node
// of its own copy of the implementation.
func (e *Evaluator) meant(n entity) entity {
	if n.link != nil || n.vertex.kind != graph.SubstitutedNode {
		return n
	}
	selected := data.MapAt(n.vertex.properties, graph.SelectedKey)
	if bound := e.vertex(graph.NodeID(data.StringAt(selected, graph.NodeKey))); bound != nil {
		n.vertex = bound
		n.index, _ = data.IntAt(selected, "index")
	}
	if n.vertex.kind == graph.SubstitutedNode && n.vertex.hasCount() {
		if own := e.vertex(graph.NodeID(fmt.Sprintf("%s[%d]", n.vertex.name(), n.index))); own != nil {
			n.vertex, n.index = own, 0
		}
	}
	return n
}

// isStandIn reports whether a node stands for one that the Clout lacks. What it does not say of that node is unknown.
func (v *vertex) isStandIn() bool {
	return v.kind == graph.NodeTemplate && v.properties.Has(graph.DirectivesKey) && graph.NodeSupply(v.properties).IsStandIn()
}
