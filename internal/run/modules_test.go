//go:build unix

package run_test

import (
	_ "embed"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/partitura/partitura/internal/dev/sshtest"
	"github.com/partitura/partitura/internal/dev/testenv"
)

func (u user) says(text string, wanted ...string) {
	u.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			u.Fatalf("got %s\nwant %s", text, want)
		}
	}
}

// withProviders returns the start of a command line on which OpenTofu takes its providers from conda-forge's packages, and downloads none.
func (u user) withProviders(names ...string) string {
	u.Helper()
	return "env PARTITURA_CACHE=" + u.path("cache") + " TF_CLI_ARGS_init=-plugin-dir=" + u.providers(names...) + " "
}

// providers returns the folder of those packages.
func (u user) providers(names ...string) string {
	u.Helper()
	folder := filepath.Join(filepath.Dir(testenv.Program(u, "tofu")), "..", "plugins")
	if _, err := os.Stat(folder); err != nil {
		folder = filepath.Join(testenv.Root(u), ".ci", "tools", "plugins")
	}
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(folder, "registry.terraform.io", "hashicorp", name)); err != nil {
			testenv.Missing(u, "terraform-provider-"+name)
		}
	}
	return folder
}

func (u user) writeModule(module string) {
	testenv.Program(u, "tofu")
	u.check(os.MkdirAll(u.path("it"), 0o700))
	u.write("it/main.tf", module)
}

// compileModule makes app.clout, whose node "it" has the module as its create.
func (u user) compileModule(module, more string) {
	u.writeModule(module)
	u.write("app.yaml", `
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    it:
      type: Compute
      interfaces: {Standard: {operations: {create: it/main.tf}}}
`+more)
	u.expect(0, "tosca compile app.yaml -o app.clout")
}

func TestShopFromNoMachine(t *testing.T) {
	u, shop := newUser(t), filepath.Join(testenv.Root(t), "examples", "shop")
	for _, program := range []string{"tofu", "/usr/sbin/sshd", "ssh", "python3", "ps"} {
		testenv.Program(t, program)
	}
	var addresses []string
	expectPage := func(outputs, want string) {
		t.Helper()
		response, err := http.Get(strings.TrimSpace(strings.TrimPrefix(outputs, "url: ")))
		u.check(err)
		defer response.Body.Close()
		if page, _ := io.ReadAll(response.Body); string(page) != want {
			t.Fatalf("the page is %q, want %q", page, want)
		}
		for _, node := range u.status("state").Nodes {
			attributes, _ := node["attributes"].(map[string]any)
			for _, name := range []string{"ssh", "url"} {
				if text, ok := attributes[name].(string); ok {
					addresses = append(addresses, strings.Trim(text[strings.LastIndexAny(strings.TrimSuffix(text, "/"), "@/"):], "@/"))
				}
			}
		}
	}
	const uninstall = "clout run uninstall --deployed --state state"
	t.Cleanup(func() { _ = u.command(uninstall + " --force").Run() })
	u.expect(0, "tosca compile -o shop.clout", shop+"/serving.yaml")
	outputs, _ := u.expect(0, "clout run install shop.clout --state state --with", "inventory="+shop+"/inventory.yaml")
	expectPage(outputs, "storefront 0\napi 0\n")
	outputs, _ = u.expect(0, "clout run update --deployed --state state -i api_servers=2")
	expectPage(outputs, "storefront 0\napi 0\napi 1\n")
	u.expect(0, uninstall)
	if slices.Sort(addresses); len(slices.Compact(slices.Clone(addresses))) != 6 {
		t.Fatalf("the machines and the servers are %v", addresses)
	}
	for _, address := range addresses {
		u.await(address+" to close", func() bool {
			connection, err := net.Dial("tcp", address)
			if err == nil {
				connection.Close()
			}
			return err != nil
		})
	}
}

//go:embed testdata/slow.tf
var slowModule string

