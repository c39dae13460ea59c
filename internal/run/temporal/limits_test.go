package temporal

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/temporaltest"
)

// The server's limits are lowered here, until a small plan would break each if nothing were done.
func TestLimits(t *testing.T) {
	t.Parallel()
	r := newRig(t, temporaltest.Options{Settings: []string{
		"limit.historyCount.suggestContinueAsNew=60", "limit.historyCount.error=200",
		"limit.blobSize.error=524288", "limit.numPendingActivities.error=5",
	}})
	large := make([]byte, 3<<20)
	_, err := rand.NewChaCha8([32]byte{}).Read(large)
	r.check(err)
	r.write("large.bin", string(large))
	r.compile(traced+`[ "$TOSCA_NODE" != n0 ] || {
  { sha256sum || shasum -a 256; } <large.bin >"$RIG/sum"
  echo "bulk=$(head -c 700000 large.bin | base64 | tr -d '\n')" >>"$TOSCA_OUTPUTS"
}
`, 40, 4)
	r.write("app.yaml", strings.Replace(r.read("app.yaml"), "create: op.sh", "create: {implementation: {primary: op.sh, dependencies: [large.bin]}}", 1))
	r.start("tosca compile app.yaml -o app.clout").wait(0)
	r.worker("a", "--local")
	r.worker("b", "--local")
	r.start(install+" --deployment wide --parallel 4").wait(0).says("[40/40]", "first: by n0")
	r.assertOnce(40, nil)
	if want := fmt.Sprintf("%x", sha256.Sum256(large)); !strings.HasPrefix(r.read("sum"), want) {
		t.Errorf("the operation got a file with the digest %s, want %s", r.read("sum"), want)
	}
	c := r.client()
	if segments := r.segments(c, "clout/wide/run/1"); len(segments) < 3 {
		t.Errorf("the run has %d histories, want several", len(segments))
	}
	r.keepHistory("continued", "clout/wide/run/1", 1)

	// The sweep leaves only the state, which does not need the run's history.
	h := head{}
	r.check(decode(r.history(c, headID("wide"), "").Events[0].GetWorkflowExecutionStartedEventAttributes().GetInput(), &h))
	records := 1
	for _, piece := range h.Journal {
		records += piece.Chunks
	}
	r.await("the sweep", func() bool {
		return len(r.list(c, "WorkflowType = 'clout-sweep' AND ExecutionStatus = 'Completed'")) == 1 && len(r.list(c, "ExecutionStatus = 'Running'")) == records
	})
	for _, closed := range r.list(c, "ExecutionStatus != 'Running'") {
		r.delete(c, closed)
	}
	r.await("the deletions", func() bool { return len(r.list(c, "ExecutionStatus != 'Running'")) == 0 })
	r.start("clout status --state state -f json").wait(0).says(`"status": "succeeded"`, `"made": "by n39"`, `"bulk"`)
	r.start(install).wait(0).says("it has succeeded already")
	r.start("clout run uninstall app.clout --state state").wait(0)
}
