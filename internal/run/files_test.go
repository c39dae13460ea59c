//go:build unix

package run_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/sshtest"
)

func TestFolderAndRepositoryOverSSH(t *testing.T) {
	u := newUser(t)
	repository := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, password, _ := r.BasicAuth(); name != "deploy" || password != "open-sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, "echo \"seen=$(cat site/a.txt) ${SSH_CONNECTION:+ssh}\" >\"$TOSCA_OUTPUTS\"\r\n")
	}))
	defer repository.Close()
	u.write("hosts.yaml", string(sshtest.Start(t).Inventory("vm")))
	u.check(os.Mkdir(u.path("site"), 0o700))
	u.write("site/a.txt", "page")
	u.write("app.yaml", strings.NewReplacer("URL", repository.URL, "PLACE", u.path("www")).Replace(`
tosca_definitions_version: tosca_simple_yaml_1_3
repositories:
  shelf: {url: URL, credential: {user: deploy, token: {get_input: password}}}
topology_template:
  inputs: {password: {type: string}}
  node_templates:
    vm: {type: Compute}
    app:
      type: SoftwareComponent
      requirements: [host: vm]
      artifacts:
        setup: {type: Bash, file: setup.sh, repository: shelf}
        site: {type: File, file: site, deploy_path: PLACE}
      interfaces: {Standard: {operations: {create: setup}}}
  outputs:
    seen: {value: {get_operation_output: [app, Standard, create, seen]}}
`))
	u.expect(0, "tosca compile app.yaml -o app.clout")
	const install = "clout run install app.clout --state state --with inventory=hosts.yaml -i"
	u.expectError("401 Unauthorized", install, "password=wrong")
	if stdout, _ := u.expect(0, install, "password=open-sesame"); stdout != "seen: page ssh\n" || u.read("www/a.txt") != "page" {
		t.Errorf("the outputs are %s, and the deployed file holds %q", stdout, u.read("www/a.txt"))
	}
}

func TestAliasIsNoAddress(t *testing.T) {
	u := newUser(t)
	server := sshtest.Start(t)
	login, address, _ := strings.Cut(server.Destination, "@")
	_, port, _ := strings.Cut(address, ":")
	u.write("config", "Host db\n  HostName 127.0.0.1\n  User "+login+"\n  Port "+port+"\n")
	u.check(os.WriteFile(u.path("ssh"), []byte("#!/bin/sh\nPATH=${PATH#*:} exec ssh -F \"$WORK/config\" \"$@\"\n"), 0o700))
	u.write("hosts.yaml", strings.Replace(string(server.Inventory("vm")), server.Destination, "db", 1))
	u.write("app.yaml", `
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: {vm: {type: Compute}}
  outputs: {address: {value: {get_attribute: [vm, private_address]}}}
`)
	u.expect(0, "tosca compile app.yaml -o app.clout")
	stdout, _ := u.expect(0, "env", "PATH="+u.folder+":"+os.Getenv("PATH"), "clout", "run", "install", "app.clout", "--state", "state", "--with", "inventory=hosts.yaml")
	if !strings.Contains(stdout, "127.0.0.1") {
		t.Errorf("the outputs are %s", stdout)
	}
}
