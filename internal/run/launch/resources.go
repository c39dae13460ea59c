package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/tofu"
)

// This file lets OpenTofu judge an update's changes, and turns its plans into orders for the planner.

// Inspector runs previews where a deployment's workspaces are. Its error is not about any one of them.
type Inspector func(ctx context.Context, files *executor.Files, requests []executor.Request) ([]executor.Result, error)

// judgeResources previews each module under the new Clout, and reports whether there is no error.
func (l *launcher) judgeResources() bool {
	made := l.state.Facts.Made()
	hasModules := len(made)+len(l.state.Hosts.Makers.All()) > 0 || l.Dry && deployment.HasModules(l.Root)
	if !hasModules || l.Inspect == nil {
		return true
	}
	run := l.draftUpdate()
	if run == nil || !l.orderNewlyMade(run) {
		return false
	}
	goes, comes := run.Fates()
	var asked []deployment.Entity
	var removals []deployment.Question
	for _, fact := range made {
		if w := fact.Module; !goes[fact.Of] {
			asked = append(asked, fact.Of)
		} else if l.Dry {
			m := &executor.ModuleRequest{Request: tofu.Request{Action: tofu.PreviewDestroy, ID: w.ID, HasState: w.HasState}}
			removals = append(removals, deployment.Question{Of: fact.Of, Request: executor.Request{Kind: executor.Module, Module: m}})
		}
	}
	staying := len(asked)
	if l.Dry {
		asked = append(asked, comes...)
	}
	questions, asking, err := run.Questions(l.ctx, asked)
	if err != nil {
		return l.damaged(err)
	}
	questions = append(questions, removals...)
	results, ok := l.inspect(asking, questions)
	for i, q := range questions {
		result := results[i]
		if q.Err != nil {
			result.Failure = q.Err.Error()
		}
		switch {
		case !ok:
		case result.Failure != "":
			l.reportUnplanned(asking, q.Of, result, i >= staying)
		case i < staying:
			l.judge(run, q, result.Module)
		}
		if ok && result.Failure == "" && result.Module != nil {
			l.listResources(asking, q, result.Module.Changes)
		}
	}
	return l.report()
}

// draftUpdate returns the run that the update would be if OpenTofu had nothing to say.
func (l *launcher) draftUpdate() *deployment.Run {
	known := len(l.problems)
	plan := l.planFromRecord(deployment.Update)
	if plan == nil {
		return nil
	}
	// The plan that counts will have the same warnings.
	l.problems = l.problems[:known]
	state := *l.state
	state.Record, state.Run = nil, deployment.Summary{Workflow: deployment.Update, Version: l.version}
	return l.newRun(withPlan(l.Root, deployment.Update, plan), &state)
}

// orderNewlyMade deals with the deployed instances that the inventory now has a module for.
func (l *launcher) orderNewlyMade(run *deployment.Run) bool {
	for _, fact := range l.state.Facts.Deployed() {
		switch e := fact.Of; {
		case l.state.Facts.Workspace(e) != nil || !run.HasMaker(e) || l.orders[e].Action != "":
		case fact.Deployed.Host == e.Host():
			l.refuse(fmt.Sprintf("list it under \"computes\" to keep it, or add --replace '%s' to move what is on it to a new machine", run.NameOf(e)),
				"host %q is deployed on a machine that no module has made, and the inventory now names one for it", run.NameOf(e))
		default:
			l.orders[e] = Order{Action: Adjust, Reason: "the inventory now names a module for it"}
		}
	}
	return l.report()
}

// inspect returns a result for each question, which is empty if that has no request.
func (l *launcher) inspect(asking *deployment.Run, questions []deployment.Question) ([]executor.Result, bool) {
	var requests []executor.Request
	var outlines []deployment.Work
	for i, q := range questions {
		if m := q.Request.Module; m != nil {
			m.KeepsPlan, requests = !l.Dry, append(requests, q.Request)
			if len(q.Request.Files) > 0 {
				outlines = append(outlines, deployment.Work{Step: i, Request: q.Request})
			}
		}
	}
	results := make([]executor.Result, len(questions))
	if l.gatherFiles(asking, outlines); len(requests) == 0 || !l.report() {
		return results, l.report()
	}
	answers, err := l.Inspect(l.ctx, &asking.Files, requests)
	if problems, isKnown := errors.AsType[diag.Problems](err); isKnown {
		return results, l.report(problems...)
	} else if err != nil {
		return results, l.report(diag.Problem{Code: diag.CodeCannotRun, Message: err.Error()})
	}
	for i, q := range questions {
		if q.Request.Module != nil {
			results[i], answers = answers[0], answers[1:]
		}
	}
	return results, true
}

// reportUnplanned only warns about a module that comes or goes, as its plan decides nothing.
func (l *launcher) reportUnplanned(run *deployment.Run, e deployment.Entity, result executor.Result, isOnlyShown bool) {
	problem := diag.Problem{Code: diag.CodeCannotRun, Message: run.Masker.Text(fmt.Sprintf("OpenTofu cannot plan the changes to %q: %s", run.NameOf(e), result.Failure))}
	problem.Notes = progress.LogNotes(run.Masker.Text(result.Log))
	if isOnlyShown || l.orders[e].Action == Keep {
		problem.Severity = diag.Warning
	} else {
		problem.Hint = fmt.Sprintf("fix the module or its variables, or add --keep '%s' to leave its resources as they are", run.NameOf(e))
	}
	if w := l.state.Facts.Workspace(e); w != nil && !isOnlyShown {
		l.shown[w.ID] = deployment.Shown{IsKept: true}
	}
	l.report(problem)
}

