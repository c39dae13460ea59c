package status

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
)

// The results of a check.
const (
	passed    = "passed"
	failed    = "failed"
	unchecked = "unchecked"
	// answers is that of a host with no check of its own.
	answers = "answers"
)

// Checks describes a run of clout check that has ended, with an entry for each instance and allocated host.
func Checks(run *deployment.Run, logOf func(id string) string) (entries []any, failures int) {
	rows, silent := &data.Ordered[*data.Map]{}, map[string]bool{}
	for i, step := range run.Plan.Steps {
		d, e := run.Describe(i), run.Subject(i)
		row := instanceEntry(run, e)
		if d.Delegate != "" && step.Data.Has(graph.ProviderKey) {
			row = data.NewMap("name", data.StringAt(step.Data, graph.ProviderKey)+"/"+data.StringAt(step.Data, graph.HostKey))
		} else if record := run.State.Facts.Instance(e); record != nil {
			data.Put(row, "host", run.HostName(record.Host))
			row.Set("state", string(record.Stage))
		}
		row = cmp.Or(rows.Get(data.StringAt(row, "name")), row)
		rows.Set(data.StringAt(row, "name"), row)
		switch result := row.Get("result"); {
		case result == failed:
		case run.State.Record.Status(i) == flow.Failed:
			silent[d.Host] = silent[d.Host] || d.Delegate == deployment.Check
			row.Set("result", failed)
			row.Set("cause", run.State.Record.Notes[i].Cause)
			data.Put(row, "log", run.Masker.Text(logOf(d.ID)))
		case d.Delegate == deployment.Check:
			row.Set("result", cmp.Or(result, any(answers)))
		case step.Action != flow.Synchronize:
			row.Set("result", passed)
		case result == nil:
			row.Set("result", unchecked)
		}
		if cause := troubleOf(run, e, silent); cause != "" && step.Action != flow.Delegate && row.Get("result") != failed {
			row.Set("result", failed)
			row.Set("cause", cause)
		}
	}
	for _, e := range run.Missing() {
		if names := run.State.Run.Subject; names == "*" || strings.Contains(" "+names+" ", " "+e.Name()+" ") {
			row := instanceEntry(run, e)
			row.Set("state", run.State.Facts.State(e))
			row.Set("result", failed)
			row.Set("cause", "it does not exist")
			rows.Set(run.NameOf(e), row)
		}
	}
	entries = []any{}
	for _, row := range rows.All() {
		if entries = append(entries, row); row.Get("result") == failed {
			failures++
		}
	}
	return entries, failures
}

// troubleOf says what is known to be wrong with an instance, whatever its own check says.
func troubleOf(run *deployment.Run, e deployment.Entity, silent map[string]bool) string {
	switch record := run.State.Facts.Instance(e); {
	case record == nil:
	case record.Host.Name != "" && silent[run.HostName(record.Host)]:
		return "its host does not answer"
	case record.Fault != "":
		return fmt.Sprintf("its %s has failed", record.Fault)
	case record.Stage != deployment.Started:
		return "it is " + string(record.Stage)
	}
	return ""
}

// WriteChecks writes what Checks returns for people.
func WriteChecks(w io.Writer, entries []any) error {
	rows := [][]string{{"INSTANCE", "HOST", "RESULT"}}
	for _, item := range entries {
		entry := item.(*data.Map)
		result := data.StringAt(entry, "result")
		switch result {
		case unchecked:
			result = "no check"
		case failed:
			log := strings.TrimSpace(data.StringAt(entry, "log"))
			result = strings.TrimSuffix(fmt.Sprintf("failed: %s: %s", entry.Get("cause"), log[strings.LastIndexByte(log, '\n')+1:]), ": ")
		}
		rows = append(rows, []string{data.StringAt(entry, "name"), cmp.Or(data.StringAt(entry, "host"), "-"), result})
	}
	return writeTable(w, rows)
}
