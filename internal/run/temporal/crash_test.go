//go:build unix

package temporal

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/dev/temporaltest"
)

const install = "clout run install app.clout --state state --engine temporal"

// midRun starts two workers and a run of twelve operations, and holds n4 and n5.
func midRun(t *testing.T, options temporaltest.Options, flags string) (r *rig, workers map[string]*process, client *process) {
	r = newRig(t, options)
	r.compile(traced, 12, 2)
	r.write("hold.n4", "")
	r.write("hold.n5", "")
	workers = map[string]*process{"a": r.worker("a", "--local --grace 0.1"), "b": r.worker("b", "--local --grace 0.1")}
	client = r.start(install + flags)
	r.awaitTrace("start n4 ")
	r.awaitTrace("start n5 ")
	client.awaitOutput("n4.create on n4: started")
	client.awaitOutput("n5.create on n5: started")
	return r, workers, client
}

func (r *rig) release() {
	r.remove("hold.n4")
	r.remove("hold.n5")
}

// holder returns the worker that has n4, and the nodes that it has.
func (r *rig) holder() (name string, nodes map[string]bool) {
	trace := r.read("trace")
	if name = "a"; strings.Contains(trace, "start n4 b") {
		name = "b"
	}
	return name, map[string]bool{"n4": true, "n5": strings.Contains(trace, "start n5 "+name)}
}

func TestKilledWorker(t *testing.T) {
	t.Parallel()
	r, workers, client := midRun(t, temporaltest.Options{}, " --deployment shop --heartbeat-timeout 2")
	victim, lost := r.holder()
	showsLog := func(log string) bool {
		return strings.Contains(r.start("clout status --deployment shop -f json").wait(0).output(), `"log": "`+log+`"`)
	}
	line := "n4 is on " + victim + `\n`
	r.await("the status to show a line", func() bool { return showsLog(line) })
	workers[victim].kill()
	time.Sleep(4 * time.Second)
	if !showsLog(line) {
		t.Error("the status lacks the line while the run waits for the worker")
	}
	r.await("n4 to run again", func() bool { return strings.Count(r.read("trace"), "start n4 ") == 2 })
	r.release()
	client.wait(0).says("note: n4.create: it was in flight when its worker stopped, and runs again", "[12/12]", "first: by n0")
	if !showsLog(line + `[its worker has stopped here]\nn4 is on ` + map[string]string{"a": "b", "b": "a"}[victim] + `\n`) {
		t.Error("the log lacks the line of the killed worker")
	}
	r.assertOnce(12, lost)
	r.keepHistory("lost", "clout/shop/run/1", 0)
}

func TestRestartedServer(t *testing.T) {
	t.Parallel()
	r, _, client := midRun(t, temporaltest.Options{OnDisk: true}, " --deployment shop --heartbeat-timeout 2")
	r.Kill()
	// One operation ends with nobody to tell, and the activities of both time out.
	r.remove("hold.n4")
	r.awaitTrace("end n4")
	time.Sleep(3 * time.Second)
	r.Restart()
	r.awaitTrace("end n10")
	r.remove("hold.n5")
	client.wait(0).says("[12/12]", "first: by n0")
	r.assertOnce(12, nil)
	r.keepHistory("reclaimed", "clout/shop/run/1", 0)
}

func TestKilledClient(t *testing.T) {
	t.Parallel()
	if signal.Ignored(syscall.SIGHUP) {
		// Under nohup the client would ignore it too. A handler is not inherited.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	r, _, client := midRun(t, temporaltest.Options{Settings: []string{"limit.historyCount.suggestContinueAsNew=70"}}, "")
	client.kill()
	// A new history falls due, and must not wait forever for n5.
	r.remove("hold.n4")
	r.awaitTrace("end n10")
	r.start("clout status --state state -f json").wait(0).says(`"status": "running"`)

	// Only the same command may attach.
	r.start("clout run uninstall app.clout --state state").wait(1).says(`another run, of "install", is using this state`)
	r.start(install + " -a concurrent=true").wait(1).says("another run")
	client = r.start(install)
	client.awaitOutput("install: resuming")
	client.signal(syscall.SIGHUP)
	client.wait(130).says("attaching to the run", "the run is left to the workers")

	client = r.start(install)
	client.awaitOutput("install: resuming")
	r.remove("hold.n5")
	client.wait(0).says("[12/12] n11.create", "first: by n0")
	r.assertOnce(12, nil)
}

func TestStops(t *testing.T) {
	t.Parallel()
	r, workers, client := midRun(t, temporaltest.Options{}, " --deployment shop")
	starts := func(node string) int { return strings.Count(r.read("trace"), "start "+node+" ") }

	// A worker that is stopped hands its operations back.
	victim, _ := r.holder()
	workers[victim].signal(syscall.SIGTERM)
	workers[victim].wait(0).says("handed back")
	r.await("n4 to run again", func() bool { return starts("n4") == 2 })

	// Ctrl-C stops the operations, and the same command resumes.
	client.signal(os.Interrupt)
	client.wait(130).says("n4.create: it was in flight when its worker stopped", "install: interrupted")
	r.keepHistory("stopped", "clout/shop/run/1", 0)
	r.start("clout status --deployment shop -f json").wait(0).says(`"status": "interrupted"`, "n4 is on "+victim+`\n[its worker has stopped here]`)
	r.remove("hold.n4")
	client = r.start(install)
	client.awaitOutput("n10.create on n10: done")
	client.says("n4.create: it was in flight when the run stopped")

	// What a terminated run has finished is not lost.
	r.check(r.client().TerminateWorkflow(context.Background(), "clout/shop/run/2", "", "a test"))
	client.wait(130)
	for _, worker := range workers {
		worker.kill()
	}
	before := starts("n5")
	client = r.start(install)
	client.awaitOutput(`waiting for a worker of the task queue "clout"`)
	r.worker("c", "--local")
	r.await("n5 to run again", func() bool { return starts("n5") > before })
	r.remove("hold.n5")
	client.wait(0).says("resuming, with 4 of 12 steps left", "first: by n0")
	if starts("n0") != 1 || starts("n4") != 3 || starts("n10") != 1 {
		t.Errorf("the trace is\n%s", r.read("trace"))
	}
}

func TestCallOutlivesItsClient(t *testing.T) {
	t.Parallel()
	const call = "clout call n0 Standard.create --state state"
	r := newRig(t, temporaltest.Options{})
	r.compile(traced, 1, 1)
	r.worker("a", "--local")
	r.start(install).wait(0)
	r.write("hold.n0", "")
	client := r.start(call)
	client.awaitOutput("n0.create on n0: started")
	client.kill()
	r.start("clout check --state state").wait(1).says(`another run, of "call", is using this state`)
	client = r.start(call)
	client.awaitOutput("attaching to the run")
	r.remove("hold.n0")
	client.wait(0).says("by n0")
	if count := strings.Count(r.read("trace"), "start n0 "); count != 2 {
		t.Errorf("the operation has run %d times", count)
	}
}
