package state_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/run/status"
)

func checkRefusal(t *testing.T, err error) {
	t.Helper()
	if problems, ok := errors.AsType[diag.Problems](err); !ok || problems[0].Code != "damaged-state" && problems[0].Code != "newer-format" {
		t.Fatalf("got %v", err)
	}
}

// FuzzEntries gets past the checksums: whatever is read can be shown and resumed.
func FuzzEntries(f *testing.F) {
	whole, err := state.Read(sample(f))
	if err != nil {
		f.Fatal(err)
	}
	root, err := deployment.Clouts(whole.Clout).Planned(whole.State.Run)
	if err != nil {
		f.Fatal(err)
	}
	// The Clout has a fuzz target of its own, and is most of the state.
	small, _ := state.InMemory(nil)
	*small.State = *whole.State
	if err := small.Begin(nil, false); err != nil {
		f.Fatal(err)
	}
	for _, key := range slices.Sorted(maps.Keys(whole.Entries())) {
		if !strings.HasPrefix(key, "clout/") {
			f.Add(key, whole.Entries()[key])
		}
	}
	f.Add("header", []byte(`{"steps":9000000000000000000}`))
	f.Add("header", []byte(`{"scopes":9000000000000000000}`))
	f.Add("step/000000001", []byte(`{"mark":17,"links":{"-1":true,"999":false},"fault":"x","cause":"y"}`))
	f.Add("scope/000000000", []byte(`{"phase":2,"fault":"x","cut":true}`))
	f.Add("scope/000000000", []byte(`{"phase":9}`))
	f.Add("fact/x", []byte(`{"of":{"vertex":"x","instance":-1,"capability":"c","requirement":"r"},"attributes":{"a":[1]},"outputs":{"o":1}}`))

	f.Fuzz(func(t *testing.T, key string, value []byte) {
		store, err := state.InMemory(small.JournalWith(key, value))
		if err != nil {
			checkRefusal(t, err)
			return
		}
		run, err := deployment.NewRun(t.Context(), root, store.State, deployment.Options{Dry: true})
		if err != nil {
			return
		}
		if err := status.WriteText(io.Discard, status.Describe(status.Source{Run: run, Log: store.Log})); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			for work := append(run.InFlight(), run.Advance(1)...); len(work) > 0; work = append(work[1:], run.Advance(1)...) {
				run.Pretend(work[0].Step)
			}
			run.Conclude(time.Time{})
			store.State.Record = store.State.Record.Retry(run.Plan, run.Plan)
		}
	})
}

// FuzzFiles overwrites a part of one file: the state is read whole, or refused.
func FuzzFiles(f *testing.F) {
	folder := sample(f)
	want := open(f, folder)
	f.Add(false, uint32(16), []byte{0xff})
	f.Add(false, uint32(2*4096+10), []byte{0xff, 0xff})
	f.Add(true, uint32(0), []byte{0, 0, 0, 1})
	f.Fuzz(func(t *testing.T, inJournal bool, at uint32, patch []byte) {
		folder := sample(t)
		path := filepath.Join(folder, map[bool]string{false: "state.db", true: "journal"}[inJournal])
		content, _ := os.ReadFile(path)
		copy(content[at%uint32(len(content)):], patch)
		if err := errors.Join(os.Remove(path), os.WriteFile(path, content, 0o600)); err != nil {
			t.Fatal(err)
		}
		if got := open(t, folder); got != want && got != "damaged-state" && got != "newer-format" {
			t.Fatalf("got %.200s", got)
		}
	})
}
