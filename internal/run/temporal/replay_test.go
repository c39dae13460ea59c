package temporal

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	sdk "go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

// TestReplay fails if the workflow has changed in a way that would break a run
// under way. A released history is never replaced: a new version adds its own.
func TestReplay(t *testing.T) {
	paths, _ := filepath.Glob("testdata/v*/*.json.gz")
	if len(paths) == 0 {
		t.Fatal("there are no histories")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			stored, err := os.ReadFile(path)
			must(err)
			text, err := gzip.NewReader(bytes.NewReader(stored))
			must(err)
			history, err := client.HistoryFromJSON(text, client.HistoryJSONOptions{})
			must(err)
			replayer := sdk.NewWorkflowReplayer()
			replayer.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: runType})
			must(replayer.ReplayWorkflowHistory(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), history))
		})
	}
}

// keepHistory stores one segment of a run for TestReplay, if KEEP_HISTORIES is set.
func (r *rig) keepHistory(name, id string, segment int) {
	if os.Getenv("KEEP_HISTORIES") == "" {
		return
	}
	text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(r.segments(r.client(), id)[segment])
	r.check(err)
	machine, err := os.Hostname()
	r.check(err)
	text = regexp.MustCompile(`\b`+regexp.QuoteMeta(machine)+`([@:"])`).ReplaceAll(text, []byte("machine$1"))
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(text)
	r.check(err)
	r.check(w.Close())
	folder := fmt.Sprint("testdata/v", workflowVersion)
	r.check(os.MkdirAll(folder, 0o755))
	r.check(os.WriteFile(filepath.Join(folder, name+".json.gz"), packed.Bytes(), 0o644))
}
