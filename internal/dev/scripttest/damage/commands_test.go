package damage_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/cli"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/run/status"
	"github.com/partitura/partitura/internal/script/host"
)

var (
	scriptsUses = commands("convert DAMAGED -f json", "scripts list DAMAGED", "scripts get my.report DAMAGED", "scripts put my.other.report SCRIPT DAMAGED")
	commandUses = append(commands(
		"plan WORKFLOW DAMAGED", "plan update DAMAGED --from VALID", "diff VALID DAMAGED", "diff DAMAGED VALID",
		"run install DAMAGED --dry-run --local", "package DAMAGED", "kubernetes DAMAGED -o FOLDER",
	), scriptsUses...)
)

// commands returns a use for each command line of clout.
func commands(lines ...string) (all []use) {
	for _, line := range lines {
		all = append(all, use{"clout " + line, func(t *testing.T, damaged *data.Map, s sample) diag.Problems {
			folder, words := t.TempDir(), strings.Fields(line)
			for i, word := range words {
				switch word {
				case "WORKFLOW":
					words[i] = s.workflow
				case "FOLDER":
					words[i] = filepath.Join(folder, word)
				case "DAMAGED":
					words[i] = save(t, folder, word, fileOf(t, damaged))
				case "VALID":
					words[i] = save(t, folder, word, fileOf(t, s.root))
				case "SCRIPT":
					words[i] = save(t, folder, word, []byte("'use strict';"))
				}
			}
			return command(t, folder, words)
		}})
	}
	return all
}

func save(t *testing.T, folder, name string, content []byte) string {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// command fails the test unless clout is done, or tells of an error and writes nothing.
func command(t *testing.T, folder string, words []string) (problems diag.Problems) {
	var streams [3]*os.File
	for i := range streams {
		var err error
		if streams[i], err = os.CreateTemp(folder, ""); err != nil {
			t.Fatal(err)
		}
		defer streams[i].Close()
	}
	exit := cli.CloutWithin(append(words, "-m", "json"), streams[0], streams[1], streams[2])
	output, _ := os.ReadFile(streams[1].Name())
	messages, _ := os.ReadFile(streams[2].Name())
	var told []struct{ Severity, Code, Message, File string }
	if err := json.Unmarshal(messages, &told); err != nil {
		t.Fatalf("%v ends with the status %d: %s", words, exit, messages)
	}
	for _, p := range told {
		// This is how a Go error shows that nothing has explained.
		if p.Code == "unwritable" {
			t.Errorf("%v: %s", words, p.Message)
		}
		if p.Severity == "error" {
			problems = append(problems, diag.Problem{Code: p.Code, Message: p.Message, Range: diag.Range{File: p.File}})
		}
	}
	// A dry run tells of its steps as it goes.
	isRehearsal := slices.Contains(words, "--dry-run")
	if exit != min(len(problems), 1) || exit != 0 && len(output) > 0 && !isRehearsal {
		t.Errorf("%v ends with the status %d, %d bytes of output and the problems %s", words, exit, len(output), messages)
	}
	return problems
}

// deploy does what clout run and clout status do, but executes nothing, as a
// damaged operation could do anything. The second operation fails once.
func deploy(t *testing.T, damaged *data.Map, s sample) diag.Problems {
	var journal []byte
	executed := 0
	options := engine.Options{Parallel: 1, Execute: func(context.Context, executor.Request) executor.Result {
		if executed++; executed == 2 {
			return executor.Result{Failure: "exit status 1"}
		}
		return executor.Result{Address: "127.0.0.1"}
	}}
	open := func() *state.Store {
		store, err := state.InMemory(journal)
		if err != nil {
			t.Fatal(err)
		}
		return store
	}
	for _, workflow := range append([]string{"install", "install"}, slices.Compact([]string{s.workflow, "uninstall"})...) {
		store := open()
		command := launch.Command{Workflow: workflow, Root: damaged, Local: true, Script: host.Options{Timeout: 20 * time.Second}}
		l, problems := launch.Prepare(t.Context(), command, store.State, store.Clout, time.Time{})
		if _, found := crash(problems); found {
			return problems
		}
		if l == nil || l.Mode == launch.Finished {
			continue
		}
		if err := engine.Run(t.Context(), l, store, progress.NewTeller(l.Run, progress.Lines(io.Discard, false)), options); err != nil {
			t.Fatal(err)
		}
		if store.State.Run.Status == deployment.Failed && len(progress.Failures(l.Run, func(string) string { return "" })) == 0 {
			t.Errorf("%s fails without a cause", workflow)
		}
		journal = store.Snapshot()
		store = open()
		run, err := deployment.Reopen(t.Context(), store.State, deployment.Options{Clouts: store.Clout})
		if err == nil {
			err = status.WriteText(io.Discard, status.Describe(status.Source{Run: run, Log: store.Log}))
		}
		if err != nil {
			t.Fatalf("the status after %s: %v", workflow, err)
		}
	}
	return nil
}

// The samples have no scripts, so this Clout has little else.
func TestDamagedScripts(t *testing.T) {
	root := change(withoutScripts(emptyClout(t)), codec.Path{"metadata", "puccini", "scriptlets"},
		data.NewMap("my", data.NewMap("report", "'use strict';", "other", data.NewMap("helper", ""))))
	for _, path := range places(root) {
		if path[0] != "metadata" || len(path) > 2 && path[2] != "scriptlets" {
			continue
		}
		for _, oddity := range []any{dropped{}, nil, "x", int64(7), []any{"x"}, data.NewMap("a.b", nil)} {
			for _, use := range scriptsUses {
				if problem, found := crash(use.run(t, change(root, path, oddity).(*data.Map), sample{})); found {
					t.Errorf("%s with %v at %s: %v", use.name, oddity, path, problem)
				}
			}
		}
	}
}
