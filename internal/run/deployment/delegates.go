package deployment

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// A delegated node that no module makes exists already. If it is a host, it is looked up in the inventory and reached.

const (
	privateAddress = "private_address"
	publicAddress  = "public_address"
	provision      = "provision"
	release        = "release"
)

func (r *Run) reachesHost(step *flow.Step) bool {
	name := data.StringAt(step.Data, graph.DelegateKey)
	if r.moduleAction(step) != "" {
		return false
	}
	return name == provision || name == checkOperation && r.State.Run.Subject != "" || name == Install && r.topologyOf(step.Data).isCompute(data.StringAt(step.Data, graph.NodeKey))
}

func delegatedHost(step *flow.Step) inventory.Host {
	if data.StringAt(step.Data, graph.DelegateKey) == provision || step.Data.Has(graph.ProviderKey) {
		return hostOf(step.Data)
	}
	instance, _ := data.IntAt(step.Data, graph.InstanceKey)
	return inventory.Host{Name: data.StringAt(step.Data, graph.NodeKey), Instance: instance}
}

func (r *Run) finishDelegate(step *flow.Step, address string) {
	if data.StringAt(step.Data, graph.DelegateKey) == Install {
		node := subjectOf(step.Data)
		r.setAttribute(node, "state", "started")
		r.setAttribute(node, privateAddress, address)
		r.setAttribute(node, publicAddress, address)
	}
}

func (r *Run) skipDelegate(i int) {
	step := r.Plan.Steps[i].Data
	switch name := data.StringAt(step, graph.DelegateKey); name {
	case Install:
		r.setAttribute(subjectOf(step), "state", "started")
		if node := data.StringAt(step, graph.NodeKey); !r.providers[node] && !r.State.Hosts.Makers.Existing[node] {
			r.notice(i, "it is assumed to exist, as it has no operations")
		}
	case Uninstall:
		r.setAttribute(subjectOf(step), "state", "deleted")
	case release:
		r.notice(i, "host %q is no longer used, and can be given back", hostOf(step))
	default:
		r.notice(i, "nothing is done, as a run has no workflow %q to supply", name)
	}
}
