// Package deployment is the meaning of a run: it joins a plan's control flow
// (package flow) to the Clout's values and to what operations have reported.
//
// A Run turns the steps that are ready into requests for package executor, and
// takes their results. It does no input or output, reads no clock and starts no
// goroutine, so the same results in the same order give the same requests. An
// engine adds the rest:
//
//	run, err := deployment.NewRun(ctx, root, state, options)
//	work := run.InFlight()                       // what an earlier engine had started
//	work = append(work, run.Advance(slots)...)   // store run.Changes(), then execute
//	log := run.Finish(work[i].Step, result)      // and Advance again
//
// The run has ended when nothing is executing and Advance returns nothing. At
// any moment between two calls, the State (which goes into JSON and back) and
// the Clout are all that NewRun needs to go on, in linear time.
package deployment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/tofu"
)

// The workflows that change what is deployed.
const (
	Install   = "install"
	Uninstall = "uninstall"
	Update    = "update"
)

// Options are a run's settings. The zero value is ready to use.
type Options struct {
	// Address returns the address of a bound host, or "". It serves for the
	// hosts that no step has reached yet.
	Address func(inventory.Host) string
	// Machine returns what a host is bound to, for the record.
	Machine func(inventory.Host) inventory.Machine
	// Clouts has those that the plan's steps name.
	Clouts Clouts
	// Supplied has the attributes of the nodes that the inventory says exist already.
	Supplied map[string]map[string]string
	// Tasks, with its Program, does the tasks of imported processes.
	Tasks executor.Request
	// Dry lets a value that only a real run would know pass: a test on it holds.
	Dry bool
}

// Work is a step to execute.
type Work struct {
	Step    int
	Request executor.Request
	// Patience is for how long it is tried again, if it is a check that may take time to pass.
	Patience time.Duration
}

// Notice is a remark on a step that has not failed for it.
type Notice struct {
	Step    int
	Message string
}

// Run is one run of a plan. It is not safe for concurrent use.
type Run struct {
	Plan  *flow.Plan
	State *State
	// Files finds what requests name. Its Clouts are set.
	Files executor.Files
	// Masker knows the secrets of the Clout, and those that the run has met.
	Masker *secret.Masker

	options      Options
	machine      *flow.Machine
	current, old *topology
	// recorded has the Clouts that steps name, by digest.
	recorded     map[string]*topology
	evaluatingIn func(root *data.Map) *topology
	spares       map[Entity]Spare
	// begun has the steps whose operations have been handed out, and followedUp is for the recorder.
	begun      map[int]bool
	followedUp []bool
	// failed has the subjects of the steps that have.
	failed map[Entity]bool
	// held and heldHosts are what an uninstall leaves alone after a failure.
	held      map[Entity]bool
	heldHosts map[inventory.Host]bool
	former    map[inventory.Host]inventory.Machine
	// hosts and providers are the nodes that steps name so.
	hosts, providers map[string]bool
	notices          []Notice
	deliveries       map[*flow.Step]delivery
	// moduleActions and applied are found when they are first needed.
	moduleActions map[*flow.Step]tofu.Action
	applied       map[Entity]bool
	// watched has the names that healing leaves unread, by instance.
	watched map[Entity][]any
	// statistic is set while the condition of a trigger that has a method is tested.
	statistic *statistic
	// remote has the files to fetch that requests have named, by digest.
	remote map[string]remoteFile
}

// PlanOf returns a Clout's stored plan of a workflow.
func PlanOf(root *data.Map, workflow string) (*flow.Plan, error) {
	plan, err := flow.Read(graph.Properties(graph.Vertex(root, graph.PlanID(workflow))))
	if err != nil {
		return nil, fmt.Errorf("workflow %q: %w", workflow, err)
	}
	return plan, nil
}

