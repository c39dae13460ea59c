// Package launch turns a command into a run that is ready to start: it binds
// inputs and hosts, plans from a deployment's record, decides whether the run is
// new or resumed, and checks it. It stores and executes nothing, so it serves
// every engine.
package launch

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/script/host"
)

// Command is what the user asks for.
type Command struct {
	Workflow string
	// Subject is set if Workflow is one of the commands call, check and notify.
	Subject *Subject
	// Scaling is set for the update that a trigger asks for.
	Scaling *Scaling
	// Suspended is the state with the latest run that was no check, if that has not finished and checks have followed it.
	Suspended *deployment.State
	// Root is the Clout as it was read, and Folder is where its large files lie.
	// With no Root, the Clout is that of the run To, or else the deployed one.
	Root   *data.Map
	Folder string
	To     *deployment.Summary
	// Script has the inputs, the arguments and the documents for the planner. One of those may be the inventory.
	Script host.Options
	// Forget has the inputs whose remembered values go.
	Forget []string
	Orders
	// Local binds to this machine every host that no inventory binds.
	Local bool
	// Tasks is the script that does tasks, if it has a name.
	Tasks host.Document
	// Restart abandons the latest run, or repeats it. Force goes on after an instance has failed to stop.
	Restart, Force bool
	// Yes says that the operator agrees beforehand to what the run deletes.
	Yes bool
	// Inspect asks OpenTofu for the plans of an update.
	Inspect Inspector
	// Stateless says that a Dry run has been given no state.
	Dry, Stateless bool
	// Offline takes remote files from the cache alone.
	Offline bool

	// Elsewhere says that other machines execute, so CheckHosts and CheckBindings are left to the caller.
	Elsewhere bool
	// Queue is the task queue of the run, if one is named.
	Queue string
	// Sites tells where those machines have bound a host, if they have been asked.
	Sites func(routes *inventory.Inventory, host inventory.Host) inventory.Machine
	// Attaches says that the latest run is under way, so that only its own command can be launched.
	Attaches bool
}

// Sequel returns the update that must follow one whose healing has changed what others read.
func (c Command) Sequel() Command {
	c.Root, c.To, c.Scaling, c.Forget, c.Script.Inputs, c.Orders = nil, nil, nil, nil, host.Inputs{}, Orders{Keep: c.Keep}
	return c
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
	// Clouts has the encodings of the Clouts and the plan that the state does not have yet, by digest.
	Clouts    map[string][]byte
	Inventory *inventory.Inventory
	// Deletions need the operator's consent.
	Deletions []deployment.Deletion
	// Notices say what has been changed in the state without a step.
	Notices []string
	// Interrupted has the IDs of the steps that were in flight when the run stopped.
	Interrupted []string
	// Outlines are the requests of the steps that remain, without their inputs.
	Outlines []deployment.Work

	orders map[deployment.Entity]Order
	// resources has an entry for each that OpenTofu would change.
	resources []any
}

// Moves reports whether an instance is replaced on the operator's word, and so may change its machine.
func (l *Launch) Moves(e deployment.Entity) bool {
	return l.orders[e].Action == Replace
}

type launcher struct {
	Command
	ctx      context.Context
	state    *deployment.State
	clouts   deployment.Clouts
	launch   Launch
	problems diag.Problems
	orders   map[deployment.Entity]Order
	shown    map[string]deployment.Shown
	// read has the stored Clouts that cloutOf has needed, by digest.
	read map[string]*data.Map
	// abandoned has the instances that --keep leaves running and forgets.
	abandoned []dependent
	// version is the Clout of the run. Its Clout is set once it is planned.
	version deployment.Version
	// rebound says that the Clout's inputs have changed since it was resolved.
	rebound bool
}

// WorkflowNamed returns the workflow that a name or its alias stands for.
func WorkflowNamed(name string) string {
	return strings.TrimPrefix(graph.PlanID(name), graph.PlanID(""))
}

func newLauncher(ctx context.Context, command Command, state *deployment.State, stored deployment.Clouts) *launcher {
	command.Workflow = WorkflowNamed(command.Workflow)
	l := &launcher{Command: command, ctx: ctx, state: state, orders: map[deployment.Entity]Order{}, shown: map[string]deployment.Shown{}}
	l.launch.Clouts, l.launch.orders, l.read = map[string][]byte{}, l.orders, map[string]*data.Map{}
	l.clouts = func(digest string) []byte {
		if encoded, isNew := l.launch.Clouts[digest]; isNew {
			return encoded
		}
		return stored(digest)
	}
	return l
}

// Prepare changes the state to that of the run's start. If there are errors
// the Launch is nil, and the state must be dropped.
func Prepare(ctx context.Context, command Command, state *deployment.State, clouts deployment.Clouts, now time.Time) (*Launch, diag.Problems) {
	l := newLauncher(ctx, command, state, clouts)
	prepare := func() bool { return l.bind() && l.prepare(now) && l.limitScaling() }
	if l.Subject != nil {
		prepare = func() bool { return l.prepareCommand(now) }
	}
	if !prepare() || l.launch.Mode != Finished && !l.check() {
		l.suggestMerge()
		return nil, l.problems
	}
	return &l.launch, l.problems
}

