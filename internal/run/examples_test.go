//go:build unix

package run_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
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
