package deployment

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// This file guards what a run stops and deletes.

// Deletion is a deployed instance that a run would delete.
type Deletion struct {
	Of Entity
	// Action is "remove" or "replace" in an update, and Resembles a node that may be the same under a new name.
	Action, Reason, Resembles string
}

// Deletions returns what the remaining steps would delete, spares aside.
func (r *Run) Deletions() (deletions []Deletion) {
	changes, seen := map[Entity]*data.Map{}, map[Entity]bool{}
	for _, item := range data.ListAt(r.Plan.Data, graph.ChangesKey) {
		change, _ := item.(*data.Map)
		changes[subjectOf(change)] = change
	}
	for i, step := range r.Plan.Steps {
		e := subjectOf(step.Data)
		record := r.State.Facts.Instance(e)
		if record == nil || record.Spare != nil || seen[e] || r.State.Record.IsDone(i) {
			continue
		}
		if Stage(data.StringAt(step.Data, graph.StateKey)) == Deleted || data.StringAt(step.Data, graph.DelegateKey) == Uninstall || r.lifecycleName(step.Data) == "delete" {
			seen[e] = true
			change := changes[e]
			deletions = append(deletions, Deletion{e, data.StringAt(change, graph.ActionKey), data.StringAt(change, graph.ReasonKey), data.StringAt(change, graph.ResemblesKey)})
		}
	}
	return append(deletions, r.moduleDeletions(deletions)...)
}

// IsProtected reports whether an instance has the mark, as it is deployed or in the run's Clout.
func (r *Run) IsProtected(e Entity) bool {
	record := r.State.Facts.Instance(e)
	return record != nil && record.Protected || r.current.protects(e)
}

// Affects reports whether deleting an instance does more than to forget it, which is all that a supplied host needs.
func (r *Run) Affects(e Entity) bool {
	return r.State.Facts.Workspace(e) != nil || slices.ContainsFunc(r.Plan.Steps, func(step flow.Step) bool {
		return step.Action == flow.Operation && subjectOf(step.Data) == e
	})
}

// HostsIn returns what an instance is hosted on in a Clout, directly or not.
func (e Entity) HostsIn(root *data.Map) (hosts []Entity) {
	t := topology{root: root}
	for host, isHosted := t.hostOf(e); isHosted && !slices.Contains(hosts, host); host, isHosted = t.hostOf(host) {
		hosts = append(hosts, host)
	}
	return hosts
}

// isExcused reports whether --force lets a run go on as if a step had succeeded.
func (r *Run) isExcused(step *flow.Step) bool {
	if !r.State.Run.Force || step.Action != flow.Operation || !r.goesDown(step.Data) || r.moduleAction(step) != "" {
		return false
	}
	// A delete that fails must not keep resources from being destroyed, its own or those of its machine.
	return r.lifecycleName(step.Data) != "delete" || r.isDestroyed(subjectOf(step.Data)) || r.isDestroyed(entityOf(hostOf(step.Data)))
}

func (r *Run) isDestroyed(e Entity) bool {
	goes, _ := r.Fates()
	return goes[e] && r.State.Facts.Workspace(e) != nil
}

// hold keeps an uninstall, which carries on past a failed step, away from that step's instances and their hosts.
func (r *Run) hold(i int) {
	step := r.Plan.Steps[i].Data
	if r.State.Run.Kind() != Uninstall || !step.Has(graph.NodeKey) {
		return
	}
	ends := []Entity{r.Subject(i)}
	if step.Has(graph.RequirementKey) {
		ends = append(ends, targetOfStep(step))
	}
	for _, e := range ends {
		if record := r.State.Facts.Instance(e); record != nil {
			r.heldHosts[record.Host] = true
		}
		for isHosted := true; isHosted && !r.held[e]; {
			r.held[e] = true
			installation := e.Installation
			if e, isHosted = r.recordedTopology(e).hostOf(e); r.State.Facts.Instance(e) == nil {
				e.Installation = installation
			}
		}
	}
}

// recordedTopology returns the Clout that an instance is deployed with, if the plan needs that, and else the run's.
func (r *Run) recordedTopology(e Entity) *topology {
	t := r.current
	if record := r.State.Facts.Instance(e); record != nil && r.recorded[record.Clout] != nil {
		t = r.recorded[record.Clout]
	}
	return t.withSpares(e)
}

func (r *Run) isHeld(step *flow.Step) bool {
	if data.StringAt(step.Data, graph.DelegateKey) == release {
		return r.heldHosts[hostOf(step.Data)]
	}
	// A relationship can be removed whatever becomes of its ends, and a handler is meant for the failure.
	return len(r.held) > 0 && r.held[subjectOf(step.Data)] && !r.Plan.IsRecovery(step)
}

func targetOfStep(step *data.Map) Entity {
	target := instanceOf(step, graph.TargetKey, graph.TargetInstanceKey)
	target.Installation = data.StringAt(step, graph.TargetInstallationKey)
	return target
}

// HostFor returns where a step's request goes: what is deployed is taken down on the machine that has it.
func (r *Run) HostFor(i int, host inventory.Host) inventory.Host {
	step := r.Plan.Steps[i].Data
	if !data.BoolAt(step, graph.OldKey) || host.Name == "" || r.State.Facts.connectionOf(host) != nil {
		return host
	}
	machine, isMoving := r.formerMachines()[host]
	for _, e := range []Entity{targetOfStep(step), r.Subject(i)} {
		if record := r.State.Facts.Instance(e); isMoving && record != nil && record.Host == host {
			machine = record.Machine
		}
	}
	if isMoving && !machine.Is(r.machineOf(host)) {
		host.Former = machine.String()
	}
	return host
}

// formerMachines returns the machines of the hosts that are now bound to others.
func (r *Run) formerMachines() map[inventory.Host]inventory.Machine {
	if r.former == nil {
		r.former = map[inventory.Host]inventory.Machine{}
		for _, fact := range r.State.Facts.Deployed() {
			record := fact.Deployed
			if bound := r.machineOf(record.Host); record.Machine.IsReachable() && bound.IsReachable() && !record.Machine.Is(bound) {
				r.former[record.Host] = record.Machine
			}
		}
	}
	return r.former
}
