//go:build unix

package run_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/sshtest"
	"github.com/partitura/partitura/internal/dev/testenv"
)

func fetch(url string) (string, error) {
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	return string(page), err
}

func TestMessageOfTheDay(t *testing.T) {
	testenv.Program(t, "python3")
	for _, hosts := range []string{"--local", "--with inventory=hosts.yaml"} {
		t.Run(strings.Fields(hosts)[0], func(t *testing.T) {
			u := newUser(t)
			if hosts != "--local" {
				u.write("hosts.yaml", string(sshtest.Start(t).Inventory("vm")))
			}
			u.expect(0, "tosca compile -o motd.clout", filepath.Join(testenv.Root(t), "examples", "motd", "motd.yaml"))
			flags := " motd.clout --state state -f json " + hosts
			t.Cleanup(func() { _ = u.command("clout run uninstall" + flags).Run() })
			deploy := func(workflow, wantPage string, inputs ...string) string {
				stdout, _ := u.expect(0, "clout run "+workflow+flags, inputs...)
				var outputs struct{ URL string }
				u.check(json.Unmarshal([]byte(stdout), &outputs))
				if page, err := fetch(outputs.URL); err != nil || page != wantPage {
					t.Fatalf("after %s, got %q, %v", workflow, page, err)
				}
				return outputs.URL
			}
			deploy("install", "<h1>Message of the day</h1>\n<p>Hello from Partitura</p>\n",
				"-i", "port=0", "-i", "store_port=0", "-i", "folder="+u.path("my site"), "-i", `store_password=it's "$x"`)
			// Only the store's own values change. It comes back on another port, which the web server must learn.
			deploy("update", "<h1>Message of the day</h1>\n<p>Moved</p>\n", "-i", "message=Moved")
			url := deploy("update", "<h1>News</h1>\n<p>1 &lt; 2</p>\n", "-i", "title=News", "-i", "message=1 < 2")

			u.expect(0, "clout run uninstall"+flags)
			if _, err := fetch(url); err == nil {
				t.Error("the web server still answers")
			}
			if _, err := os.Stat(u.path("my site")); err == nil {
				t.Error("its folder is left")
			}
		})
	}
}

func TestPlaybookOverSSH(t *testing.T) {
	u := newUser(t)
	testenv.Program(t, "ansible-playbook")
	u.write("hosts.yaml", string(sshtest.Start(t).Inventory("vm")))
	u.write("play.yaml", `
- hosts: all
  gather_facts: false
  tasks:
    - shell: echo "$SSH_CONNECTION"
      register: seen
    - shell: {cmd: 'cat >"$TOSCA_OUTPUTS"', stdin: "{{ {'client': seen.stdout.split()[0], 'workers': workers + 1} | to_json }}"}
      delegate_to: localhost
`)
	u.write("app.yaml", `
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: {type: Compute}
    app:
      type: SoftwareComponent
      requirements: [host: vm]
      interfaces: {Standard: {operations: {create: {implementation: play.yaml, inputs: {workers: 3}}}}}
  outputs:
    workers: {value: {get_operation_output: [app, Standard, create, workers]}}
`)
	u.expect(0, "tosca compile app.yaml -o app.clout")
	if stdout, _ := u.expect(0, "clout run install app.clout --state state --with inventory=hosts.yaml"); stdout != "workers: 4\n" {
		t.Errorf("the outputs are %s", stdout)
	}
	if left, _ := filepath.Glob(u.path("tmp/clout.*")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestHostsOverSSHAreCheckedAndMoved(t *testing.T) {
	u, first, second := newUser(t), sshtest.Start(t), sshtest.Start(t)
	u.write("first.yaml", string(first.Inventory("vm0")))
	u.write("second.yaml", string(second.Inventory("vm0")))
	u.write("op.sh", fmt.Sprintf("echo $TOSCA_OPERATION >>'%s'\n", u.path("trace")))
	u.write("app.yaml", `
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm0: {type: Compute}
    app: {type: SoftwareComponent, requirements: [host: vm0], interfaces: {Standard: {operations: {create: op.sh, delete: op.sh}}}}
`)
	u.expect(0, "tosca compile app.yaml -o app.clout")
	u.expect(0, "clout run install app.clout --state state --with inventory=first.yaml")
	first.Refuse(1000)
	if stdout, _ := u.expect(1, "clout check --state state --timeout 3"); !regexp.MustCompile(`vm0 +vm0 +failed.*\napp +vm0 +failed: its host does not answer`).MatchString(stdout) {
		t.Errorf("the check says\n%s", stdout)
	}
	first.Refuse(0)
	u.expect(0, "clout check --state state")

	const move = "clout run update --deployed --state state --with inventory=second.yaml"
	u.expectError("and this run binds it to", move)
	reaches := func(line string) [2]bool {
		before := [2]int{first.Connections(), second.Connections()}
		u.expect(0, line)
		return [2]bool{first.Connections() > before[0], second.Connections() > before[1]}
	}
	if got := reaches(move + " --replace vm0 --yes"); got != [2]bool{true, true} {
		t.Errorf("the move reaches %v", got)
	}
	// --local must not displace the machine that the state remembers.
	if got := reaches("clout run uninstall app.clout --state state --local"); got != [2]bool{false, true} {
		t.Errorf("the uninstall reaches %v", got)
	}
	if got := u.read("trace"); got != strings.Repeat("Standard.create\nStandard.delete\n", 2) {
		t.Errorf("the operations are\n%s", got)
	}
}
