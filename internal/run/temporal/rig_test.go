package temporal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc"

	"github.com/partitura/partitura/internal/cli"
	"github.com/partitura/partitura/internal/dev/temporaltest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"tosca":          func() { os.Exit(cli.Tosca()) },
		"clout":          func() { os.Exit(cli.Clout()) },
		"clout-temporal": func() { os.Exit(cli.CloutTemporal(Engine{})) },
	})
}

// patience is only reached by a test that fails.
const patience = 2 * time.Minute

// rig is a server and a client's folder. Operations find that folder in $RIG.
type rig struct {
	testing.TB
	*temporaltest.Server
	folder string
}

func newRig(tb testing.TB, options temporaltest.Options) *rig {
	return &rig{tb, temporaltest.Start(tb, options), tb.TempDir()}
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(name, text string) {
	r.Helper()
	r.check(os.WriteFile(filepath.Join(r.folder, name), []byte(text), 0o600))
}

func (r *rig) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.folder, name))
	return string(text)
}

func (r *rig) remove(name string) {
	r.Helper()
	r.check(os.Remove(filepath.Join(r.folder, name)))
}

// traced is an operation that notes its start and its end, and lasts while a file holds it.
const traced = `echo "start $TOSCA_NODE $WORKER" >>"$RIG/trace"
[ ! -e "$RIG/hold.$TOSCA_NODE" ] || echo "$TOSCA_NODE is on $WORKER"
while [ -e "$RIG/hold.$TOSCA_NODE" ]; do sleep 0.1; done
echo "end $TOSCA_NODE" >>"$RIG/trace"
echo "made=by $TOSCA_NODE" >"$TOSCA_OUTPUTS"
`

// compile makes app.clout, of the nodes n0, n1 and so on, in so many chains side by side.
func (r *rig) compile(script string, nodes, chains int) {
	var template strings.Builder
	template.WriteString(`tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Part:
    derived_from: tosca.nodes.Root
    attributes: {made: {type: string}}
    interfaces: {Standard: {operations: {create: op.sh}}}
topology_template:
  outputs: {first: {value: {get_attribute: [n0, made]}}}
  node_templates:
`)
	for i := range nodes {
		fmt.Fprintf(&template, "    n%d:\n      type: Part\n", i)
		if i >= chains {
			fmt.Fprintf(&template, "      requirements: [dependency: n%d]\n", i-chains)
		}
	}
	r.write("op.sh", script)
	r.write("app.yaml", template.String())
	r.start("tosca compile app.yaml -o app.clout").wait(0)
}

func (r *rig) await(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("waited in vain for %s; the trace is\n%s", what, r.read("trace"))
		}
	}
}

func (r *rig) awaitTrace(text string) {
	r.Helper()
	r.await(text, func() bool { return strings.Contains(r.read("trace"), text) })
}

// assertOnce checks that each node's operation has ended once, and has started once but for those repeated.
func (r *rig) assertOnce(nodes int, repeated map[string]bool) {
	r.Helper()
	trace := r.read("trace")
	for i := range nodes {
		node, want := fmt.Sprint("n", i), 1
		if repeated[node] {
			want = 2
		}
		if starts, ends := strings.Count(trace, "start "+node+" "), strings.Count(trace, "end "+node+"\n"); starts != want || ends != 1 {
			r.Fatalf("%s has started %d times and ended %d times, want %d and 1:\n%s", node, starts, ends, want, trace)
		}
	}
}

// process is one of our programs. Both its outputs go to one file.
type process struct {
	*rig
	command *exec.Cmd
	log     string
	exited  chan struct{}
}

func (r *rig) start(line string, variables ...string) *process {
	r.Helper()
	return r.startIn(r.folder, line, variables...)
}

func (r *rig) startIn(folder, line string, variables ...string) *process {
	r.Helper()
	words, scratch := strings.Fields(line), r.TempDir()
	p := &process{r, exec.Command(words[0], words[1:]...), filepath.Join(scratch, "log"), make(chan struct{})}
	log, err := os.Create(p.log)
	r.check(err)
	defer log.Close()
	p.command.Dir, p.command.Stdout, p.command.Stderr = folder, log, log
	p.command.Env = append(append(r.Environ(), "RIG="+r.folder, "TMPDIR="+scratch), variables...)
	temporaltest.EndWithTest(p.command)
	r.check(p.command.Start())
	go func() {
		_ = p.command.Wait()
		close(p.exited)
	}()
	r.Cleanup(func() {
		if p.kill(); r.Failed() {
			output := p.output()
			r.Logf("%s:\n%s", line, output[max(0, len(output)-3000):])
		}
	})
	return p
}

// worker starts one in a folder of its own, so that it has none of the client's files.
func (r *rig) worker(name, flags string, variables ...string) *process {
	r.Helper()
	p := r.startIn(r.TempDir(), "clout-temporal worker "+flags, append(variables, "WORKER="+name)...)
	p.awaitOutput("msg=ready")
	return p
}

func (p *process) output() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

func (p *process) awaitOutput(text string) {
	p.Helper()
	p.await(text, func() bool {
		select {
		case <-p.exited:
			p.says(text)
		default:
		}
		return strings.Contains(p.output(), text)
	})
}

func (p *process) says(texts ...string) *process {
	p.Helper()
	for _, text := range texts {
		if !strings.Contains(p.output(), text) {
			p.Fatalf("%s does not say %q", p.command.Args, text)
		}
	}
	return p
}

func (p *process) signal(signal os.Signal) {
	p.Helper()
	if err := p.command.Process.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		p.check(err)
	}
}

func (p *process) kill() {
	p.signal(os.Kill)
	<-p.exited
}

func (p *process) wait(status int) *process {
	p.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.Fatalf("%s does not end", p.command.Args)
	}
	if got := p.command.ProcessState.ExitCode(); got != status {
		p.Fatalf("%s: the exit status is %d, want %d", p.command.Args, got, status)
	}
	return p
}

func (r *rig) client(options ...grpc.DialOption) client.Client {
	r.Helper()
	c, err := client.Dial(client.Options{
		HostPort: r.Address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler)), ConnectionOptions: client.ConnectionOptions{DialOptions: options},
	})
	r.check(err)
	r.Cleanup(c.Close)
	return c
}

func (r *rig) list(c client.Client, query string) []*workflow.WorkflowExecutionInfo {
	r.Helper()
	page, err := c.ListWorkflow(context.Background(), &workflowservice.ListWorkflowExecutionsRequest{Query: query})
	r.check(err)
	return page.GetExecutions()
}

func (r *rig) history(c client.Client, id, segment string) *history.History {
	r.Helper()
	h := &history.History{}
	for events := c.GetWorkflowHistory(context.Background(), id, segment, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		r.check(err)
		h.Events = append(h.Events, event)
	}
	return h
}

// segments returns the histories of a run, in order.
func (r *rig) segments(c client.Client, id string) (all []*history.History) {
	r.Helper()
	for segment := ""; len(all) == 0 || segment != ""; {
		h := r.history(c, id, segment)
		all, segment = append([]*history.History{h}, all...), h.Events[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId()
	}
	return all
}

// delete does what the end of a namespace's retention would.
func (r *rig) delete(c client.Client, closed *workflow.WorkflowExecutionInfo) {
	r.Helper()
	_, err := c.WorkflowService().DeleteWorkflowExecution(context.Background(), &workflowservice.DeleteWorkflowExecutionRequest{
		Namespace: client.DefaultNamespace, WorkflowExecution: closed.GetExecution(),
	})
	r.check(err)
}
