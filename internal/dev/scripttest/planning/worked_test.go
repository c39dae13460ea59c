package planning

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/dev/testenv"
)

// These are the worked examples of the TOSCA Workflow Proposal.

func example(t *testing.T, name string) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", name, "service.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(source), "say.sh", "op.sh")
}

func edited(t *testing.T, source string, pairs ...string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(source, pair[0]) {
			t.Fatalf("the template has no %q", pair[0])
		}
		source = strings.Replace(source, pair[0], pair[1], 1)
	}
	return source
}

func wantOrders(t *testing.T, steps []step, chosen func(step) bool, want int) {
	t.Helper()
	if got := countOrders(t, steps, chosen); got != want {
		t.Errorf("there are %d valid orders, want %d", got, want)
	}
}

func wantCodes(t *testing.T, problems diag.Problems, want ...string) {
	t.Helper()
	var got []string
	for _, problem := range problems {
		got = append(got, problem.Severity.String()+" "+problem.Code)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the problems are %q, want %q:\n%v", got, want, problems)
	}
}

func wantSequence(t *testing.T, steps []step, want string) {
	t.Helper()
	var got []string
	for _, s := range steps {
		got = append(got, s.Node+"."+s.State+strings.TrimPrefix(s.Operation, "Standard.")+s.Delegate)
	}
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("the steps are %v, want %v", got, strings.Fields(want))
	}
	wantOrders(t, steps, anyStep, 1)
}

func TestE1StepsJoin(t *testing.T) {
	steps, problems := plan(t, compile(t, `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  workflows:
    example:
      steps:
        A: {on_success: [B, C]}
        B: {on_success: [D]}
        C: {on_success: [D]}
        D:
        E: {on_success: [C, F]}
        F:
`), "example", nil)
	wantCodes(t, problems)
	wantOrders(t, steps, anyStep, 21)
	origins, after := map[string]string{}, map[string]string{}
	for _, s := range steps {
		origins[s.ID], after[s.Origin] = s.Origin, ""
		for _, id := range s.After {
			after[s.Origin] += origins[id]
		}
	}
	if got, want := fmt.Sprint(after), "map[A: B:A C:AE D:BC E: F:E]"; got != want {
		t.Errorf("the steps wait for %s, want %s", got, want)
	}
}

func TestE2TwoNodesOverlapOnOneCompute(t *testing.T) {
	steps, problems := plan(t, compile(t, example(t, "tomcat")), "install", nil)
	wantCodes(t, problems, "warning host-overlap")
	for i, rival := range []string{"Standard.create", "Standard.start"} {
		want := fmt.Sprintf(`operation %q of "mysql" is not ordered against operation "Standard.create" of "tomcat"`, rival)
		if notes := problems[0].Notes; len(notes) != 2 || notes[i].Message != want {
			t.Errorf("the notes are %v, want %s", notes, want)
		}
	}
	// Tomcat's three steps fall anywhere among MySQL's six.
	wantOrders(t, steps, anyStep, 84)
	wantOrders(t, steps, isOperation, 3)
}

func e3(t *testing.T, stateBeforeStart string) string {
	t.Helper()
	return edited(t, example(t, "tomcat"),
		"topology_template:", `node_types:
  MySQL:
    derived_from: tosca.nodes.DBMS
    attributes: {version: {type: integer}, is_master: {type: boolean}}
    capabilities: {database_endpoint: tosca.capabilities.Endpoint.Database}
  Tomcat:
    derived_from: tosca.nodes.WebServer
    requirements:
      - database_endpoint: {capability: tosca.capabilities.Endpoint.Database, relationship: tosca.relationships.ConnectsTo}
topology_template:`,
		"      type: tosca.nodes.DBMS", "      type: MySQL",
		"      type: tosca.nodes.WebServer", "      type: Tomcat",
		"on_success: [mysql_install, tomcat_install]", "on-success: {serial: [mysql_install, tomcat_install]}",
		"mysql_install:\n", "mysql_install:\n          preconditions: {state: initial, attributes: {version: 10, is_master: true}}\n",
		"tomcat_install:\n", "tomcat_install:\n          preconditions: {state: initial}\n",
		"tomcat_start:\n", "tomcat_start:\n          preconditions: {state: "+stateBeforeStart+", requirements: {database_endpoint: available}}\n")
}

func TestE3PreconditionsAndASerialList(t *testing.T) {
	steps, problems := plan(t, compile(t, e3(t, "created")), "install", nil)
	wantCodes(t, problems)
	wantSequence(t, steps, `compute.install mysql.creating mysql.create mysql.created mysql.starting mysql.start mysql.started
		tomcat.creating tomcat.create tomcat.created tomcat.starting tomcat.start tomcat.started`)

	source := e3(t, "initial")
	_, problems = tryPlan(t, compile(t, source), "install", nil)
	wantCodes(t, problems, "error wrong-state")
	line := strings.Split(source, "\n")[problems[0].Range.Line-1]
	if !strings.Contains(problems[0].Message, `node "tomcat" is "created" by then`) || !strings.Contains(line, "tomcat_start:") {
		t.Errorf("%v, at %q", problems, line)
	}
}

