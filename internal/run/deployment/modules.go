package deployment

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/tofu"
)

// This file gives steps to OpenTofu. A module is applied in the step that creates its node,
// and destroyed in the one that ends its life, so a plan needs no steps of its own for them.

// Drift is the delegate of a step that compares a workspace with its resources.
const Drift = "drift"

// driftTimeout is longer than that of other checks, as a provider asks its cloud about each resource.
const driftTimeout = 10 * time.Minute

// moduleAction returns what OpenTofu does in a step, or "".
func (r *Run) moduleAction(step *flow.Step) tofu.Action {
	action, isKnown := r.moduleActions[step]
	if !isKnown {
		action = r.findModuleAction(step)
		r.moduleActions[step] = action
	}
	return action
}

func (r *Run) findModuleAction(step *flow.Step) tofu.Action {
	if step.Action == flow.Synchronize || !step.Data.Has(graph.NodeKey) || step.Data.Has(graph.RequirementKey) || step.Data.Has(graph.GroupKey) {
		return ""
	}
	t, e := r.topologyOf(step.Data), ownerOf(step.Data)
	var isModule bool
	word := cmp.Or(data.StringAt(step.Data, graph.DelegateKey), data.StringAt(step.Data, graph.StateKey))
	if step.Action == flow.Operation {
		word, isModule = r.lifecycleName(step.Data), t.operationOf(step.Data).isModule()
	}
	switch {
	case word == Drift && step.Action == flow.Delegate:
		return tofu.Check
	case word == "create" && isModule:
		return tofu.Apply
	case word == "delete" && isModule:
		return tofu.Destroy
	case word == Install, word == provision, word == string(Creating):
		if t.makerOf(e) != nil {
			return tofu.Apply
		}
	case word == Uninstall, word == release, word == string(Deleted):
		if fact, _ := r.State.Facts.Get(e); fact.Module != nil || t.isMade(e) {
			return tofu.Destroy
		}
	}
	return ""
}

// moduleOutline turns the outline of a step into that of its module.
func (r *Run) moduleOutline(step *flow.Step, request *executor.Request) error {
	action := r.moduleAction(step)
	if action == "" {
		if request.Kind == executor.Module {
			return errors.New("a module can implement only create, and then handles delete too")
		}
		return nil
	}
	t, e := r.topologyOf(step.Data), ownerOf(step.Data)
	m := &executor.ModuleRequest{Request: tofu.Request{Action: action}}
	w, maker := r.State.Facts.Workspace(e), t.listedMaker(e)
	// What is there is destroyed by the module that made it, unless that has failed and may have been mended.
	switch takesNew := action == tofu.Apply || action == tofu.Destroy && w != nil && w.HasFailed; {
	case takesNew && maker != nil && (action == tofu.Apply || w.Maker != nil && w.Maker.Module == maker.Module):
		m.Copy, m.Folder = maker.Copy, "."
	case takesNew && maker == nil:
		if creation, isModule := t.creationOf(e); isModule && step.Action != flow.Operation {
			if err := t.addCode(request, t.operationOf(data.NewMap(graph.NodeKey, e.Name(), graph.OperationKey, creation))); err != nil {
				return err
			}
		}
		switch {
		case request.Kind != executor.Module && action == tofu.Apply && w != nil && r.isDestroyed(e) && !r.State.Run.Plans[w.ID].Renews:
			return errors.New(`its node must be created again, and the inventory no longer names a module for it under "creates"`)
		case request.Kind != executor.Module:
		case path.IsAbs(request.Program):
			return errors.New("a module must be in the folder of the template, and this is an absolute path")
		default:
			if m.Folder = path.Dir(request.Program); len(request.Files) > 0 && request.Files[0].IsFolder {
				m.Folder = request.Program
			}
		}
	}
	request.Kind, request.Program, request.Module = executor.Module, "", m
	return nil
}

