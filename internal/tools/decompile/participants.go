package decompile

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// This file keeps what a choreography means when it becomes one workflow, which has no participants.

// isolateFailures sends each failure to a step that does nothing, and returns that step's name, or "". Then, as in
// the choreography, all goes on that does not wait for the failed step. Its own participant may get further, as
// it would if that step had been slower to fail.
func (i *imperative) isolateFailures(chains []*chain, p *plannedWorkflow) (handler string) {
	// A written uninstall carries on by its name.
	carriesOn := p.name == "uninstall" || strings.HasSuffix(p.name, "/uninstall")
	for _, c := range chains {
		at := slices.IndexFunc(c.steps, func(step *data.Map) bool { return step.Has(graph.OperationKey) || step.Has(graph.DelegateKey) })
		switch {
		case at < 0 || c.onFailure != nil:
		case !data.BoolAt(p.plan, graph.CarryOnKey) && !i.carriesOnAfter(c.steps[at]):
			if i.isolates {
				handler = "note a failure"
				c.onFailure = []any{handler}
			}
		case !carriesOn:
			i.warnings.add(diag.CodeInexactPackage, i.at, "in the archive %s stops at a failure, as only an uninstall can carry on", i.owner)
		}
	}
	return handler
}

func (i *imperative) carriesOnAfter(step *data.Map) bool {
	scope := i.scopes[data.StringAt(step, graph.ScopeKey)]
	for depth := 0; scope != nil && !data.BoolAt(scope, graph.CarryOnKey) && depth < len(i.scopes); depth++ {
		scope = i.scopes[data.StringAt(scope, graph.ParentKey)]
	}
	return data.BoolAt(scope, graph.CarryOnKey)
}

// sendsWhatMayChange reports whether an operation can change an attribute after a message has read it:
// one of the sender's that need not have ended, or a relationship's that stores an output.
func (i *imperative) sendsWhatMayChange(plan *data.Map) bool {
	byID, operations, storesOutputs := map[string]*data.Map{}, map[string]int{}, false
	for _, step := range stepsOf(plan) {
		if byID[graph.ID(step)] = step; !step.Has(graph.OperationKey) {
			continue
		}
		operations[data.StringAt(step, graph.ScopeKey)]++
		if call := data.MapAt(i.activityOf(step), graph.CallOperationKey); step.Has(graph.RequirementKey) {
			own := data.MapAt(i.subject(step), graph.InterfacesKey, data.StringAt(call, graph.InterfaceKey), graph.OperationsKey, data.StringAt(call, graph.OperationKey))
			storesOutputs = storesOutputs || own.Has(graph.OutputsKey)
		}
	}
	return slices.ContainsFunc(stepsOf(plan), func(step *data.Map) bool {
		return calls(step.Get(graph.CopyKey), "get_attribute", "get_operation_output") && (storesOutputs || operationsBefore(step, byID) < operations[data.StringAt(step, graph.ScopeKey)])
	})
}

// operationsBefore counts those of a step's own scope that it follows.
func operationsBefore(step *data.Map, byID map[string]*data.Map) (count int) {
	seen := map[*data.Map]bool{}
	for agenda := []*data.Map{step}; len(agenda) > 0; agenda = agenda[1:] {
		for _, id := range data.ListAt(agenda[0], graph.AfterKey) {
			if earlier := byID[asString(id)]; !seen[earlier] && earlier.Get(graph.ScopeKey) == step.Get(graph.ScopeKey) {
				seen[earlier], agenda = true, append(agenda, earlier)
				if earlier.Has(graph.OperationKey) {
					count++
				}
			}
		}
	}
	return count
}
