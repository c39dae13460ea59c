package decompile

import (
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// checkDirectives finds what selection and substitution have made that one template cannot hold.
func (p *packer) checkDirectives() (failures diag.Problems) {
	for name := range data.MapAt(graph.Topology(p.root), graph.ImplementationsKey).All() {
		p.warnings.add(diag.CodeLeftOut, diag.Range{}, "the substitution template %q is not in the archive", name)
	}
	refuse := func(node *data.Map, what, script string) {
		failures = append(failures, diag.Problem{
			Code: diag.CodeUnsupported, Range: placeOf(node), Hint: "package the Clout as it was before " + script,
			Message: fmt.Sprintf("node %q %s, which a template cannot say", graph.Name(node), what),
		})
	}
	for _, vertex := range graph.Vertexes(p.root, graph.NodeTemplate) {
		if node := graph.Properties(vertex); node.Has(graph.SelectedKey) {
			refuse(node, "is bound to a node of another Clout", "tosca.select")
		}
	}
	for _, vertex := range graph.Vertexes(p.root, graph.SubstitutedNode) {
		if node := graph.Properties(vertex); node.Has(graph.CountKey) {
			refuse(node, "has a copy of its implementation for each instance", "tosca.substitute")
		}
	}
	return failures
}
