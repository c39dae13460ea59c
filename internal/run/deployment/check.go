package deployment

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// This file is what comes before a run starts.

func (r *Run) executes(step *flow.Step) bool {
	_, delivers := r.deliveries[step]
	return r.moduleAction(step) != "" || (delivers || step.Action.IsWork() && (step.Action != flow.Delegate || r.reachesHost(step))) && !r.isSupplied(step) && !r.onlyStores(step)
}

// Check reports what would keep the remaining steps from running on any host,
// and returns their requests without inputs, to be checked against the hosts.
func (r *Run) Check() (outlines []Work, problems diag.Problems) {
	said := map[string]bool{}
	report := func(step int, code, hint string, err error) {
		if !said[err.Error()] {
			said[err.Error()] = true
			message := fmt.Sprintf("step %q cannot run: %v", r.Plan.Steps[step].ID, err)
			problems = append(problems, diag.Problem{Code: code, Message: message, Range: r.Location(step), Hint: hint})
		}
	}
	for i := range r.Plan.Steps {
		step := &r.Plan.Steps[i]
		if r.State.Record.IsDone(i) || r.State.Record.Status(i).HasEnded() {
			continue
		}
		if err := checkExpressions(step.Data); err != nil {
			report(i, diag.CodeCannotRun, "", err)
		}
		if hint, err := r.checkDirectives(step); err != nil {
			report(i, diag.CodeCannotRun, hint, err)
		}
		if !r.executes(step) {
			continue
		}
		outline, err := r.outline(step)
		if err != nil {
			report(i, diag.CodeCannotRun, "", err)
		}
		if step.Action == flow.Operation {
			artifacts, unbound, err := r.foresee(step)
			if err != nil {
				report(i, diag.CodeCannotRun, "", err)
			}
			outline.Files = append(outline.Files, artifacts...)
			for _, unknown := range unbound {
				if name := unknown.Name; unknown.Sealed != "" {
					report(i, diag.CodeUnboundInput, secret.KeyHint(name), fmt.Errorf("the input %q cannot be read: %w", name, secret.ErrNoKey))
				} else {
					report(i, diag.CodeUnboundInput, "give it with -i "+name+"=VALUE, or in a file with -n", fmt.Errorf("the required input %q has no value", name))
				}
			}
		}
		if r.willBeBound(outline.Host) {
			// It only tells the checks that the host has one.
			outline.Connection = cmp.Or(r.State.Facts.connectionOf(outline.Host), &inventory.Connection{Local: true})
		}
		outlines = append(outlines, Work{Step: i, Request: outline})
	}
	return outlines, append(problems, r.checkPretence()...)
}

// foresee evaluates an operation's inputs early, for the artifacts and the
// topology's inputs that they need. Any other fault may be gone by its turn.
func (r *Run) foresee(step *flow.Step) (artifacts []executor.File, unbound []*eval.Unknown, err error) {
	visible, unknowable := r.visibleInputs(step)
	if unknowable != nil {
		return nil, nil, err
	}
	t := r.topologyOf(step.Data)
	o, site := t.operationOf(step.Data), t.focus(step.Data, visible)
	for _, written := range o.inputs(step.Data).All() {
		unknown := t.evaluator.Evaluate(written, site).Unknown
		if unknown != nil && unknown.Reason == eval.NeedsInput && !r.scopeGives(step, unknown.Name) {
			unbound = append(unbound, unknown)
		}
	}
	return t.artifacts, unbound, t.undeliverable
}

func (r *Run) scopeGives(step *flow.Step, input string) bool {
	for scope := step.Scope; scope > 0; scope = r.Plan.Scopes[scope].Parent {
		if graph.Inputs(r.Plan.Scopes[scope].Data).Has(input) {
			return true
		}
	}
	return false
}

func checkExpressions(step *data.Map) error {
	holders := slices.Concat(data.ListAt(step, graph.FilterKey), data.ListAt(step, graph.CopyKey))
	for source := range data.MapAt(step, graph.WhenKey).All() {
		holders = append(holders, data.ListAt(data.MapAt(step, graph.WhenKey), source)...)
	}
	for _, item := range holders {
		if holder, _ := item.(*data.Map); holder.Has(graph.ExpressionKey) {
			if _, _, err := readExpression(holder); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckPreconditions reports the first of the plan's that does not hold.
func (r *Run) CheckPreconditions() diag.Problems {
	broken, err := r.firstBroken(nil, data.ListAt(r.Plan.Data, graph.PreconditionsKey))
	if broken == nil && err == nil {
		return nil
	}
	problem := diag.Problem{Code: diag.CodePrecondition, Message: "does not hold", Range: graph.Location(broken)}
	if err != nil {
		problem.Message = "cannot be tested: " + r.Masker.Text(err.Error())
	}
	if broken.Has(graph.NodeKey) {
		problem.Message = fmt.Sprintf("on node %q, which is %s, %s", data.StringAt(broken, graph.NodeKey), r.State.Facts.State(subjectOf(broken).Node()), problem.Message)
	}
	problem.Message = fmt.Sprintf("workflow %q does not start: its precondition %s", r.State.Run.Workflow, problem.Message)
	return diag.Problems{problem}
}

// FirstChanged returns a step that has been executed in this run, and that
// another run on the same facts lacks or would execute differently.
func (r *Run) FirstChanged(other *Run) (id string, found bool) {
	signature := func(run *Run, step int) string {
		defer func(before Options, notices []Notice) { run.options, run.notices = before, notices }(run.options, run.notices)
		run.options.Dry = true
		request, err := run.request(step)
		request.Timeout = 0
		text, unwritable := json.Marshal(request)
		return fmt.Sprint(string(text), errors.Join(err, unwritable))
	}
	for i := range r.Plan.Steps {
		step := &r.Plan.Steps[i]
		if !r.State.Record.IsDone(i) || r.State.Record.Marks[i]&flow.FilteredOut != 0 || !r.executes(step) {
			continue
		}
		if same, ok := other.Plan.Find(step.ID); !ok || other.Plan.Steps[same].Action != step.Action || signature(r, i) != signature(other, same) {
			return step.ID, true
		}
	}
	return "", false
}
