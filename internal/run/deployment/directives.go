package deployment

import (
	"fmt"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
)

// checkDirectives refuses to install a node that was neither selected nor substituted, and may not be
// created. A machine or a provider of hosts needs neither, as the inventory supplies it.
func (r *Run) checkDirectives(step *flow.Step) (hint string, err error) {
	if data.StringAt(step.Data, graph.DelegateKey) != Install && r.State.Run.Workflow != Install {
		return "", nil
	}
	t, name := r.topologyOf(step.Data), data.StringAt(step.Data, graph.NodeKey)
	node := graph.Properties(graph.Vertex(t.root, graph.NodeID(name)))
	supply := graph.NodeSupply(node)
	if supply.Create || node.Has(graph.SelectedKey) || t.isCompute(name) || r.providers[name] || r.isSupplied(step) || r.moduleAction(step) != "" || r.State.Hosts.Makers.Existing[name] {
		return "", nil
	}
	const orCreate = `, or add the directive "create"`
	if supply.Substitute {
		return "give it one with clout exec tosca.substitute" + orCreate, fmt.Errorf("node %q is abstract, and has no implementation", name)
	}
	return "bind it with clout merge or clout exec tosca.select --with NAME=FILE" + orCreate, fmt.Errorf("node %q is to be selected, and is bound to no node", name)
}
