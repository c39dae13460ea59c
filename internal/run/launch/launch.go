// Package launch turns a command into a run that is ready to start: it binds
// inputs, allocates and plans, decides from a deployment's state whether the
// run is new or resumed, and checks it. It stores and executes nothing, so it
// serves every engine.
package launch

import (
	"context"
	"fmt"
	"io"
	"maps"
	"strings"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/script/host"
)

// Command is what the user asks for.
type Command struct {
	Workflow string
	// Root is the Clout as it was read, and Folder is where its large files lie.
	Root   *data.Map
	Folder string
	// Script has the inputs, the arguments and the documents for the planner.
	Script    host.Options
	Inventory *inventory.Inventory
	// Tasks is the script that does tasks, if it has a name.
	Tasks host.Document
	// Restart abandons the latest run, or repeats it.
	Restart bool
	Dry     bool
	// Offline takes remote files from the cache alone.
	Offline bool
	// Elsewhere says that other machines execute, so CheckHosts is left to the caller.
	Elsewhere bool
}

// Mode says how a run relates to the one before.
type Mode int

// A Finished run has nothing left to do, and its state must not be stored.
const (
	Fresh Mode = iota
	Resumed
	Finished
)

// Launch is a run that is ready to start.
type Launch struct {
	Run  *deployment.Run
	Mode Mode
	// Clout is the encoding of the one that Run.State.Run.Clout names, if that is new.
	Clout []byte
	// Interrupted has the IDs of the steps that were in flight when the run stopped.
	Interrupted []string
	// Outlines are the requests of the steps that remain, without their inputs.
	Outlines []deployment.Work
}

// Clouts returns the encoded Clout of a digest in a deployment's state.
type Clouts func(digest string) []byte

type launcher struct {
	Command
	ctx      context.Context
	state    *deployment.State
	clouts   Clouts
	launch   Launch
	problems diag.Problems
	// rebound says that the Clout's inputs have changed since it was resolved.
	rebound bool
}

// WorkflowNamed returns the workflow that a name or its alias stands for.
func WorkflowNamed(name string) string {
	return strings.TrimPrefix(graph.PlanID(name), graph.PlanID(""))
}

// Prepare changes the state to that of the run's start. If there are errors
// the Launch is nil, and the state must be dropped.
func Prepare(ctx context.Context, command Command, state *deployment.State, clouts Clouts, now time.Time) (*Launch, diag.Problems) {
	command.Workflow = WorkflowNamed(command.Workflow)
	l := &launcher{Command: command, ctx: ctx, state: state, clouts: clouts}
	if !l.prepare(now) || l.launch.Mode != Finished && !l.check() {
		return nil, l.problems
	}
	return &l.launch, l.problems
}

// report reports whether there is no error so far.
func (l *launcher) report(problems ...diag.Problem) bool {
	l.problems = append(l.problems, problems...)
	return !l.problems.HasErrors()
}

func (l *launcher) refuse(hint, format string, arguments ...any) bool {
	return l.report(diag.Problem{Code: diag.CodeStateConflict, Message: fmt.Sprintf(format, arguments...), Hint: hint})
}

func (l *launcher) prepare(now time.Time) bool {
	last := l.state.Run
	if !l.bindInputs() {
		return false
	}
	source, ok := l.encode(io.Discard)
	if !ok {
		return false
	}
	continues := !l.Restart && last.Workflow == l.Workflow
	switch {
	case continues && last.Source == source && maps.Equal(last.Arguments, l.Script.Arguments):
		return l.resume()
	case !l.Restart && !l.mayFollow(source), !l.plan(source):
		return false
	}
	before := *l.state
	next := deployment.Summary{Workflow: l.Workflow, Arguments: l.Script.Arguments, Status: deployment.Running, Started: now}
	next.Source = source
	if next.Inputs.Map, ok = l.bindArguments(); !ok {
		return false
	}
	if next.Clout, ok = l.keep(); !ok {
		return false
	}
	l.state.Run, l.state.Record = next, nil
	switch {
	case continues && last.Status != deployment.Succeeded:
		ok = l.resumeChanged(&before)
	case l.Workflow == deployment.Install && l.state.Installed && !l.Restart:
		l.launch.Mode = Finished
		return l.open()
	default:
		ok = l.start(last)
	}
	if l.Workflow == deployment.Install {
		l.state.Deployed, l.state.Installed = next.Version, false
	}
	return ok
}