func TestStoppedDuringAnApply(t *testing.T) {
	const install, uninstall = "clout run install app.clout --state state --local", "clout run uninstall --deployed --state state"
	interrupted := func(t *testing.T, stop func(runner *os.Process, tofu int) error) user {
		u := newUser(t)
		u.compileModule(slowModule, "")
		u.write("hold", "")
		p := u.start(install)
		u.await("the second resource", func() bool { return strings.HasSuffix(u.read("tofu.pid"), "\n") })
		tofu, err := strconv.Atoi(strings.TrimSpace(u.read("tofu.pid")))
		u.check(err)
		u.check(stop(p.Process, tofu))
		p.finish()
		u.await("OpenTofu's end", func() bool { return !isAlive(tofu) })
		u.check(os.Remove(u.path("hold")))
		return u
	}
	for name, signal := range map[string]os.Signal{"Ctrl-C": os.Interrupt, "killed": os.Kill} {
		for _, commands := range [][]string{{install, uninstall}, {uninstall}} {
			t.Run(name+" then "+commands[0], func(t *testing.T) {
				u := interrupted(t, func(runner *os.Process, _ int) error { return runner.Signal(signal) })
				for _, command := range commands {
					u.expect(0, command)
				}
				if got := u.read("trace"); got != "make\ndestroy\n" {
					t.Errorf("the trace is %q", got)
				}
			})
		}
	}
	t.Run("OpenTofu is killed", func(t *testing.T) {
		u := interrupted(t, func(_ *os.Process, tofu int) error { return syscall.Kill(tofu, syscall.SIGKILL) })
		u.expectError("terraform_data.second, which it may have created", install)
		u.expect(0, install)
	})
}

func TestDriftIsFoundAndFixed(t *testing.T) {
	u := newUser(t)
	clout := u.withProviders("local") + "clout "
	u.write("op.sh", `[ -e "$WORK/trace" ] || echo life=first >"$TOSCA_OUTPUTS"; echo "${TOSCA_OPERATION#*.}" >>"$WORK/trace"`)
	u.compileModule(strings.ReplaceAll(`
terraform {
  required_providers { local = { source = "registry.terraform.io/hashicorp/local" } }
}
resource "local_file" "settings" {
  filename = "WORK/settings"
  content  = "right"
}
resource "local_file" "machine" {
  filename = "WORK/machine"
  content  = "up"
}
output "machine_id" { value = local_file.machine.id }
output "local" { value = true }`, "WORK", u.folder), `
    app: {type: SoftwareComponent, requirements: [host: it], interfaces: {Standard: {operations: {create: op.sh, delete: op.sh}}}}`)
	u.expect(0, clout+"run install app.clout --state state --local")
	u.expect(0, clout+"check --state state")

	u.write("settings", "wrong")
	table, _ := u.expect(1, clout+"check --state state")
	u.says(table, "its resources have drifted: OpenTofu would create local_file.settings")
	plan, _ := u.expect(0, clout+"plan update --deployed --state state")
	u.says(plan, "+ resource local_file.settings of it: create")
	u.expect(0, clout+"run update --deployed --state state")
	if u.read("settings") != "right" || u.read("trace") != "create\n" {
		t.Fatalf("the settings are %q, and the trace is %q", u.read("settings"), u.read("trace"))
	}

	// Nothing can be deleted on a machine that is gone.
	u.check(os.Remove(u.path("machine")))
	_, progress := u.expect(0, clout+"run update --deployed --state state")
	u.says(progress, `the machine of "it" is gone, so these are installed again: app`)
	if u.expect(0, clout+"check --state state"); u.read("trace") != "create\ncreate\n" {
		t.Fatalf("the trace is %q", u.read("trace"))
	}
	if status, _ := u.expect(0, clout+"status --state state"); strings.Contains(status, "life: first") {
		t.Errorf("the new instance has an attribute of the lost one:\n%s", status)
	}

	states, err := filepath.Glob(u.path("state/modules/*/module/it/terraform.tfstate"))
	u.check(err)
	u.check(os.Rename(states[0], u.path("away")))
	u.expectError("its OpenTofu state is missing", clout+"run uninstall --deployed --state state")
	u.check(os.Rename(u.path("away"), states[0]))
	if u.expect(0, clout+"run uninstall --deployed --state state"); u.read("settings")+u.read("machine") != "" {
		t.Error("a resource is left")
	}
}