// NewRun returns the run that a state describes, and changes the state as it
// goes. The root is the Clout that state.Run.Clout names. If the state has no
// Record, the run is at its start. ctx limits the Clout's own functions.
func NewRun(ctx context.Context, root *data.Map, state *State, options Options) (*Run, error) {
	plan, err := PlanOf(root, state.Run.Workflow)
	if err != nil {
		return nil, err
	}
	if state.Record == nil {
		state.Record = flow.NewRecord(plan)
	}
	if err := state.Record.Check(plan); err != nil {
		return nil, err
	}
	r := &Run{Plan: plan, State: state, Masker: &secret.Masker{}, options: options, spares: sparesOf(plan.Data), failed: map[Entity]bool{}}
	r.recorded, r.begun, r.held, r.heldHosts = map[string]*topology{}, map[int]bool{}, map[Entity]bool{}, map[inventory.Host]bool{}
	r.evaluatingIn = func(root *data.Map) *topology { return r.newTopology(ctx, root) }
	r.hosts, r.providers, r.remote = map[string]bool{}, map[string]bool{}, map[string]remoteFile{}
	r.current = r.newTopology(ctx, root)
	r.old = r.current
	if previous := data.MapAt(plan.Data, graph.PreviousKey); previous != nil {
		r.old = r.newTopology(ctx, previous)
	}
	for i := range plan.Steps {
		if err := r.openRecorded(data.StringAt(plan.Steps[i].Data, graph.CloutKey)); err != nil {
			return nil, err
		}
		if host := hostOf(plan.Steps[i].Data); host.Provider != "" {
			r.providers[host.Provider] = true
		} else {
			r.hosts[host.Name] = true
		}
	}
	r.moduleActions = map[*flow.Step]tofu.Action{}
	r.planDeliveries()
	r.learnSecrets()
	return r, nil
}

func (r *Run) openRecorded(digest string) error {
	if digest == "" || r.recorded[digest] != nil {
		return nil
	}
	if r.options.Clouts == nil {
		return errors.New("the plan names a Clout of a deployment's state")
	}
	root, err := r.options.Clouts.Root(digest)
	if err == nil {
		r.recorded[digest] = r.evaluatingIn(r.withGivenSecrets(root))
	}
	return err
}

// topologies returns those of all the Clouts that the plan needs.
func (r *Run) topologies() []*topology {
	all := slices.Compact([]*topology{r.current, r.old})
	for _, digest := range slices.Sorted(maps.Keys(r.recorded)) {
		all = append(all, r.recorded[digest])
	}
	return all
}

// Options returns the settings that the run was made with.
func (r *Run) Options() Options {
	return r.options
}

// InFlight returns the work that was running when the state was stored. It is
// the first call that decides anything, so the Record can be prepared before it.
func (r *Run) InFlight() []Work {
	r.machine = flow.New(r.Plan, r.State.Record, r.holds)
	var work []Work
	for step := range r.Plan.Steps {
		if r.State.Record.Status(step) == flow.Failed {
			r.hold(step)
			r.failed[r.Subject(step)] = true
		}
	}
	for step := range r.Plan.Steps {
		if r.State.Record.Status(step) == flow.Running {
			work = r.begin(work, step)
		}
	}
	return work
}

// Advance does all the steps that take no time, and starts at most so many others.
func (r *Run) Advance(slots int) []Work {
	var work []Work
	for {
		step, ok := r.machine.Next(len(work) < slots)
		if !ok {
			return work
		}
		work = r.begin(work, step)
	}
}

