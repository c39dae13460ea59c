// Package status describes a deployment's state, as data and as text.
package status

import (
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// Source is what a status is made from.
type Source struct {
	Run *deployment.Run
	// Live says that an engine is at work on the run.
	Live        bool
	Log         func(id string) (state.Log, bool)
	ShowSecrets bool
}

// Describe returns the data that docs/running.md gives for clout status.
func Describe(s Source) *data.Map {
	summary := s.Run.State.Run
	if summary.Status == deployment.Running && !s.Live {
		summary.Status = deployment.Interrupted
	}
	report := data.NewMap("workflow", summary.Workflow, "status", string(summary.Status), "started", summary.Started.Format(time.RFC3339))
	if !summary.Ended.IsZero() {
		report.Set("ended", summary.Ended.Format(time.RFC3339))
	}
	report.Set("installed", s.Run.State.Installed)
	if summary.Status == deployment.Succeeded || summary.Status == deployment.Failed {
		data.Put(report, "outcomes", s.Run.Outcomes())
	}
	if summary.Status == deployment.Succeeded {
		outputs, _ := progress.Outputs(s.Run, s.ShowSecrets)
		data.Put(report, "outputs", outputs)
	}
	report.Set("nodes", s.nodes())
	report.Set("steps", s.steps())
	return report
}

func (s Source) attributes(fact deployment.Fact) *data.Map {
	attributes := fact.Attributes.Clone()
	attributes.Delete("state")
	shown := deployment.SimplifiedEntries(attributes)
	if !s.ShowSecrets {
		shown, _ = s.Run.Masker.Data(shown).(*data.Map)
	}
	return shown
}

// nodes lists the Clout's instances, and then any others that are still there.
func (s Source) nodes() []any {
	facts, entries := &s.Run.State.Facts, map[deployment.Entity]*data.Map{}
	failed := map[deployment.Entity]bool{}
	for step := range s.Run.Plan.Steps {
		if subject := s.Run.Subject(step); s.Run.State.Record.Status(step) == flow.Failed {
			failed[subject] = true
			subject.Installation = ""
			failed[subject] = true
		}
	}
	nodes := []any{}
	add := func(e deployment.Entity) {
		entry := data.NewMap("node", e.Name(), "instance", int64(e.Instance))
		data.Put(entry, "installation", e.Installation)
		if entry.Set("state", facts.State(e)); failed[e] {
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
		case attributes.Len() == 0:
		case fact.Of.Capability != "":
			entry.Set("capabilities", append(data.ListAt(entry, "capabilities"), data.NewMap("capability", fact.Of.Capability, "attributes", attributes)))
		case fact.Of.Requirement != "":
			target := deployment.Entity{Vertex: fact.Of.Target}
			entry.Set("relationships", append(data.ListAt(entry, "relationships"), data.NewMap(
				"requirement", fact.Of.Requirement, "target", target.Name(), "targetInstance", int64(fact.Of.TargetInstance), "attributes", attributes)))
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