// completeModule adds what depends on the facts to a request that has its inputs.
func (r *Run) completeModule(step *flow.Step, request *executor.Request) error {
	t, e, m := r.topologyOf(step.Data), ownerOf(step.Data), request.Module
	inputs, w := request.Inputs, r.State.Facts.Workspace(e)
	if request.Inputs = nil; w != nil {
		m.ID, m.HasState = w.ID, w.HasState
	} else {
		w = &Workspace{}
	}
	if m.Action != tofu.Apply {
		m.Present, m.IsRenewed = JSON(t.presentVariables(step.Data)), slices.ContainsFunc(r.State.Run.Given.Keys(), r.renews)
		return nil
	}
	variables := variablesOf(inputs)
	if maker := t.makerOf(e); maker != nil {
		variables = readObject(string(maker.Variables))
		m.Declared = variables.Keys()
	}
	for name, value := range w.Called.All() {
		if !step.Data.Has(graph.InputsKey) || r.State.Run.Subject != "" && !graph.Inputs(step.Data).Has(name) {
			variables.Set(name, value)
		}
	}
	r.Masker.Learn("", variables)
	if !variables.Has(tofu.ToscaVariable) {
		variables.Set(tofu.ToscaVariable, t.describe(step.Data))
	}
	m.Variables, m.InventoryFolder = JSON(variables), filepath.Dir(r.State.Hosts.File)
	m.Secrets = r.secretsAmong(variables)
	m.IsHost = w.Connection != nil || e.Host().Provider != "" || t.isCompute(e.Name()) || t.hostsAny(e)
	if slices.ContainsFunc(t.artifacts, func(file executor.File) bool { return file.Place != "" }) && step.Action == flow.Operation {
		return errors.New("get_artifact takes no location in the inputs of a module")
	}
	return nil
}

func (t *topology) hostsAny(e Entity) bool {
	t.machineOf(e)
	for _, host := range t.hosts {
		if host == e.anywhere() {
			return t.machineOf(host) == host
		}
	}
	return false
}

// skipsModule does a step that leaves its workspace as it is, and reports whether it is one.
func (r *Run) skipsModule(i int) bool {
	step := &r.Plan.Steps[i]
	action, e := r.moduleAction(step), ownerOf(step.Data)
	w := r.State.Facts.Workspace(e)
	switch {
	case action == tofu.Apply && w != nil && r.State.Run.Plans[w.ID].IsKept:
		r.notice(i, "its resources are kept as they are")
	case action == tofu.Destroy && w != nil && r.State.Run.Plans[w.ID].Renews:
		if record := r.State.Facts.Edit(e); record != nil {
			*record = Instance{Clout: record.Clout, Stage: Deleting, Protected: record.Protected}
		}
	case action == "" || action == tofu.Apply || w != nil:
		return false
	}
	r.setStateAfter(step)
	return true
}

func (r *Run) setStateAfter(step *flow.Step) {
	states := map[string]Stage{Install: Started, provision: Started, Uninstall: Deleted, release: Deleted}
	if state := cmp.Or(string(states[data.StringAt(step.Data, graph.DelegateKey)]), data.StringAt(step.Data, graph.StateKey)); state != "" {
		r.setAttribute(ownerOf(step.Data), "state", state)
	}
}

// beginModule records the workspace before OpenTofu runs, and says what that may delete.
func (r *Run) beginModule(i int, request *executor.Request) {
	step, facts, m := &r.Plan.Steps[i], &r.State.Facts, request.Module
	e := ownerOf(step.Data)
	if m.Action == tofu.Check {
		request.Timeout = driftTimeout
	}
	if m.Action == tofu.Destroy && facts.Instance(e) != nil {
		facts.Edit(e).Stage = Deleting
	}
	if m.Action != tofu.Apply {
		return
	}
	maker := r.topologyOf(step.Data).makerOf(e)
	if fact := facts.edit(e); facts.Workspace(e) == nil {
		m.ID = r.newWorkspaceID(e)
		fact.Module = &Workspace{ID: m.ID, Secrets: cmp.Or(fact.Module, &Workspace{}).Secrets}
	}
	w, record := facts.edit(e).Module, facts.Instance(e)
	// The arguments of a command are for that once.
	if w.Maker = maker; step.Data.Has(graph.InputsKey) && r.State.Run.Subject == "" {
		w.Called.Map = &data.Map{}
		for name, value := range readObject(m.Variables).All() {
			if graph.Inputs(step.Data).Has(name) {
				w.Called.Set(name, value)
			}
		}
	}
	if state := facts.State(e); state == "initial" || state == string(Deleted) {
		r.setAttribute(e, "state", string(Creating))
	}
	if e.Host().Provider == "" && step.Action != flow.Operation && (record == nil || record.Stage == Deleting) {
		r.reach(step.Data, Creating)
	}
	shown := r.State.Run.Plans[w.ID]
	w.noteUnread(shown.Outputs)
	m.Consent = tofu.Consent{Plan: shown.Plan, Deletes: shown.Deletes, MayDelete: r.State.Run.Yes && (record == nil || !r.IsProtected(e))}
	m.KeepsMachine = m.IsHost && w.IsWhole && !shown.Renews && len(r.Guests(e)) > 0
	m.Backends = map[string]string{}
	for _, other := range facts.Made() {
		if other.Module.Backend != "" && other.Of != e {
			m.Backends[other.Module.Backend] = r.NameOf(other.Of)
		}
	}
}

