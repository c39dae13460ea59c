package planning

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
)

// A shape is a template of about so many nodes, in two releases.
type shape func(nodes, release int) string

func stacks(nodes, release int) string {
	var t topology
	for i := range nodes / 5 {
		on := func(name, host string, more ...linkSpec) nodeSpec {
			return nodeSpec{name: fmt.Sprint(name, i), setting: release, links: append(more, linkSpec{requirement: "host", target: fmt.Sprint(host, i)})}
		}
		t = append(t, nodeSpec{name: fmt.Sprint("vm", i), isCompute: true}, on("dbms", "vm"), on("db", "dbms"), on("web", "vm"),
			on("app", "web", linkSpec{requirement: "connects", target: fmt.Sprint("db", i)}))
		t[len(t)-1].operations = nodeOperations
	}
	return t.source()
}

// chain hosts each node on the one before.
func chain(nodes, release int) string {
	t := topology{{name: "n0", isCompute: true, release: release}}
	for i := 1; i < nodes; i++ {
		t = append(t, nodeSpec{name: fmt.Sprint("n", i), operations: []string{"create"}, links: []linkSpec{{requirement: "host", target: fmt.Sprint("n", i-1)}}})
	}
	return t.source()
}

// crowd has all instances of one node on one host, each configuring one target.
func crowd(nodes, release int) string {
	return topology{
		{name: "vm", isCompute: true},
		{name: "db"},
		{name: "app", count: nodes, release: release, operations: []string{"create"}, links: []linkSpec{
			{requirement: "host", target: "vm"},
			{"connects", "db", []string{"pre_configure_target", "post_configure_target", "remove_source"}},
		}},
	}.source()
}

// serial writes one step for each node, all of which need the first.
func serial(nodes, _ int) string {
	t := topology{{name: "n0"}}
	var steps strings.Builder
	for i := range nodes {
		if i > 0 {
			t = append(t, nodeSpec{name: fmt.Sprint("n", i), links: []linkSpec{{requirement: "dependency", target: "n0"}}})
		}
		fmt.Fprintf(&steps, "        s%d: {target: n%[1]d, activities: [set_state: creating, set_state: started], on_success: s%d}\n", i, i+1)
	}
	return t.source() + "  workflows:\n    install:\n      steps:\n" + steps.String() + fmt.Sprintf("        s%d:\n", nodes)
}

// recovering restarts all instances of one node, with a recovery for when one does not stop.
func recovering(nodes, _ int) string {
	return topology{{name: "app", count: nodes, operations: []string{"stop", "start"}}}.source() + `  workflows:
    restart:
      steps:
        down: {target: app, activities: [call_operation: Standard.stop, set_state: stopped], on_success: up, on_failure: mark}
        up: {target: app, activities: [call_operation: Standard.start, set_state: started]}
        mark: {target: app, activities: [set_state: error]}
`
}

func TestRecoveryOfAClusterRacesOnlyWithWhatCanStillRun(t *testing.T) {
	source := recovering(40, 0)
	_, problems := plan(t, compile(t, source), "restart", nil)
	wantCodes(t, problems)

	// The last instance alone has a step that a failure does not hold back.
	source += "        aside: {target: app, instances: [39], activities: [set_state: started]}\n"
	_, problems = tryPlan(t, compile(t, source), "restart", nil)
	if !slices.ContainsFunc(problems, func(p diag.Problem) bool { return strings.Contains(p.Message, `nothing orders state "error"`) }) {
		t.Errorf("the problems are %v, want a race with the recovery", problems)
	}
}

func TestLinksGrowLinearly(t *testing.T) {
	for name, write := range map[string]shape{"chain": chain, "crowd": crowd, "serial": serial} {
		steps, problems := plan(t, compile(t, write(300, 0)), "install", arguments{"concurrent": "true"})
		wantCodes(t, problems)
		links := 0
		for _, s := range steps {
			links += len(s.After)
		}
		if links > 2*len(steps) {
			t.Errorf("%s: %d steps have %d links", name, len(steps), links)
		}
	}
}

func TestInliningCannotDoubleWithoutEnd(t *testing.T) {
	source := topology{{name: "n"}}.source() + "  workflows:\n    w40: {steps: {s: {target: n, activities: [set_state: started]}}}\n"
	for i := range 40 {
		source += fmt.Sprintf("    w%d: {steps: {s: {activities: [inline: w%d, inline: w%[2]d]}}}\n", i, i+1)
	}
	if c, problems := tryPlan(t, compile(t, source), "w0", nil); c != nil || problems[0].Code != "limit" {
		t.Errorf("the problems are %v, want a limit", problems)
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, benchmark := range []struct {
		name, workflow string
		write          shape
		given          arguments
	}{
		{"stacks", "install", stacks, nil}, {"stacks", "update", stacks, nil},
		{"chain", "install", chain, nil}, {"chain", "update", chain, arguments{"batch": "1"}},
		{"crowd", "install", crowd, nil}, {"crowd", "uninstall", crowd, nil}, {"crowd", "update", crowd, arguments{"batch": "2", "surge": "2"}},
		{"serial", "install", serial, nil}, {"recovering", "restart", recovering, nil},
	} {
		for _, nodes := range []int{1000, 10000} {
			b.Run(fmt.Sprint(benchmark.name, "/", benchmark.workflow, "/", nodes), func(b *testing.B) {
				c := compile(b, benchmark.write(nodes, 1))
				run := func() (*clout.Clout, error) { return tryPlan(b, c, benchmark.workflow, benchmark.given) }
				if benchmark.workflow == "update" {
					old := asOld(b, compile(b, benchmark.write(nodes, 0)))
					run = func() (*clout.Clout, error) { return tryPlan(b, c, "update", benchmark.given, old) }
				}
				for b.Loop() {
					if planned, err := run(); planned == nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
