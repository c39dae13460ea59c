package deployment

import (
	"maps"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
)

// suppliedFor returns the node and its attributes, if the inventory stands in for a
// step: a delegate, or an operation that only OpenTOSCA's container can run.
func (r *Run) suppliedFor(step *flow.Step) (node Entity, attributes map[string]string, ok bool) {
	if len(r.options.Supplied) == 0 || step.Action != flow.Delegate && step.Action != flow.Operation {
		return node, nil, false
	}
	o := r.topologyOf(step.Data).operationOf(step.Data)
	nodeKey, instanceKey := o.ownNode()
	attributes, ok = r.options.Supplied[data.StringAt(step.Data, nodeKey)]
	return instanceOf(step.Data, nodeKey, instanceKey), attributes, ok && (step.Action == flow.Delegate || o.artifactType() == graph.OpenTOSCAService)
}

func (r *Run) isSupplied(step *flow.Step) bool {
	_, _, ok := r.suppliedFor(step)
	return ok
}

func (r *Run) supply(i int) {
	step := &r.Plan.Steps[i]
	node, attributes, _ := r.suppliedFor(step)
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		r.setAttribute(node, name, attributes[name])
	}
	if state, ok := map[string]string{Install: "started", Uninstall: "deleted"}[data.StringAt(step.Data, graph.DelegateKey)]; ok {
		r.setAttribute(node, "state", state)
	}
	r.notice(i, "nothing is done, as the inventory supplies its node")
}
