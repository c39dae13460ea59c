package temporal

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/sshtest"
	"github.com/partitura/partitura/internal/dev/temporaltest"
	"github.com/partitura/partitura/internal/dev/testenv"
)

// The worker has none of the client's files, and the host is reached over SSH.
func TestEveryKindOfFile(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ansible-playbook")
	r := newRig(t, temporaltest.Options{})
	repository := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "echo \"seen=$(cat site/a.txt) ${SSH_CONNECTION:+ssh}\" >\"$TOSCA_OUTPUTS\"\r\n")
	}))
	defer repository.Close()
	r.check(os.MkdirAll(r.folder+"/site/empty", 0o700))
	r.check(os.MkdirAll(r.folder+"/roles/greet/tasks", 0o700))
	large := strings.Repeat("x", 1<<20+1)
	r.write("site/a.txt", "page")
	r.write("site/large.bin", large)
	r.write("roles/greet/tasks/main.yaml", `[set_stats: {data: {greeting: from a role}}]`)
	r.write("play.yaml", `[{hosts: all, gather_facts: false, roles: [greet]}]`)
	r.write("hosts.yaml", string(sshtest.Start(t).Inventory("vm")))
	r.write("app.yaml", strings.NewReplacer("URL", repository.URL, "PLACE", r.folder+"/www").Replace(`
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: {type: Compute}
    app:
      type: SoftwareComponent
      requirements: [host: vm]
      artifacts: {site: {type: File, file: site, deploy_path: PLACE}}
      interfaces: {Standard: {operations: {create: URL/setup.sh, start: play.yaml}}}
  outputs:
    seen: {value: {get_operation_output: [app, Standard, create, seen]}}
    greeting: {value: {get_operation_output: [app, Standard, start, greeting]}}
`))
	r.start("tosca compile app.yaml -o app.clout").wait(0)
	r.worker("only", "--with inventory="+r.folder+"/hosts.yaml")
	r.start(install).wait(0).says("seen: page ssh", "greeting: from a role")
	if _, err := os.Stat(r.folder + "/www/empty"); err != nil || r.read("www/a.txt") != "page" || r.read("www/large.bin") != large {
		t.Errorf("the folder has not arrived whole: %v", err)
	}
}