// mayFollow refuses a run that would lose track of what is deployed.
func (l *launcher) mayFollow(source string) bool {
	last, deployed := l.state.Run, l.state.Deployed
	isUnfinished := last.Workflow != "" && last.Status != deployment.Succeeded
	isLifecycle := last.Workflow == deployment.Install || last.Workflow == deployment.Update || last.Workflow == deployment.Uninstall
	switch {
	case l.Workflow == deployment.Uninstall, isUnfinished && last.Workflow == l.Workflow:
	case isUnfinished && (isLifecycle || last.Status != deployment.Failed):
		return l.refuse(fmt.Sprintf("run %s again to resume it, or add --restart to abandon it", last.Workflow),
			"the run of workflow %q has not finished", last.Workflow)
	case l.Workflow == deployment.Install && l.state.Installed && deployed.Source != source:
		return l.refuse("run update to get from it to this one, or add --restart to install over it",
			"another Clout is installed, or this one under other inputs")
	case l.Workflow == deployment.Install && !l.state.Installed && deployed.Clout != "":
		return l.refuse("run uninstall first, or add --restart to install over it", "an earlier install was abandoned halfway")
	}
	return true
}

func (l *launcher) open() bool {
	l.launch.Run = l.newRun(l.Root, l.state)
	return l.launch.Run != nil
}

func (l *launcher) start(last deployment.Summary) bool {
	wasUninstalled := last.Workflow == deployment.Uninstall
	if wasUninstalled && l.Workflow == deployment.Install && l.state.Deployed.Clout == "" {
		l.state.Facts = deployment.Facts{}
	}
	l.state.Facts.DropVariables()
	if !l.open() {
		return false
	}
	// With no record of an install, nothing is known to be absent.
	if l.Workflow == deployment.Uninstall && (l.state.Deployed.Clout != "" || wasUninstalled) {
		l.launch.Run.SkipAbsent()
	}
	return l.report(l.launch.Run.CheckPreconditions()...)
}

func (l *launcher) resume() bool {
	if l.Root = l.stored(l.state.Run.Clout); l.Root == nil || !l.open() {
		return false
	}
	if l.state.Run.Status == deployment.Succeeded {
		l.launch.Mode = Finished
		return true
	}
	run := l.launch.Run
	l.noteResumed(run)
	if l.state.Run.Status == deployment.Failed || l.state.Record.IsStopping() {
		l.state.Record = l.state.Record.Retry(run.Plan, run.Plan)
	}
	l.state.Run.Status, l.state.Run.Ended = deployment.Running, time.Time{}
	return true
}

// resumeChanged goes on with a Clout that has been mended.
func (l *launcher) resumeChanged(before *deployment.State) bool {
	root := l.stored(before.Run.Clout)
	if root == nil || !l.open() {
		return false
	}
	earlier := l.newRun(root, before)
	if earlier == nil {
		return false
	}
	if id, changed := earlier.FirstChanged(l.launch.Run); changed {
		return l.refuse("resume with the earlier Clout and inputs and then run update, or add --restart to run all steps again",
			"the run of workflow %q has not finished, and this Clout changes its step %q, which has", l.Workflow, id)
	}
	l.noteResumed(earlier)
	l.state.Record, l.state.Run.Started = before.Record.Retry(earlier.Plan, l.launch.Run.Plan), before.Run.Started
	if l.Workflow == deployment.Uninstall && l.state.Deployed.Clout != "" {
		// The Clout may have gained nodes, which were never installed.
		l.launch.Run.SkipUntouched()
	}
	return true
}

func (l *launcher) noteResumed(run *deployment.Run) {
	l.launch.Mode = Resumed
	for i, step := range run.Plan.Steps {
		if run.State.Record.Status(i) == flow.Running {
			l.launch.Interrupted = append(l.launch.Interrupted, step.ID)
		}
	}
}