// reapplies reports whether a step changes resources that exist, and so does not create its node anew.
func (r *Run) reapplies(step *data.Map) bool {
	e := subjectOf(step)
	w, record := r.State.Facts.Workspace(e), r.State.Facts.Instance(e)
	return w != nil && w.IsWhole && record != nil && record.Stage != Deleting && record.Stage != Creating
}

// noteModule takes what any attempt has told of its workspace, though it failed or was stopped.
func (r *Run) noteModule(step *flow.Step, result executor.Result) {
	e, told := ownerOf(step.Data), result.Module
	if told == nil || r.State.Facts.Workspace(e) == nil {
		return
	}
	outputs, secrets := readObject(told.Outputs), &data.Map{}
	for _, name := range told.Sensitive {
		r.Masker.Add(outputs.Get(name))
		secrets.Set(name, outputs.Get(name))
	}
	w := r.State.Facts.edit(e).Module
	switch r.moduleAction(step) {
	case tofu.Destroy:
		w.HasFailed = result.Failure != ""
	case tofu.Apply:
		if told.HasBegun {
			w.noteUnread(told.ChangedOutputs)
			w.HasState, w.ReadsTosca, w.Backend = true, told.ReadsTosca, told.Backend
		}
		for name, value := range secrets.All() {
			w.Secrets.set(name, value)
		}
		if told.IsApplied {
			w.IsWhole, w.Connection = true, told.Connection
		}
	}
}

// finishModule follows a step whose module has succeeded.
func (r *Run) finishModule(i int, told *executor.ModuleResult) error {
	step, facts := &r.Plan.Steps[i], &r.State.Facts
	e := ownerOf(step.Data)
	switch r.setStateAfter(step); r.moduleAction(step) {
	case tofu.Destroy:
		if w := facts.Workspace(e); w != nil {
			facts.edit(e).Module = &Workspace{ID: w.ID, IsDestroyed: true, Secrets: w.Secrets}
		}
		return nil
	case tofu.Check:
		return nil
	}
	// A module can read all the properties of its node.
	r.expose(e)
	w, outputs := facts.edit(e).Module, readObject(told.Outputs)
	address := data.StringAt(outputs, "address")
	if w.Connection != nil {
		address = w.Connection.PublicName()
		// A private key is for reaching the host, and no attribute of it.
		outputs.Delete("key")
	}
	for _, name := range w.Outputs {
		if attributes := facts.edit(e).Attributes; !outputs.Has(name) && attributes.Map != nil {
			attributes.Delete(name)
		}
	}
	if w.Outputs = outputs.Keys(); address != "" && (w.Connection != nil || r.topologyOf(step.Data).isCompute(e.Name())) {
		r.setAttribute(e, privateAddress, address)
		r.setAttribute(e, publicAddress, address)
	}
	if machine, isBound := facts.MadeMachine(e.Host()); isBound {
		for _, guest := range facts.guestsOf(e) {
			facts.Edit(guest).Machine = machine
		}
		if record := facts.Edit(e); record != nil {
			record.Host, record.Machine = e.Host(), machine
		}
	}
	if e.Host().Provider == "" {
		return r.storeOutputs(i, outputs, true)
	}
	for name, value := range outputs.All() {
		r.setAttribute(e, name, value)
	}
	return nil
}

// lacksConnection reports whether an operation is for a machine that the inventory's module has made and not bound. With --local it would run on this one.
func (r *Run) lacksConnection(step *flow.Step) bool {
	if step.Action != flow.Operation || r.options.Dry || !r.comesUp(step.Data) || !r.executes(step) {
		return false
	}
	host := r.executingHost(step)
	w := r.State.Facts.Workspace(entityOf(host))
	isMachine := host.Provider != "" || graph.IsA(r.current.nodeOf(entityOf(host)), "tosca::Compute")
	return isMachine && w != nil && w.Maker != nil && w.IsWhole && w.Connection == nil
}

// willBeBound reports whether a module binds a host, or may once it is applied.
func (r *Run) willBeBound(host inventory.Host) bool {
	if r.State.Facts.connectionOf(host) != nil {
		return true
	}
	if r.applied == nil {
		r.applied = map[Entity]bool{}
		for i := range r.Plan.Steps {
			if step := &r.Plan.Steps[i]; r.moduleAction(step) == tofu.Apply && !r.State.Record.IsDone(i) {
				r.applied[ownerOf(step.Data)] = true
			}
		}
	}
	return r.applied[entityOf(host)]
}