func TestModuleKeepsItsBackend(t *testing.T) {
	u := newUser(t)
	module := "terraform {\n  backend \"local\" { path = \"" + u.path("own.tfstate") + "\" }\n}\nresource \"terraform_data\" \"only\" {}"
	u.compileModule(module, "")
	u.expect(0, "clout run install app.clout --state state --local")
	u.says(u.read("own.tfstate"), `"name":"only"`)

	u.compileModule(module, "    twin: {copy: it}")
	u.expectError("its module's backend holds the state of it", "clout run update app.clout --state state")

	// A worker that has not run the module has no such folder either.
	folders, _ := filepath.Glob(u.path("state/modules/it_*/module/it/.terraform"))
	u.check(os.RemoveAll(folders[0]))
	u.compileModule(strings.Replace(module, "own.tfstate", "other.tfstate", 1), "")
	u.expectError("its module's backend has changed and holds no state", "clout run update app.clout --state state")
	if u.expect(0, "clout run uninstall --deployed --state state"); strings.Contains(u.read("own.tfstate"), "only") {
		t.Error("the resource is left")
	}
}

func TestUninstallThatLeavesAResourceFails(t *testing.T) {
	u := newUser(t)
	u.compileModule(slowModule, `
  workflows:
    uninstall: {steps: {only: {target: it, filter: [private_address: [equal: elsewhere]], activities: [set_state: deleted]}}}`)
	u.expect(0, "clout run install app.clout --state state --local")
	u.expectError("no step has destroyed the resources of it", "clout run uninstall --deployed --state state")
	u.compileModule(slowModule, `
  workflows:
    uninstall: {steps: {only: {target: it, activities: [set_state: deleted]}}}`)
	if u.expect(0, "clout run uninstall app.clout --state state"); u.read("trace") != "make\ndestroy\n" {
		t.Errorf("the trace is %q", u.read("trace"))
	}
}

func TestMadeMachineMustShowItsKey(t *testing.T) {
	u, server := newUser(t), sshtest.Start(t)
	outputs := func(hostKey string) string {
		key, err := os.ReadFile(hostKey)
		u.check(err)
		return fmt.Sprintf("output \"ssh\" { value = %q }\noutput \"key\" { value = %q }\noutput \"host_key\" { value = %q }\n", server.Destination, server.Key, key)
	}
	const app = "    app: {type: SoftwareComponent, requirements: [host: it], interfaces: {Standard: {operations: {create: op.sh}}}}"
	u.write("op.sh", `echo "${SSH_CONNECTION:+ssh}" >`+u.path("trace"))
	u.compileModule(outputs(server.Key+".pub"), app)
	u.expectError("Host key verification failed", "clout run install app.clout --state state --local")
	u.compileModule(outputs(server.KnownHosts), app)
	if u.expect(0, "clout run install app.clout --state state --local"); u.read("trace") != "ssh\n" {
		t.Errorf("the trace is %q", u.read("trace"))
	}
}

func TestPlanShowsValuesAndNoSecret(t *testing.T) {
	u := newUser(t)
	u.compileModule(`
variable "word" {}
variable "count_of" {}
resource "terraform_data" "word" { input = var.word }
resource "terraform_data" "number" { input = var.count_of }`, `
  inputs: {db_password: {type: string}, n: {type: integer}}`)
	u.write("app.yaml", strings.Replace(u.read("app.yaml"), "it/main.tf", "{implementation: it/main.tf, inputs: {word: {get_input: db_password}, count_of: {get_input: n}}}", 1))
	u.expect(0, "tosca compile app.yaml -o app.clout")
	u.expect(0, "clout run install app.clout --state state --local -i db_password=hush<one> -i n=1")
	plan, _ := u.expect(0, "clout plan update --deployed --state state -i db_password=hush<two> -i n=2")
	if u.says(plan, "~ resource terraform_data.word of it: update\n    input\n"); strings.Contains(plan, "hush") {
		t.Errorf("the plan is\n%s", plan)
	}

	// The deployed value is still a secret when the new Clout has none.
	u.write("app.yaml", strings.NewReplacer("{get_input: db_password}", "plain", "db_password: {type: string}, ", "").Replace(u.read("app.yaml")))
	u.expect(0, "tosca compile app.yaml -o app.clout")
	plan, _ = u.expect(0, "clout plan update app.clout --state state -i n=2")
	if u.says(plan, "    input: 1 -> 2\n", "    input: ******** -> plain\n"); strings.Contains(plan, "hush") {
		t.Errorf("the plan is\n%s", plan)
	}
}
