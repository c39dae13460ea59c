package temporal

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"go.temporal.io/api/enums/v1"

	"github.com/partitura/partitura/internal/dev/temporaltest"
)

// stateSample is a deployment at rest, as a server holds it.
type stateSample struct {
	Key    string            `json:"key"`
	Head   json.RawMessage   `json:"head"`
	Chunks map[string][]byte `json:"chunks"`
}

func TestReleasedStatesOpen(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/state-*.json.gz")
	if len(paths) != format {
		t.Fatalf("there are %d samples for %d formats", len(paths), format)
	}
	for _, path := range paths {
		r := newRig(t, temporaltest.Options{})
		var sample stateSample
		r.check(json.NewDecoder(readSample(t, path)).Decode(&sample))
		r.check(os.WriteFile(r.KeyFile, []byte(sample.Key), 0o600))
		s := &server{Client: r.client()}
		r.check(s.putRecord(t.Context(), headID("sites"), sample.Head, enums.WORKFLOW_ID_CONFLICT_POLICY_FAIL))
		for id, chunk := range sample.Chunks {
			r.check(s.putRecord(t.Context(), id, chunk, enums.WORKFLOW_ID_CONFLICT_POLICY_FAIL))
		}
		r.start("clout status --deployment sites -f json").wait(0).says(`"installed": true`, `"made": "by n2"`, `"attempts": 2`)
		r.updatesSample()

		r.check(s.putRecord(t.Context(), headID("later"), head{Format: format + 1}, enums.WORKFLOW_ID_CONFLICT_POLICY_FAIL))
		r.start("clout status --deployment later").wait(1).says("error[newer-format]")
	}
}

// updatesSample takes the deployment of TestSites through a second day.
func (r *rig) updatesSample() {
	// The released sample has the script of a rig that is gone, so its nodes are kept.
	r.compile(traced, 4, 1)
	r.worker("centre", "--local")
	const update = "clout run update app.clout --deployment sites"
	r.start(update).wait(1).says("error[would-delete]", "replace n0")
	r.start(update + " --keep n0 --keep n1 --keep n2").wait(0).says("first: by n0")
	r.start("clout diff app.clout --deployment sites --exit-code").wait(0)
	r.start("clout history --deployment sites").wait(0).says("succeeded  install", "add n3")
	if got, want := r.read("trace"), "start n3 centre\nend n3\n"; got != want {
		r.Errorf("the trace is\n%swant\n%s", got, want)
	}
}

// keepState stores a sample for TestReleasedStatesOpen, if KEEP_SAMPLES is set.
func (r *rig) keepState(deployment string) {
	if os.Getenv("KEEP_SAMPLES") == "" {
		return
	}
	key, err := os.ReadFile(r.KeyFile)
	r.check(err)
	s, sample := &server{Client: r.client(), namespace: "default"}, stateSample{Key: string(key), Chunks: map[string][]byte{}}
	r.check(s.getRecord(context.Background(), headID(deployment), &sample.Head))
	var h head
	r.check(json.Unmarshal(sample.Head, &h))
	for _, piece := range h.Journal {
		for i := range piece.Chunks {
			var chunk []byte
			r.check(s.getRecord(context.Background(), piece.chunkID(i), &chunk))
			sample.Chunks[piece.chunkID(i)] = chunk
		}
	}
	text, err := json.Marshal(sample)
	r.check(err)
	r.check(writeSample(fmt.Sprintf("testdata/state-%d.json.gz", format), text))
}
