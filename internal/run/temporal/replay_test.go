package temporal

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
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
	paths, _ := filepath.Glob("testdata/history-*/*.json.gz")
	if len(paths) == 0 {
		t.Fatal("there are no histories")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			history, err := client.HistoryFromJSON(readSample(t, path), client.HistoryJSONOptions{})
			if err != nil {
				t.Fatal(err)
			}
			replayer := sdk.NewWorkflowReplayer()
			replayer.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: runType})
			if err := replayer.ReplayWorkflowHistory(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), history); err != nil {
				t.Error(err)
			}
		})
	}
}

// keepHistory stores one segment of a run for TestReplay, if KEEP_SAMPLES is set.
func (r *rig) keepHistory(name, id string, segment int) {
	if os.Getenv("KEEP_SAMPLES") == "" {
		return
	}
	text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(r.segments(r.client(), id)[segment])
	r.check(err)
	machine, err := os.Hostname()
	r.check(err)
	text = regexp.MustCompile(`\b`+regexp.QuoteMeta(machine)+`([@:"])`).ReplaceAll(text, []byte("machine$1"))
	r.check(writeSample(fmt.Sprintf("testdata/history-%d/%s.json.gz", workflowVersion, name), text))
}

func writeSample(path string, text []byte) error {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(text)
	return errors.Join(err, w.Close(), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, packed.Bytes(), 0o644))
}

func readSample(t *testing.T, path string) io.Reader {
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	return text
}