// begin adds a step to work, or ends it if there is nothing to execute.
func (r *Run) begin(work []Work, i int) []Work {
	step := &r.Plan.Steps[i]
	var err error
	switch {
	case r.isHeld(step):
		r.machine.Hold(i)
		return work
	case r.skipsModule(i):
	case r.lacksConnection(step):
		err = errors.New(`the module that has made its host has neither the output "ssh" nor "local"; add one, and run update`)
	case r.isSupplied(step):
		r.supply(i)
	case step.Action == flow.SetState && !r.executes(step):
		r.setAttribute(subjectOf(step.Data), "state", data.StringAt(step.Data, graph.StateKey))
	case r.onlyStores(step):
		err = r.storeOutputs(i, r.withArguments(step, &data.Map{}), false)
	case step.Data.Has(graph.ScaleKey):
		err = r.scale(i)
	case step.Action == flow.Copy:
		err = r.copyVariables(step)
	case step.Action == flow.Delegate && !r.executes(step):
		r.skipDelegate(i)
	default:
		var request executor.Request
		if request, err = r.request(i); err == nil {
			if step.Action == flow.Operation {
				r.begun[i] = true
				r.noteBegin(i)
			}
			if request.Connection = r.State.Facts.connectionOf(request.Host); request.Module != nil {
				r.beginModule(i, &request)
			}
			seconds, _ := data.IntAt(step.Data, graph.PatienceKey)
			patience := time.Duration(seconds) * time.Second
			request.Host, request.Timeout = r.HostFor(i, request.Host), cmp.Or(request.Timeout, patience)
			return append(work, Work{i, request, patience})
		}
	}
	r.end(i, err)
	return work
}

// Finish ends a step with the result of its last attempt, and returns its log, masked.
func (r *Run) Finish(i int, result executor.Result) string {
	step := &r.Plan.Steps[i]
	outputs, err := outputsOf(result)
	r.learnOutputs(step, outputs)
	r.noteModule(step, result)
	switch {
	case result.Failure != "":
		err = errors.New(result.Failure)
	case err != nil:
	case result.Module != nil:
		err = r.finishModule(i, result.Module)
	case step.Action == flow.Delegate:
		r.finishDelegate(step, result.Address)
	case step.Action == flow.SetState:
		r.setAttribute(subjectOf(step.Data), "state", data.StringAt(step.Data, graph.StateKey))
	case step.Action == flow.Task:
		err = r.finishTask(i, outputs)
	default:
		err = r.storeOutputs(i, r.withArguments(step, outputs), result.Stats != "")
	}
	r.end(i, err)
	return r.Masker.Text(result.Log)
}

// Pretend ends a step of a dry run well.
func (r *Run) Pretend(i int) {
	if step := &r.Plan.Steps[i]; r.moduleAction(step) == tofu.Destroy {
		_ = r.finishModule(i, nil)
	} else if r.moduleAction(step) != "" {
		r.setStateAfter(step)
	} else if step.Action == flow.Delegate {
		address := unknownText
		if r.options.Address != nil {
			address = cmp.Or(r.options.Address(delegatedHost(step)), address)
		}
		r.finishDelegate(step, address)
	}
	r.end(i, nil)
}

// MaskedLog returns the log of an attempt that does not end its step.
func (r *Run) MaskedLog(i int, result executor.Result) string {
	outputs, _ := outputsOf(result)
	r.learnOutputs(&r.Plan.Steps[i], outputs)
	r.noteModule(&r.Plan.Steps[i], result)
	return r.Masker.Text(result.Log)
}

func (r *Run) end(step int, err error) {
	if err != nil && r.isExcused(&r.Plan.Steps[step]) {
		r.notice(step, "it has failed, and --force goes on: %s", r.Masker.Text(err.Error()))
		err = nil
	}
	if r.noteEnd(step, err == nil); err != nil {
		r.hold(step)
		r.failed[r.Subject(step)] = true
	}
	if fault, ok := errors.AsType[taskFault](err); ok {
		r.machine.Fail(step, string(fault), r.Masker.Text(err.Error()))
	} else if err != nil {
		r.machine.Fail(step, flow.Failure, r.Masker.Text(err.Error()))
	} else {
		r.machine.Succeed(step)
	}
}

func (r *Run) notice(step int, format string, arguments ...any) {
	r.notices = append(r.notices, Notice{step, fmt.Sprintf(format, arguments...)})
}

// Changes is the part of a State that has changed.
type Changes struct {
	// Steps and Scopes are positions in the Record.
	Steps, Scopes []int
	Entities      []Entity
	Notices       []Notice
}

// Changes returns what has changed since it was last called.
func (r *Run) Changes() Changes {
	changes := Changes{Entities: r.State.Facts.takeChanged(), Notices: r.notices}
	changes.Steps, changes.Scopes = r.machine.Changes()
	r.notices = nil
	return changes
}
