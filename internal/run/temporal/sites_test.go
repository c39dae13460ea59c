package temporal

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/partitura/partitura/internal/dev/sshtest"
	"github.com/partitura/partitura/internal/dev/temporaltest"
)

func TestSites(t *testing.T) {
	t.Parallel()
	r := newRig(t, temporaltest.Options{})
	// An operation over SSH has none of the worker's variables.
	r.compile("RIG='"+r.folder+"' WORKER=${WORKER:-ssh}\n"+traced+`echo "the password is $db_password, and the token hush-made"
echo "api_token=hush-made" >>"$TOSCA_OUTPUTS"
echo "$db_password" >"$RIG/got"
[ "$TOSCA_NODE" != n2 ] || [ -e "$RIG/tried" ] || { touch "$RIG/tried"; exit 1; }
`, 3, 1)
	r.write("app.yaml", strings.Replace(r.read("app.yaml"), "{Standard: {", "{Standard: {inputs: {db_password: {type: string, default: hush-given}}, ", 1))
	r.start("tosca compile app.yaml -o app.clout").wait(0)
	r.write("routes.yaml", "computes: {n1: {queue: paris}}")
	r.write("empty.yaml", "computes: {}")
	r.write("paris.yaml", string(sshtest.Start(t).Inventory("n1")))
	r.write("other.key", strings.Repeat("k", minKey))
	const command = install + " --deployment sites --with inventory=routes.yaml --retries 1 --retry-delay 0.01"
	r.worker("centre", "--local")

	// Nothing runs while a site's worker has another key, or cannot reach its hosts.
	wrong := r.worker("wrong", "--local --queue paris", keyVariable+"="+r.folder+"/other.key")
	r.start(command).wait(1).says(`serves the task queue "paris", has another key`, keyVariable)
	wrong.signal(os.Interrupt)
	wrong.wait(0)
	wrong = r.worker("wrong", "--queue paris --with inventory="+r.folder+"/empty.yaml")
	r.start(command).wait(1).says("no connection: n1", `serves the task queue "paris"`)
	wrong.signal(os.Interrupt)
	if wrong.wait(0); r.read("trace") != "" {
		t.Fatalf("the trace is\n%s", r.read("trace"))
	}

	r.worker("paris", "--queue paris --with inventory="+r.folder+"/paris.yaml")
	r.start(command).wait(0).says("attempt 1 of 2 failed")
	if got, want := r.read("trace"), "start n0 centre\nend n0\nstart n1 ssh\nend n1\nstart n2 centre\nend n2\nstart n2 centre\nend n2\n"; got != want {
		t.Errorf("the trace is\n%swant\n%s", got, want)
	}
	if got := r.read("got"); got != "hush-given\n" {
		t.Errorf("the operation got the password %q", got)
	}

	r.keepHistory("retried", "clout/sites/run/1", 0)
	r.keepState("sites")
	r.assertRereads(runName{"sites", 1})
	c := r.client()
	r.await("the list of workflows", func() bool {
		return len(r.list(c, "WorkflowType = 'clout-run' AND ExecutionStatus = 'Completed'")) == 1
	})
	for _, found := range r.list(c, "") {
		stored, err := proto.Marshal(r.history(c, found.GetExecution().GetWorkflowId(), found.GetExecution().GetRunId()))
		if r.check(err); bytes.Contains(stored, []byte("hush-")) {
			t.Errorf("the history of %s has a secret", found.GetExecution().GetWorkflowId())
		}
	}

	status := "clout status --state state"
	r.start(status, keyVariable+"="+r.folder+"/other.key").wait(1).says("error[temporal-key]", "not in this machine's key file")
	oldKey, err := os.ReadFile(r.KeyFile)
	r.check(err)
	r.write("both.key", r.read("other.key")+"\n"+string(oldKey))
	r.start(status, keyVariable+"="+r.folder+"/both.key").wait(0).says("the password is ********, and the token ********")
	r.start(status, "TEMPORAL_NAMESPACE=absent").wait(1).says(`has no namespace "absent"`)
	r.start("clout-temporal worker --local", "TEMPORAL_NAMESPACE=absent").wait(1).says(`has no namespace "absent"`)
	r.start(status + " --deployment other").wait(1).says(`belongs to the deployment "sites"`)
	r.start(status + " --engine embedded").wait(1).says("this deployment's state is on Temporal")
	r.write("state/temporal.json", strings.Replace(r.read("state/temporal.json"), "sites", "lost", 1))
	r.start(install).wait(1).says(`the deployment "lost" was started in namespace "default"`, "does not have it")
	r.Kill()
	r.start(install).wait(1).says("cannot reach a Temporal server at "+r.Address, "temporal server start-dev")
}

func TestHostMovesToAnotherSite(t *testing.T) {
	t.Parallel()
	r := newRig(t, temporaltest.Options{})
	r.write("op.sh", `echo "$TOSCA_OPERATION $WORKER" >>"$RIG/trace"; [ ! -e "$RIG/fail.$TOSCA_OPERATION" ]`)
	r.write("app.yaml", `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: {type: Compute}
    app: {type: SoftwareComponent, requirements: [host: vm], interfaces: {Standard: {operations: {create: op.sh, delete: op.sh}}}}
`)
	r.start("tosca compile app.yaml -o app.clout").wait(0)
	r.worker("centre", "--local")
	for _, site := range []string{"paris", "rome"} {
		r.write(site+".yaml", "computes: {vm: {queue: "+site+"}}")
		r.worker(site, "--local --queue "+site)
	}
	r.start(install + " --with inventory=paris.yaml").wait(0)
	const update = "clout run update --deployed --state state"
	const move = update + " --with inventory=rome.yaml --replace vm"
	r.start(update+" --with inventory=rome.yaml").wait(1).says(`host "vm" is deployed on the workers of queue paris`, "--replace 'vm'")
	r.start(move).wait(1).says("error[would-delete]")

	// A move that fails on either machine goes on there.
	for _, operation := range []string{"delete", "create"} {
		r.write("fail.Standard."+operation, "")
		r.start(move + " --yes").wait(1).says("error[step-failed]")
		r.remove("fail.Standard." + operation)
	}
	r.start(update + " --yes").wait(0)
	r.start("clout run uninstall --deployed --state state").wait(0)
	want := "create paris\ndelete paris\ndelete paris\ncreate rome\ncreate rome\ndelete rome\n"
	if got := strings.ReplaceAll(r.read("trace"), "Standard.", ""); got != want {
		t.Errorf("the trace is\n%swant\n%s", got, want)
	}
}
