package status

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/progress"
)

// Triggers describes a run of clout notify that has ended, with an entry for each trigger of the topology.
func Triggers(run *deployment.Run) []any {
	entries := []any{}
	for _, item := range data.ListAt(run.Plan.Data, graph.TriggersKey) {
		entry := item.(*data.Map).Clone()
		step, isPlanned := run.Plan.Find(data.StringAt(entry, "step"))
		entry.Delete("step")
		if entry.Set("fired", isPlanned && run.State.Record.IsDone(step)); isPlanned {
			instances, reason := verdictOf(run, step)
			data.Put(entry, "instances", instances)
			data.Put(entry, "reason", reason)
		}
		for _, s := range run.Scalings() {
			if s.Trigger == fmt.Sprint(entry.Get("policy"), "/", entry.Get("trigger")) {
				entry.Set("scales", append(data.ListAt(entry, "scales"), data.NewMap("node", s.Node, "input", s.Input, "from", int64(s.From), "to", int64(s.To))))
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

// verdictOf reads the steps that a trigger's own waits for, of which each tests the condition for one instance.
func verdictOf(run *deployment.Run, step int) (instances []any, reason string) {
	record, written := run.State.Record, run.Plan.Steps[step].Data
	reason = "its condition does not hold"
	for _, id := range data.ListAt(data.MapAt(written, graph.JoinKey), "or") {
		gate, _ := run.Plan.Find(id.(string))
		switch note := record.Notes[gate]; {
		case note.Cause != "":
			return nil, note.Cause
		case record.IsDone(gate) && record.IsDone(step):
			instances = append(instances, run.NameOf(run.Subject(gate)))
		case !slices.Contains(slices.Collect(maps.Values(note.Links)), false):
			reason = "a step before it has failed"
		default:
			reason = cmp.Or(run.Shortfall(gate), reason)
		}
	}
	if instances != nil {
		return instances, ""
	}
	return nil, reason
}

// WriteTriggers writes what Triggers returns for people.
func WriteTriggers(w io.Writer, entries []any) error {
	rows := [][]string{{"POLICY", "TRIGGER", "RESULT"}}
	for _, item := range entries {
		entry := item.(*data.Map)
		var instances []string
		for _, name := range data.ListAt(entry, "instances") {
			instances = append(instances, name.(string))
		}
		result := "not fired: " + data.StringAt(entry, "reason")
		if data.BoolAt(entry, "fired") {
			result = "fired for " + progress.Some(instances)
		}
		for _, item := range data.ListAt(entry, "scales") {
			scale := item.(*data.Map)
			result += fmt.Sprintf("; it scales %s from %d to %d", scale.Get("node"), scale.Get("from"), scale.Get("to"))
		}
		rows = append(rows, []string{data.StringAt(entry, "policy"), data.StringAt(entry, "trigger"), result})
	}
	if len(entries) == 0 {
		rows = [][]string{{"No policy has a trigger."}}
	}
	return writeTable(w, rows)
}