// Diff returns what an update would change, or nil if there are errors. The state must be dropped.
func Diff(ctx context.Context, command Command, state *deployment.State, clouts deployment.Clouts) (*data.Map, diag.Problems) {
	command.Workflow = deployment.Update
	l := newLauncher(ctx, command, state, clouts)
	if !l.bind() || !l.mayFollow() || !l.followOrders() || !l.judgeResources() {
		return nil, l.problems
	}
	changes := l.planFromRecord("diff")
	return l.launch.withResources(changes), l.problems
}

// report reports whether there is no error so far.
func (l *launcher) report(problems ...diag.Problem) bool {
	l.problems = append(l.problems, problems...)
	return !l.problems.HasErrors()
}

func (l *launcher) refuse(hint, format string, arguments ...any) bool {
	return l.report(diag.Problem{Code: diag.CodeStateConflict, Message: fmt.Sprintf(format, arguments...), Hint: hint})
}

// bind gives the run its Clout, with the inputs and the folder that the state remembers.
func (l *launcher) bind() bool {
	if l.Folder != "" {
		l.Folder, _ = filepath.Abs(l.Folder)
	}
	switch {
	case l.To != nil:
		l.version, l.state.Inputs = l.To.Version, l.To.Given
	case l.Root != nil:
		l.version.Folder = l.Folder
		return l.bindInputs()
	case l.state.Deployed.Clout == "":
		return l.refuse("check --state, or run install first", "nothing is deployed here")
	default:
		l.version = l.state.Deployed
	}
	l.version.Folder = cmp.Or(l.Folder, l.version.Folder)
	l.Root = l.stored(l.version.Clout)
	return l.Root != nil && l.bindInputs()
}

func (l *launcher) followOrders() bool {
	if !l.move() || !l.readOrders() || !l.bindHosts() || !l.followBindings() {
		return false
	}
	return l.Workflow != deployment.Update && l.Workflow != deployment.Uninstall || l.abandonKept()
}

func (l *launcher) prepare(now time.Time) bool {
	l.takeUpSuspended()
	last := l.state.Run
	l.state.Queue = cmp.Or(l.Queue, l.state.Queue)
	switch {
	case l.repeats(last):
		return l.resume()
	case l.Attaches:
		return l.refuseBusy()
	case l.Workflow == deployment.Uninstall && last.Workflow == l.Workflow && last.Status == deployment.Succeeded:
		l.launch.Mode = Finished
		return l.reopen()
	}
	isDone := l.Workflow == deployment.Install && !l.Restart && l.isAsDeployed()
	if !isDone && !l.mayFollow() || !l.followOrders() {
		return false
	}
	before := *l.state
	if !l.plan() || !l.summarize(now) {
		return false
	}
	switch {
	case isDone:
		l.launch.Mode = Finished
		return l.open()
	case l.mends(last):
		if !l.resumeChanged(&before) {
			return false
		}
	case !l.start(last):
		return false
	}
	if l.state.Run.IsLifecycle() {
		l.state.Unfinished = l.Workflow
	}
	if l.Workflow == deployment.Install {
		l.state.Deployed, l.state.Installed, l.state.InstallArguments = l.version, false, l.Script.Arguments
		if !l.coversRecord() {
			return false
		}
	}
	return l.findDeletions()
}

// summarize makes the planned Clout that of a new run.
func (l *launcher) summarize(now time.Time) bool {
	next := deployment.Summary{
		Number: l.state.Run.Number + 1, Workflow: l.Workflow, Arguments: l.Script.Arguments, Orders: l.words(), Force: l.Force,
		Yes: l.Yes, Plans: l.shown,
		Status: deployment.Running, Started: now,
	}
	var ok bool
	if next.Inputs.Map, ok = l.bindArguments(); !ok {
		return false
	}
	id := graph.PlanID(l.Workflow)
	vertexes := graph.AllVertexes(l.Root).Clone()
	next.Plan = l.keep(deployment.EncodePart(data.MapAt(vertexes, id)))
	if vertexes.Delete(id); l.Subject == nil {
		l.version.Clout = l.keep(deployment.EncodeClout(data.With(l.Root, []string{graph.VertexesKey}, vertexes)))
	} else {
		next.Subject, next.Inputs.Map = l.Subject.String(), deployment.AsArguments(next.Inputs.Map)
	}
	next.Version = l.version
	l.state.Run, l.state.Record = next, nil
	return l.report()
}

func (l *launcher) open() bool {
	if l.launch.Run = l.newRun(l.Root, l.state); l.launch.Run == nil {
		return false
	}
	l.launch.Run.Summarize()
	return true
}

func (l *launcher) start(last deployment.Summary) bool {
	if last.Workflow == deployment.Uninstall && l.Workflow == deployment.Install && !l.state.IsDeployed() {
		l.state.Facts = deployment.Facts{}
	}
	// A check leaves them to a run that may yet be resumed.
	if l.state.Run.Subject == "" || l.Workflow != deployment.Check {
		l.state.Facts.DropVariables()
	}
	return l.open() && l.report(l.launch.Run.CheckPreconditions()...)
}
