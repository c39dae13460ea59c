//go:build unix

package temporal

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/partitura/partitura/internal/dev/temporaltest"
	"github.com/partitura/partitura/internal/dev/testenv"
)

// Each worker has a disk of its own, and the first is killed during an apply.
func TestModuleStateFollowsTheDeployment(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "tofu")
	r := newRig(t, temporaltest.Options{})
	r.check(os.Mkdir(r.folder+"/vm", 0o700))
	module, err := os.ReadFile("../testdata/slow.tf")
	r.check(err)
	r.write("vm/main.tf", string(module))
	r.write("holda", "")
	r.write("inventory.yaml", "creates: {vm: {module: vm}}")
	r.write("app.yaml", "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template: {node_templates: {vm: {type: Compute}}}")
	r.start("tosca compile app.yaml -o app.clout").wait(0)
	disks := t.TempDir()
	worker := func(name string) *process {
		return r.worker(name, "--local", "WORK="+r.folder, "PARTITURA_CACHE="+filepath.Join(disks, name))
	}

	first := worker("a")
	run := r.start(install + " --with inventory=inventory.yaml --heartbeat-timeout 2")
	r.await("the second resource", func() bool { return r.read("tofua.pid") != "" })
	first.kill()
	second := worker("b")
	run.wait(0)
	second.signal(os.Interrupt)
	second.wait(0)

	worker("c")
	r.start("clout run update --deployed --state state").wait(0).says("with 0 steps")
	r.start("clout check --state state").wait(0).says("passed")
	r.start("clout run uninstall --deployed --state state").wait(0)
	if got, want := r.read("trace"), "make a\ndestroy c\n"; got != want || r.read("tofub.pid") == "" || r.read("tofuc.pid") != "" {
		t.Errorf("only b may finish the second resource, and the trace is\n%swant\n%s", got, want)
	}
	if left, _ := filepath.Glob(disks + "/*/modules/*/*/module/*.tfstate*"); len(left) > 0 {
		t.Errorf("workers still have %v", left)
	}
}
