package deployment

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// Conclude notes in the Header that the plan has ended, and what is deployed now.
func (r *Run) Conclude(now time.Time) {
	h := &r.State.Header
	h.Run.Status, h.Run.Ended = Failed, now
	r.State.Facts.followSurvivors()
	if _, succeeded := r.State.Record.Outcomes(r.Plan); !succeeded {
		return
	}
	if h.Run.IsLifecycle() && h.Run.Workflow == Uninstall && len(r.State.Facts.Made()) > 0 {
		return
	}
	h.Run.Status = Succeeded
	switch {
	case !h.Run.IsLifecycle():
	case h.Run.Workflow == Uninstall:
		h.Deployed, h.Installed, h.Unfinished = Version{}, false, ""
		for _, fact := range r.State.Facts.All() {
			if fact.Deployed != nil || fact.Links != nil {
				gone := r.State.Facts.edit(fact.Of)
				gone.Deployed, gone.Links = nil, nil
			}
		}
	default:
		h.Deployed, h.Installed, h.Unfinished = h.Run.Version, true, ""
		r.settle()
	}
}

// Summarize completes the Summary with what the plan says.
func (r *Run) Summarize() {
	run := &r.State.Run
	run.Needs, run.Changes = slices.Sorted(maps.Keys(r.recorded)), nil
	for _, item := range data.ListAt(r.Plan.Data, graph.ChangesKey) {
		change, _ := item.(*data.Map)
		run.Changes = append(run.Changes, Change{nameOf(change), data.StringAt(change, graph.ActionKey), data.StringAt(change, graph.ReasonKey)})
	}
	arguments := &data.Map{}
	for _, name := range slices.Sorted(maps.Keys(run.Arguments)) {
		arguments.Set(name, r.Masker.Named(name, r.Masker.Result(run.Arguments[name], false)))
	}
	run.Shown = Map{data.NewMap(graph.InputsKey, r.ShownInputs(run.Given.Keys()), graph.ArgumentsKey, arguments)}
}

// Outcomes returns the outcome of each participant of a plan that has ended.
func (r *Run) Outcomes() *data.Map {
	outcomes, _ := r.State.Record.Outcomes(r.Plan)
	named := &data.Map{}
	for i, scope := range r.Plan.Scopes {
		if scope.Participant != "" {
			named.Set(scope.Participant, string(outcomes[i]))
		}
	}
	return named
}

// Outputs returns the topology's outputs, unless it is uninstalled, and the
// plan's. They are not masked. One that has no value is null, with a warning.
func (r *Run) Outputs() (outputs *data.Map, warnings diag.Problems) {
	outputs = &data.Map{}
	add := func(written, inputs *data.Map) {
		site := r.current.focus(nil, inputs)
		for name, value := range written.All() {
			plain, err := valueOf(r.current.evaluator.Evaluate(value, site))
			if err != nil {
				plain = nil
				warnings = append(warnings, diag.Problem{Severity: diag.Warning, Code: diag.CodeMissingValue, Message: r.Masker.Text(fmt.Sprintf("output %q: %v", name, err))})
			}
			outputs.Set(name, Simplified(plain))
		}
	}
	if r.State.Run.Workflow != Uninstall {
		r.current.hidesGone = true
		add(graph.Outputs(graph.Topology(r.current.root)), nil)
		r.current.hidesGone = false
	}
	// With no step there is nothing to evaluate, and so no error.
	inputs, _ := r.visibleInputs(nil)
	add(graph.Outputs(r.Plan.Data), inputs)
	return outputs, warnings
}

// Blocked returns the steps that are pending in a plan that has ended.
func (r *Run) Blocked() (ids []string) {
	for i := range r.Plan.Steps {
		if r.State.Record.Status(i) == flow.Pending {
			ids = append(ids, r.Plan.Steps[i].ID)
		}
	}
	return ids
}

// Strays returns the deployed instances that the plan of an install would leave behind.
func (r *Run) Strays() (strays []Entity) {
	planned, hosts := map[Entity]bool{}, map[Entity][]inventory.Host{}
	for i := range r.Plan.Steps {
		step, e := &r.Plan.Steps[i], r.Subject(i)
		if planned[e] = true; r.executes(step) {
			hosts[e] = append(hosts[e], r.executingHost(step))
		}
		if r.moduleAction(step) != "" {
			hosts[e] = append(hosts[e], e.Host())
		}
	}
	for _, fact := range r.State.Facts.Deployed() {
		e, host := fact.Of, fact.Deployed.Host
		isGone := r.IsBeyondCount(e) || e.Installation != "" && !planned[e]
		if isGone || host.Name != "" && len(hosts[e]) > 0 && !slices.Contains(hosts[e], host) {
			strays = append(strays, e)
		}
	}
	return strays
}