func (l *launcher) listResources(run *deployment.Run, q deployment.Question, changes []tofu.Change) {
	e := q.Of
	if w := l.state.Facts.Workspace(e); w != nil && l.shown[w.ID].IsKept {
		return
	}
	for _, change := range changes {
		entry := data.NewMap(graph.OfKey, run.NameOf(e), graph.AddressKey, run.Masker.Text(change.Address), graph.ActionKey, change.Action)
		var attributes []any
		for _, attribute := range change.Attributes {
			shown := data.NewMap(graph.NameKey, attribute.Name)
			for i, value := range attribute.Values {
				if q.HasSecret {
					break
				}
				if number, ok := value.(float64); ok && number == float64(int64(number)) {
					value = int64(number)
				}
				shown.Set([]string{graph.OldKey, graph.NewKey}[i], run.Masker.Data(run.Masker.Named(attribute.Name, value)))
			}
			attributes = append(attributes, shown)
		}
		data.Put(entry, graph.AttributesKey, attributes)
		l.launch.resources = append(l.launch.resources, entry)
	}
}

// judge gives the orders that follow from the plan of a workspace that stays. With no verdict, its variables are not known yet.
func (l *launcher) judge(run *deployment.Run, q deployment.Question, verdict *executor.ModuleResult) {
	e, w := q.Of, l.state.Facts.Workspace(q.Of)
	order := l.orders[e]
	if e.Host().Provider != "" && slices.Contains(l.Keep, e.Host().String()) {
		order.Action = Keep
	}
	if verdict == nil {
		l.orders[e] = Order{Action: cmp.Or(order.Action, Adjust), Reason: "OpenTofu plans its changes once its variables are known"}
		return
	}
	shown := deployment.Shown{Plan: verdict.Plan, Outputs: verdict.ChangedOutputs, Reason: "OpenTofu would " + tofu.Summary(verdict.Changes)}
	for _, change := range verdict.Changes {
		// What has never been whole holds nothing to lose.
		if change.Deletes() && (w.IsWhole || !change.IsTainted) {
			shown.Deletes = append(shown.Deletes, change.Address)
		}
	}
	order.IsJudged = true
	for _, output := range slices.Concat(verdict.ChangedOutputs, w.Unread) {
		if order.Changes = append(order.Changes, q.Names(output)...); output == "address" || output == "ssh" {
			order.Changes = append(order.Changes, addresses...)
		}
	}
	var guests []deployment.Entity
	if q.Request.Module.IsHost && w.IsWhole {
		guests = run.Guests(e)
	}
	switch isNewMachine := len(guests) > 0 && (verdict.ReplacesMachine || verdict.LacksMachine); {
	case order.Action == Keep && (len(shown.Deletes) > 0 || isNewMachine):
		shown.IsKept, order.Changes = true, nil
		l.launch.Notices = append(l.launch.Notices, fmt.Sprintf("%q is kept as it is, though %s", run.NameOf(e), shown.Reason))
	case isNewMachine && verdict.LacksMachine:
		shown.Renews, order.Action, order.Reason = true, Adjust, "its machine is gone, and "+shown.Reason
		l.loseGuests(run, e, guests)
	case isNewMachine:
		shown.Renews, order.Action, order.Reason, order.Changes = true, Replace, shown.Reason, nil
		l.replaceGuests(e, guests)
	case len(verdict.Changes) > 0:
		order.Action, order.Reason = Adjust, shown.Reason
	case !verdict.IsAsApplied || len(order.Changes) > 0 || !w.IsWhole:
		order.Action, order.Reason = Adjust, "its module, its variables or its outputs change, and no resource"
	}
	for _, guest := range guests {
		if own := l.orders[guest]; slices.Contains(order.Changes, addresses[0]) {
			own.Changes = append(own.Changes, addresses[0])
			l.orders[guest] = own
		}
	}
	l.orders[e], l.shown[w.ID] = order, shown
}

// addresses are the attributes that follow a machine's address. The first is of the endpoints on it.
var addresses = []string{"ip_address", "private_address", "public_address"}

// replaceGuests orders what the planner cannot see: an allocated host is no unit of its own.
func (l *launcher) replaceGuests(machine deployment.Entity, guests []deployment.Entity) {
	for _, guest := range guests {
		if machine.Host().Provider != "" {
			l.orders[guest] = Order{Action: Replace, Reason: fmt.Sprintf("its host %s is replaced", machine.Host())}
		}
	}
}

// loseGuests forgets what was on a machine that is gone, as nothing can be stopped or deleted there.
func (l *launcher) loseGuests(run *deployment.Run, machine deployment.Entity, guests []deployment.Entity) {
	var names []string
	for _, guest := range guests {
		l.state.Facts.Lose(guest)
		names = append(names, run.NameOf(guest))
	}
	l.launch.Notices = append(l.launch.Notices, fmt.Sprintf("the machine of %q is gone, so these are installed again: %s", run.NameOf(machine), progress.Some(names)))
}

// recordedHost is an allocated host that a module has made.
type recordedHost struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Order    Order  `json:"order,omitzero"`
}

func (l *launcher) recordedHosts() (hosts []recordedHost) {
	for _, fact := range l.state.Facts.Made() {
		if host := fact.Of.Host(); host.Provider != "" {
			hosts = append(hosts, recordedHost{fact.Of.Vertex, host.Name, host.Provider, l.orders[fact.Of]})
		}
	}
	return hosts
}

// withResources returns a diff or a plan with the changes to resources.
func (l *Launch) withResources(shown *data.Map) *data.Map {
	if shown == nil || len(l.resources) == 0 {
		return shown
	}
	return data.With(shown, []string{graph.ResourcesKey}, l.resources)
}
