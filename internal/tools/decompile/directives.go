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
	for _, vertex := range graph.Vertexes(p.root, graph.NodeTemplate) {
		if node := graph.Properties(vertex); node.Has(graph.SelectedKey) {
			failures = append(failures, diag.Problem{
				Code: diag.CodeUnsupported, Range: graph.Location(node), Hint: "package the Clout as it was before tosca.select",
				Message: fmt.Sprintf("node %q is bound to a node of another Clout, which a template cannot express", graph.Name(node)),
			})
		}
	}
	for _, vertex := range graph.Vertexes(p.root, graph.SubstitutedNode) {
		switch node := graph.Properties(vertex); {
		case !node.Has(graph.CountKey):
		case !graph.HasStage(p.root, graph.Resolve):
			failure := refusal(graph.Location(node), "node %q has no copies of its implementation yet, as the Clout is not resolved", graph.Name(node))
			failure.Hint = "give its inputs to clout exec tosca.resolve"
			failures = append(failures, failure)
		case readsInput(node.Get(graph.CountKey)):
			p.warnings.add(diag.CodeInexactPackage, graph.Location(node), "node %q keeps its present number of copies under all inputs", graph.Name(node))
		}
	}
	return failures
}
