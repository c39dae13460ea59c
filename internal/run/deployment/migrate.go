package deployment

import (
	"cmp"
	"context"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// RecordFormat1 gives a state of format 1 its record. That format has the
// states that steps have set, and what became of each step of the latest run.
func (s *State) RecordFormat1(clouts Clouts) error {
	if s.Record == nil {
		return nil
	}
	r, err := Reopen(context.Background(), s, Options{Clouts: clouts})
	if err != nil {
		return err
	}
	deployed := r.current
	if s.Deployed.Clout != "" && s.Deployed.Clout != s.Run.Clout {
		root, err := clouts.Root(s.Deployed.Clout)
		if err != nil {
			return err
		}
		deployed = r.evaluatingIn(root)
	}
	isUnfinished := s.Run.IsLifecycle() && s.Run.Status != Succeeded
	if s.Deployed.Clout != "" {
		r.recordStates(deployed, isUnfinished)
	}
	if isUnfinished {
		s.Unfinished = s.Run.Workflow
		r.replay()
	}
	// The digests are of encodings that this release would not make again.
	s.Run.Number, s.Run.Source, s.Deployed.Source = 1, "", ""
	s.Deployed.Given, s.Run.Given, s.Unsealed = s.givenIn(deployed.root), s.Inputs, true
	s.locateHosts()
	// That format does not say which operations were given secrets.
	for _, fact := range s.Facts.All() {
		r.expose(fact.Of)
	}
	r.Summarize()
	s.Facts.takeChanged()
	return nil
}

// givenIn returns the remembered inputs with the values that they have in a Clout, which a failed update may have followed.
func (s *State) givenIn(root *data.Map) (given Map) {
	for name := range s.Inputs.All() {
		remembered, value := data.MapAt(s.Inputs.Map, name), graph.Inputs(graph.Topology(root)).Get(name)
		isOwn := data.Equal(value, remembered.Get(WasKey)) || data.Equal(value, data.MapAt(graph.Definitions(root), graph.InputsKey, name).Get(graph.DefaultKey))
		if value != nil && (!isOwn || data.Equal(value, remembered.Get(GivenKey))) {
			given.set(name, data.With(remembered, []string{GivenKey}, value))
		}
	}
	return given
}

// SealFormat1 seals the secret inputs of an Unsealed state. It returns the Clouts that replace the stored ones, by digest.
func (s *State) SealFormat1(clouts Clouts) (map[string][]byte, error) {
	sealed, digests := map[string][]byte{}, map[string]string{}
	for _, digest := range slices.Compact(append([]string{s.Run.Clout}, s.RecordedClouts()...)) {
		root, err := clouts.Root(digest)
		if err == nil {
			root, err = secret.SealBound(root)
		}
		if err == nil {
			err = cmp.Or(s.Inputs.seal(root), s.Deployed.Given.seal(root), s.Run.Given.seal(root))
		}
		if err != nil {
			return nil, err
		}
		// The old digest would let a reader test guesses.
		encoded, renewed, err := EncodeClout(root)
		if err != nil {
			return nil, err
		}
		digests[digest], sealed[renewed] = renewed, encoded
	}
	s.Rename(nil, digests)
	s.Run.Clout, s.Unsealed = digests[s.Run.Clout], false
	return sealed, nil
}

// seal seals those of the remembered values that would be secrets in a Clout.
func (m *Map) seal(root *data.Map) error {
	for _, key := range []string{GivenKey, WasKey} {
		inputs := &data.Map{}
		for name := range m.All() {
			inputs.Set(name, data.MapAt(m.Map, name).Get(key))
		}
		sealed, err := secret.SealBound(data.With(root, []string{graph.PropertiesKey, graph.ToscaKey, graph.InputsKey}, inputs))
		if err != nil {
			return err
		}
		for name, value := range graph.Inputs(graph.Topology(sealed)).All() {
			m.Map = data.With(m.Map, []string{name, key}, value)
		}
	}
	return nil
}

// recordStates records the instances of the deployed Clout, as they were before a run that has not finished.
func (r *Run) recordStates(deployed *topology, isUnfinished bool) {
	s, replayed := r.State, map[Entity]bool{}
	for i := range r.Plan.Steps {
		replayed[r.Subject(i)] = replayed[r.Subject(i)] || isUnfinished && r.wasExecuted(i)
	}
	candidates := (&Run{current: deployed}).Instances()
	for _, fact := range s.Facts.All() {
		if fact.Of == fact.Of.Node() && fact.Of.Installation != "" {
			candidates = append(candidates, fact.Of)
		}
	}
	for _, e := range candidates {
		_, wasTouched := s.Facts.Get(e)
		stage := Stage(s.Facts.State(e))
		isLifecycle := slices.Contains([]Stage{Creating, Created, Configuring, Configured, Starting, Started, Stopping, Stopped, Deleting, Deleted}, stage)
		switch vertex := graph.Vertex(deployed.root, e.Vertex); {
		case vertex == nil || e.Instance >= instanceCount(vertex) || e.Installation == "" && deployed.isAllocated(e):
			continue
		case s.Installed && (!isLifecycle || replayed[e] && r.wasThereBefore(e)):
			stage = Started
		case !wasTouched, stage == Deleted && !replayed[e], replayed[e] && !r.wasThereBefore(e):
			continue
		case !isLifecycle || stage == Deleted:
			stage = Starting
		}
		record := &Instance{Clout: s.Deployed.Clout, Stage: stage, Complete: s.Installed || stage == Started, Protected: deployed.protects(e)}
		if s.Installed {
			record.Settled = s.Deployed.Clout
		}
		s.Facts.edit(e).Deployed = record
	}
}

// wasThereBefore reports whether the latest run began an instance by taking it down.
func (r *Run) wasThereBefore(e Entity) bool {
	first := slices.IndexFunc(r.Plan.Steps, func(step flow.Step) bool { return subjectOf(step.Data) == e })
	return first < 0 || r.goesDown(r.Plan.Steps[first].Data)
}

func (r *Run) wasExecuted(i int) bool {
	status := r.State.Record.Status(i)
	return r.State.Record.Marks[i]&flow.FilteredOut == 0 && (r.State.Record.IsDone(i) || status == flow.Running || status == flow.Failed)
}

// replay takes the latest run's steps to the record. What an uninstall did to an instance after a failure is taken not to have happened.
func (r *Run) replay() {
	// The recorder forgets the attributes of what is made anew, and here they are the new ones.
	kept, hasFailed := r.State.Facts.All(), map[Entity]bool{}
	for i, step := range r.Plan.Steps {
		if !r.wasExecuted(i) || hasFailed[subjectOf(step.Data)] && r.lifecycleName(step.Data) != "delete" {
			continue
		}
		if step.Action == flow.Operation {
			r.begun[i] = true
			r.noteBegin(i)
		}
		if status := r.State.Record.Status(i); status != flow.Running {
			r.noteEnd(i, status != flow.Failed)
			hasFailed[subjectOf(step.Data)] = status == flow.Failed
		}
	}
	for _, fact := range kept {
		now := r.State.Facts.edit(fact.Of)
		now.Attributes, now.Outputs = fact.Attributes, fact.Outputs
	}
}

// locateHosts notes of each supplied host the one thing that format 1 knew: its address.
func (s *State) locateHosts() {
	for _, fact := range s.Facts.Deployed() {
		if address, ok := fact.Attributes.Get(privateAddress).(string); ok && fact.Attributes.Get(publicAddress) == address && fact.Of.Installation == "" {
			fact.Deployed.Host = inventory.Host{Name: fact.Of.Name(), Instance: fact.Of.Instance}
			fact.Deployed.Machine.Address = address
		}
	}
}
