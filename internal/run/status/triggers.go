package status

import (
	"fmt"
	"io"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/progress"
)

// Triggers describes a run of clout notify that has ended, with an entry for each trigger of the topology.
func Triggers(run *deployment.Run) []any {
	entries, record := []any{}, run.State.Record
	for _, item := range data.ListAt(run.Plan.Data, graph.TriggersKey) {
		entry := item.(*data.Map).Clone()
		step, isPlanned := run.Plan.Find(data.StringAt(entry, "step"))
		entry.Delete("step")
		entry.Set("fired", isPlanned && record.IsDone(step))
		var instances []any
		for _, id := range data.ListAt(run.Plan.Steps[step].Data, graph.AfterKey) {
			gate, _ := run.Plan.Find(id.(string))
			if written := run.Plan.Steps[gate].Data; isPlanned && record.IsDone(gate) && written.Has(graph.NodeKey) && written.Get(graph.OriginKey) == run.Plan.Steps[step].Data.Get(graph.OriginKey) {
				instances = append(instances, run.NameOf(run.Subject(gate)))
			}
		}
		switch {
		case !isPlanned:
		case record.IsDone(step):
			entry.Set("instances", instances)
		case record.IsStopping():
			entry.Set("reason", "a step before it has failed")
		default:
			entry.Set("reason", "its condition does not hold")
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