func TestE4Backup(t *testing.T) {
	source := edited(t, example(t, "backup"),
		"          on-failure: recover\n", "",
		"        recover:\n          activity: {inline: resume}\n", "",
		"set_state: stopped", "set_state: tosca.interfaces.node.lifecycle.Standard.stopped")
	c, problems := tryPlan(t, compile(t, source), "backup", nil)
	wantCodes(t, problems)
	wantSequence(t, stepsOf(t, c, "backup"), `ws.stopping ws.stop ws.stopped db.stopping db.stop db.Backup.backup
		db.starting db.start db.started ws.starting ws.start ws.started`)
	if got := fmt.Sprint(planOf(c, "backup").Get("features")); got != "[preconditions filters]" {
		t.Errorf("the features are %s", got)
	}
}

func software(name string) nodeSpec {
	return nodeSpec{name: name, operations: nodeOperations, links: []linkSpec{{requirement: "host", target: "compute"}}}
}

func TestE5OneSoftwareHasOneOrder(t *testing.T) {
	steps, problems := plan(t, compile(t, topology{{name: "compute", isCompute: true}, software("s")}.source()), "install", nil)
	wantCodes(t, problems)
	wantSequence(t, steps, "compute.install s.creating s.create s.created s.configuring s.configure s.configured s.starting s.start s.started")
}

func TestE6AnyInterleavingOnOneComputeVerifies(t *testing.T) {
	nodes := topology{{name: "compute", isCompute: true}, software("software"), software("software_2")}.source()
	lifecycle := []string{
		"set_state: creating", "call_operation: Standard.create", "set_state: created",
		"set_state: configuring", "call_operation: Standard.configure", "set_state: configured",
		"set_state: starting", "call_operation: Standard.start", "set_state: started",
	}
	type stretch struct {
		node     string
		from, to int
	}
	for name, stretches := range map[string][]stretch{
		"one then the other": {{"software", 0, 9}, {"software_2", 0, 9}},
		"the reverse":        {{"software_2", 0, 9}, {"software", 0, 9}},
		"interleaved":        {{"software", 0, 3}, {"software_2", 0, 6}, {"software", 3, 9}, {"software_2", 6, 9}},
	} {
		t.Run(name, func(t *testing.T) {
			source := nodes + "  workflows:\n    install:\n      steps:\n        first: {target: compute, activities: [delegate: install]"
			for i, s := range stretches {
				source += fmt.Sprintf(", on_success: s%d}\n        s%[1]d: {target: %s, activities: [%s]", i, s.node, strings.Join(lifecycle[s.from:s.to], ", "))
			}
			steps, problems := plan(t, compile(t, source+"}\n"), "install", nil)
			wantCodes(t, problems)
			if wantOrders(t, steps, anyStep, 1); len(steps) != 19 {
				t.Errorf("there are %d steps, want 19", len(steps))
			}
		})
	}
	generated, _ := plan(t, compile(t, nodes), "install", nil)
	wantOrders(t, generated, isOperation, 1)
	concurrent, _ := plan(t, compile(t, nodes), "install", arguments{"concurrent": "true"})
	wantOrders(t, concurrent, isOperation, 20)
}

func TestOrdersOfOneConnection(t *testing.T) {
	connection := linkSpec{"connects", "target", slices.Concat(sourceOperations, targetOperations)}
	c := compile(t, topology{
		{name: "target", operations: nodeOperations},
		{name: "source", operations: nodeOperations, links: []linkSpec{connection}},
	}.source())
	for connects, want := range map[string]int{"strict": 2, "woven": 140} {
		steps, _ := plan(t, c, "install", arguments{"connects": connects, "concurrent": "true"})
		wantOrders(t, steps, isOperation, want)
	}
}

func TestTheLongestChainIsServedFirst(t *testing.T) {
	waiting := nodeSpec{name: "remote", operations: nodeOperations, links: []linkSpec{{requirement: "dependency", target: "z_needed"}}}
	steps, _ := plan(t, compile(t, topology{{name: "compute", isCompute: true}, software("a_idle"), software("z_needed"), waiting}.source()), "install", nil)
	if o := orderOf(t, steps, func(s step) string { return s.Node + s.State + s.Operation }); !o.precedes("z_neededStandard.start", "a_idleStandard.create") {
		t.Error("the node that another waits for does not get the host first")
	}
}
