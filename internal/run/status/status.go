// Package status describes a deployment's state, as data and as text.
package status

import (
	"slices"
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/state"
)

// Source is what a status is made from.
type Source struct {
	Run *deployment.Run
	// Live says that an engine is at work on the run.
	Live bool
	// IsPast says that later runs have followed, so that only the run is described.
	IsPast      bool
	Log         func(id string) (state.Log, bool)
	ShowSecrets bool
}

// Describe returns the data that docs/operating.md gives for clout status.
func Describe(s Source) *data.Map {
	summary := s.Run.State.Run
	report := describeRun(summary, s.Live)
	if summary.Status == deployment.Succeeded || summary.Status == deployment.Failed {
		data.Put(report, "outcomes", s.Run.Outcomes())
	}
	if !s.IsPast {
		s.describeDeployment(report)
	}
	report.Set("steps", s.steps())
	return report
}

func (s Source) describeDeployment(report *data.Map) {
	state := s.Run.State
	report.Set("installed", state.Installed)
	data.Put(report, "unfinished", state.Unfinished)
	if state.Run.Status == deployment.Succeeded || state.Run.Subject != "" && state.Unfinished == "" {
		outputs, _ := s.Run.ShownOutputs(s.ShowSecrets)
		data.Put(report, "outputs", outputs)
	}
	data.Put(report, "topologyInputs", s.inputs())
	data.Put(report, "hosts", s.hosts())
	report.Set("nodes", s.nodes())
}

// inputs lists those of the run's Clout, with where each came from.
func (s Source) inputs() (inputs []any) {
	given := s.Run.State.Run.Given
	for name, value := range s.Run.ShownInputs(s.Run.InputNames()).All() {
		entry := data.NewMap("name", name, "value", value, "source", "clout")
		if given.Has(name) {
			number, _ := data.IntAt(data.MapAt(given.Map, name), deployment.RunKey)
			entry.Set("source", "given")
			entry.Set("run", int64(max(number, 1)))
		} else if s.Run.HasDefault(name) {
			entry.Set("source", "default")
		}
		inputs = append(inputs, entry)
	}
	return inputs
}

// hosts lists those that operations have run on, with their machines.
func (s Source) hosts() (hosts []any) {
	seen := map[[2]string]bool{}
	for _, fact := range s.Run.State.Facts.Deployed() {
		pair := [2]string{s.Run.HostName(fact.Deployed.Host), fact.Deployed.Machine.String()}
		if pair[0] != "" && !seen[pair] {
			seen[pair] = true
			hosts = append(hosts, data.NewMap("host", pair[0], "machine", pair[1]))
		}
	}
	return hosts
}

func (s Source) attributes(fact deployment.Fact) *data.Map {
	attributes := fact.Attributes.Clone()
	attributes.Delete("state")
	shown := deployment.SimplifiedEntries(attributes)
	if !s.ShowSecrets {
		shown = s.Run.ShownResults(fact.Of, shown)
	}
	return shown
}

func instanceEntry(run *deployment.Run, e deployment.Entity) *data.Map {
	entry := data.NewMap("name", run.NameOf(e), "node", e.Name(), "instance", int64(e.Instance))
	data.Put(entry, "installation", e.Installation)
	return entry
}

// stateOf puts right a state that an unfinished run has announced, and whose operation it has never begun.
func (s Source) stateOf(e deployment.Entity, isMissing bool) string {
	state, record := s.Run.State.Facts.State(e), s.Run.State.Facts.Instance(e)
	switch stage := deployment.Stage(state); {
	case s.Live || s.Run.State.Unfinished == "":
	case stage == deployment.Creating && (isMissing || record == nil && e.Installation != ""):
		return "initial"
	case record != nil && slices.Contains([]deployment.Stage{deployment.Creating, deployment.Configuring, deployment.Starting, deployment.Stopping, deployment.Deleting}, stage):
		return string(record.Stage)
	}
	return state
}

// nodes lists the Clout's instances, and then any others that are still there.
func (s Source) nodes() []any {
	facts, entries := &s.Run.State.Facts, map[deployment.Entity]*data.Map{}
	failed, missing := map[deployment.Entity]bool{}, map[deployment.Entity]bool{}
	for _, e := range s.Run.Missing() {
		missing[e] = true
	}
	for step := range s.Run.Plan.Steps {
		if subject := s.Run.Subject(step); s.Run.State.Record.Status(step) == flow.Failed && s.Run.State.Run.Subject == "" {
			failed[subject] = true
			subject.Installation = ""
			failed[subject] = true
		}
	}
	nodes := []any{}
	add := func(e deployment.Entity) {
		entry := instanceEntry(s.Run, e)
		entry.Set("state", s.stateOf(e, missing[e]))
		if record := facts.Instance(e); record != nil {
			data.Put(entry, "host", s.Run.HostName(record.Host))
			data.Put(entry, "failed", record.Fault)
		}
		if failed[e] || entry.Has("failed") {
			entry.Set("state", "error")
		}
		entries[e], nodes = entry, append(nodes, entry)
	}
	for _, instance := range s.Run.Instances() {
		add(instance)
	}
	for _, fact := range facts.All() {
		node, attributes := fact.Of.Node(), s.attributes(fact)
		if entries[node] == nil {
			if node.Vertex == "" || facts.State(node) == "deleted" && !failed[node] {
				continue
			}
			add(node)
		}
		switch entry := entries[node]; {
		case attributes.Len() == 0 || s.Run.IsGone(node) && !failed[node]:
		case fact.Of.Capability != "":
			entry.Set("capabilities", append(data.ListAt(entry, "capabilities"), data.NewMap("capability", fact.Of.Capability, "attributes", attributes)))
		case fact.Of.Requirement != "":
			target := deployment.Entity{Vertex: fact.Of.Target, Instance: fact.Of.TargetInstance}
			entry.Set("relationships", append(data.ListAt(entry, "relationships"), data.NewMap(
				"requirement", fact.Of.Requirement, "target", target.Name(), "targetName", s.Run.NameOf(target), "targetInstance", int64(fact.Of.TargetInstance), "attributes", attributes)))
		default:
			entry.Set("attributes", attributes)
		}
	}
	return nodes
}

func (s Source) steps() []any {
	record := s.Run.State.Record
	steps := make([]any, len(s.Run.Plan.Steps))
	for i := range steps {
		d, status := s.Run.Describe(i), record.Status(i).String()
		switch {
		case record.IsDone(i) && record.Marks[i]&flow.FilteredOut != 0:
			status = "filtered"
		case record.IsDone(i):
			status = flow.Succeeded.String()
		case record.Status(i) == flow.Running && !s.Live:
			status = string(deployment.Interrupted)
		}
		step := data.NewMap("id", d.ID, "status", status)
		for _, pair := range [][2]string{
			{"node", d.Node}, {"operation", d.Operation}, {"delegate", d.Delegate}, {"task", d.Task}, {"state", d.State},
			{"host", d.Host}, {"cause", record.Notes[i].Cause},
		} {
			data.Put(step, pair[0], pair[1])
		}
		if log, ok := s.Log(d.ID); ok {
			step.Set("started", log.Started.Format(time.RFC3339))
			step.Set("seconds", log.Seconds)
			step.Set("attempts", int64(log.Attempts))
			// A later step may have shown a part of it to be a secret.
			step.Set("log", s.Run.Masker.Text(log.Text))
		}
		steps[i] = step
	}
	return steps
}
