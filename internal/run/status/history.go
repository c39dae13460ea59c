package status

import (
	"io"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/progress"
)

func describeRun(run deployment.Summary, isLive bool) *data.Map {
	if run.Status == deployment.Running && !isLive {
		run.Status = deployment.Interrupted
	}
	entry := data.NewMap("number", int64(run.Number), "workflow", run.Workflow)
	data.Put(entry, "subject", strings.TrimPrefix(run.Subject, "*"))
	data.Put(entry, "cause", run.Cause)
	entry.Set("status", string(run.Status))
	entry.Set("started", run.Started.Format(time.RFC3339))
	if !run.Ended.IsZero() {
		entry.Set("ended", run.Ended.Format(time.RFC3339))
	}
	// A command works with the inputs of the deployment, and is given none.
	inputs, changes := &data.Map{}, []any{}
	if run.Subject == "" {
		inputs = data.MapAt(run.Shown.Map, "inputs").Clone()
	}
	entry.Set("inputs", inputs)
	data.Put(entry, "arguments", data.MapAt(run.Shown.Map, "arguments"))
	data.Put(entry, "flags", data.List(run.Orders))
	for _, change := range run.Changes {
		item := data.NewMap("instance", change.Instance, "action", change.Action)
		data.Put(item, "reason", change.Reason)
		changes = append(changes, item)
	}
	entry.Set("changes", changes)
	return entry
}

// History describes runs, of which the last may be live.
func History(runs []deployment.Summary, isLive bool) []any {
	entries := make([]any, len(runs))
	var before *data.Map
	for i, run := range runs {
		entry := describeRun(run, isLive && i == len(runs)-1)
		// Masked values look alike, so the stored ones are compared.
		var changed []any
		if run.Workflow == deployment.Install {
			before = nil
		}
		for name := range data.MapAt(entry, "inputs").All() {
			if !data.Equal(data.MapAt(run.Given.Map, name).Get(deployment.GivenKey), data.MapAt(before, name).Get(deployment.GivenKey)) {
				changed = append(changed, name)
			}
		}
		for name := range before.All() {
			if run.Workflow == deployment.Update && !run.Given.Has(name) {
				changed = append(changed, name)
			}
		}
		data.Put(entry, "changedInputs", changed)
		if entries[i] = entry; run.Workflow == deployment.Install || run.Workflow == deployment.Update && run.Status == deployment.Succeeded {
			before = run.Given.Map
		}
	}
	return entries
}

func titleOf(run *data.Map) string {
	return strings.TrimSpace(data.StringAt(run, "workflow") + " " + data.StringAt(run, "subject"))
}

// WriteHistory writes what History returns for people. Of a run's inputs it shows those that it has changed.
func WriteHistory(w io.Writer, entries []any) error {
	rows := [][]string{{"RUN", "STARTED", "STATUS", "WHAT"}}
	for _, item := range entries {
		run := item.(*data.Map)
		words, inputs := []string{titleOf(run)}, data.MapAt(run, "inputs")
		for _, name := range data.ListAt(run, "changedInputs") {
			if value, isGiven := inputs.Lookup(name.(string)); isGiven {
				words = append(words, "-i "+name.(string)+"="+oneLine(value))
			} else {
				words = append(words, "--forget-input "+name.(string))
			}
		}
		for name, value := range data.MapAt(run, "arguments").All() {
			words = append(words, "-a "+name+"="+oneLine(value))
		}
		for _, flag := range data.ListAt(run, "flags") {
			words = append(words, oneLine(flag))
		}
		if run.Has("cause") {
			words = append(words, "by "+data.StringAt(run, "cause"))
		}
		what := strings.Join(words, " ") + changesInShort(data.ListAt(run, "changes"))
		rows = append(rows, []string{oneLine(run.Get("number")), data.StringAt(run, "started"), data.StringAt(run, "status"), what})
	}
	return writeTable(w, rows)
}

func changesInShort(changes []any) string {
	byAction := &data.Ordered[[]string]{}
	for _, item := range changes {
		action := data.StringAt(item.(*data.Map), "action")
		byAction.Set(action, append(byAction.Get(action), data.StringAt(item.(*data.Map), "instance")))
	}
	var parts []string
	for action, instances := range byAction.All() {
		parts = append(parts, action+" "+progress.Some(instances))
	}
	return strings.TrimSuffix(": "+strings.Join(parts, "; "), ": ")
}
