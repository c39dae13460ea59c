package temporal

import (
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/temporaltest"
)

func TestLinesComeWhileAnOperationRuns(t *testing.T) {
	t.Parallel()
	r := newRig(t, temporaltest.Options{})
	r.write("op.sh", `echo "early $word"; while [ -e "$RIG/hold" ]; do sleep 0.1; done; echo late; echo "early $word"`)
	r.write("app.yaml", `
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {password: {type: string}}
  node_templates:
    it: {type: tosca.nodes.Root, interfaces: {Standard: {operations: {create: {implementation: op.sh, inputs: {word: {get_input: password}}}}}}}
`)
	r.write("hold", "")
	r.start("tosca compile app.yaml -o app.clout").wait(0)
	r.worker("only", "--local")
	run := r.start(install + " -v -i password=open-sesame")
	run.awaitOutput("it.create | early ********\n")
	r.remove("hold")
	var lines []string
	for line := range strings.Lines(run.wait(0).output()) {
		if text, ok := strings.CutPrefix(line, "it.create | "); ok {
			lines = append(lines, text)
		}
	}
	if got, want := strings.Join(lines, ""), "early ********\nlate\nearly ********\n"; got != want {
		t.Errorf("the lines are\n%swant\n%s", got, want)
	}
}

func TestExcerptKeepsWholeLines(t *testing.T) {
	var p printed
	p.open(task{Inline: 10})
	p.add("first\nsecond\n")
	p.add("3\n")
	if p.Skipped != 6 || p.Lines != "second\n3\n" {
		t.Errorf("it has skipped %d bytes, and keeps %q", p.Skipped, p.Lines)
	}
}
