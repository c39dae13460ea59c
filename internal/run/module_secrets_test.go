//go:build unix

package run_test

import (
	"bytes"
	"io/fs"
	"os"
	"testing"
)

// The file "valid" stands for a cloud, which accepts one token at a time.
const tokenModule = `
variable "token" {
  validation {
    condition     = var.token == file("${var.work}/valid")
    error_message = "The cloud refuses it."
  }
}
variable "work" {}
resource "terraform_data" "only" {
  provisioner "local-exec" { command = "echo make >>$WORK/trace" }
  provisioner "local-exec" {
    when    = destroy
    command = "echo destroy >>$WORK/trace"
  }
}`

func installWithToken(t *testing.T) user {
	u := newUser(t)
	u.writeModule(tokenModule)
	u.write("app.yaml", `
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {password: {type: string}}
  node_templates:
    it:
      type: tosca.nodes.Root
      interfaces: {Standard: {operations: {create: {implementation: it/main.tf, inputs: {token: {get_input: password}, work: `+u.folder+`}}}}}`)
	u.expect(0, "tosca compile app.yaml -o app.clout")
	u.write("valid", "hush-first")
	u.expect(0, "clout run install app.clout --state state --local -i password=hush-first")
	return u
}

func TestSecretVariablesAreStoredSealed(t *testing.T) {
	u := installWithToken(t)
	_, progress := u.expect(0, "clout run update --deployed --state state")
	u.says(progress, "with 0 steps")
	state := os.DirFS(u.path("state"))
	u.check(fs.WalkDir(state, ".", func(name string, _ fs.DirEntry, err error) error {
		// A plan is a zip file, in which the secret would not show. An envelope has base64.
		content, _ := fs.ReadFile(state, name)
		if bytes.Contains(content, []byte("hush-first")) || bytes.HasPrefix(content, []byte("PK")) || bytes.Contains(content, []byte(`"plain"`)) {
			t.Errorf("%s has the secret", name)
		}
		return err
	}))

	const uninstall = "env PARTITURA_KEY=another-key-that-has-sealed-nothing-so-far clout run uninstall --deployed --state state"
	u.expectError("PARTITURA_KEY", uninstall)
	if u.expect(0, uninstall+" -i password=hush-first"); u.read("trace") != "make\ndestroy\n" {
		t.Errorf("the trace is %q", u.read("trace"))
	}
}

func TestDestroyTakesARenewedSecret(t *testing.T) {
	u := installWithToken(t)
	u.write("valid", "hush-second")
	u.expectError("The cloud refuses it", "clout run uninstall --deployed --state state")
	if u.expect(0, "clout run uninstall --deployed --state state -i password=hush-second"); u.read("trace") != "make\ndestroy\n" {
		t.Errorf("the trace is %q", u.read("trace"))
	}
}
