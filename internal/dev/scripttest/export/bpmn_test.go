package export_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/js"
)

type engineResult struct {
	Warnings     []string
	Events       []event
	Error        string
	Succeeded    *bool
	Participants map[string]string
}

func TestBPMNIsValidAndRunsAsPlanned(t *testing.T) {
	t.Parallel()
	merged, lampPlan := lamp(t)
	all, lampSource := lampScenarios(lampPlan), export(t, merged, "tosca.bpmn")
	sources := []string{lampSource, lampSource}
	for _, s := range scenarios(t, 12) {
		all, sources = append(all, s), append(sources, export(t, holding(t, s.plan), "tosca.bpmn"))
	}
	t.Run("diagram", func(t *testing.T) {
		for _, source := range sources {
			checkDiagrams(t, parse(t, source))
		}
	})
	t.Run("schema", func(t *testing.T) {
		validate(t, filepath.Join(testenv.NodeModule(t, "bpmn-moddle"), "resources", "bpmn", "xsd", "BPMN20.xsd"), sources)
	})
	t.Run("engine", func(t *testing.T) {
		var runs []map[string]any
		for at, s := range all {
			runs = append(runs, map[string]any{"source": sources[at], "faults": s.faultsByPosition(), "unmet": s.unmet})
		}
		results := runNode[[]engineResult](t, "engine.mjs", runs, "bpmn-engine", "bpmn-moddle")
		for at, s := range all {
			result := results[at]
			if len(result.Warnings) > 0 || result.Error != "" {
				t.Errorf("%s: warnings %q, error %q", s.name, result.Warnings, result.Error)
			}
			s.check(t, result.Events)
			if hasRules := strings.Contains(sources[at], "<scriptTask"); hasRules && (result.Succeeded == nil || *result.Succeeded == s.failed) {
				t.Errorf("%s: the outcome is %s", s.name, toJSON(t, result.Succeeded))
			}
		}
		if want := map[string]string{"php": "faulted", "mysql": "completed", "wire": "blocked"}; !maps.Equal(results[1].Participants, want) {
			t.Errorf("LAMP with a fault has the outcomes %v", results[1].Participants)
		}
	})
}

// In each plan, Then is due while Slow is at work.
func TestBPMNGoesOnAsEarlyAsThePlan(t *testing.T) {
	t.Parallel()
	planOf := func(steps string) plan { return written(t, `{'steps': [{'id': 'Slow'}, {'id': 'Quick'}, `+steps+`]}`) }
	three := []string{"Slow", "Quick", "Then"}
	all := []scenario{
		{name: "one of two", plan: planOf(`{'id': 'Then', 'after': ['Slow', 'Quick'], 'atLeast': 1}, {'id': 'Last', 'after': ['Slow', 'Then']}`), runs: []string{"Slow", "Quick", "Then", "Last"}},
		{name: "first failure", plan: planOf(`{'id': 'Then', 'afterFailure': ['Slow', 'Quick']}`), runs: three, faults: map[string]string{"Quick": "failure"}},
		{name: "lost race", runs: three, plan: planOf(`{'id': 's', 'wait': ['Slow'], 'race': 'r'}, {'id': 'q', 'wait': ['Quick'], 'race': 'r'},
			{'id': 'Then', 'after': ['s', 'q'], 'join': {'or': ['s', 'q']}}`)},
		{name: "skipped receiver", runs: three, plan: planOf(`{'id': 'no', 'join': false}, {'id': 'R', 'after': ['no'], 'wait': ['Slow']},
			{'id': 'Then', 'after': ['R'], 'join': {'not': 'R'}}`)},
	}
	var runs []map[string]any
	for _, s := range all {
		// Nothing is allowed, so an export that is not exact fails.
		result, _ := run(t, holding(t, s.plan), "tosca.bpmn", js.Options{})
		var source strings.Builder
		if err := result.Write(&source, clout.JSON); err != nil {
			t.Fatal(err)
		}
		checkDiagrams(t, parse(t, source.String()))
		runs = append(runs, map[string]any{"source": source.String(), "faults": s.faultsByPosition(), "slow": map[int]int{s.plan.position("Slow"): s.plan.position("Then")}})
	}
	for at, result := range runNode[[]engineResult](t, "engine.mjs", runs, "bpmn-engine", "bpmn-moddle") {
		s := all[at]
		s.check(t, result.Events)
		if slices.Index(result.Events, event{s.plan.position("Then"), true}) > slices.Index(result.Events, event{s.plan.position("Slow"), false}) || result.Error != "" {
			t.Errorf("%s: Then waited for Slow: %v %s", s.name, result.Events, result.Error)
		}
	}
}

func TestBPMNRefusesRivalsThatWaitForEachOther(t *testing.T) {
	t.Parallel()
	p := written(t, `{'steps': [{'id': 'S'}, {'id': 'a', 'wait': ['S'], 'race': 'r'}, {'id': 'T', 'after': ['a']}, {'id': 'b', 'wait': ['T'], 'race': 'r'}]}`)
	result, problems := js.Run(t.Context(), holding(t, p), "tosca.bpmn", js.Options{})
	if result != nil || len(problems) != 1 || problems[0].Code != diag.CodeInexactExport {
		t.Errorf("got %v", problems)
	}
}

func (s scenario) faultsByPosition() map[int]string {
	faults := map[int]string{}
	for id, fault := range s.faults {
		faults[s.plan.position(id)] = fault
	}
	return faults
}

func validate(t *testing.T, schema string, sources []string) {
	t.Helper()
	arguments, folder := []string{"--nonet", "--noout", "--schema", schema}, t.TempDir()
	for at, source := range sources {
		file := filepath.Join(folder, fmt.Sprint(at, ".xml"))
		if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, file)
	}
	if output, err := exec.CommandContext(t.Context(), testenv.Program(t, "xmllint"), arguments...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestBPMNLosesNoParallelism(t *testing.T) {
	t.Parallel()
	merged, lampPlan := lamp(t)
	compareOrder(t, lampPlan, export(t, merged, "tosca.bpmn"))
	for seed := range uint64(20) {
		p := plainScenario(rand.New(rand.NewPCG(seed, 1))).plan
		compareOrder(t, p, export(t, holding(t, p), "tosca.bpmn"))
	}
}

func compareOrder(t *testing.T, p plan, source string) {
	t.Helper()
	root, flows, ids := parse(t, source), graph[string]{}, map[int]string{}
	for _, flow := range root.all("sequenceFlow") {
		flows.add(flow.get("sourceRef"), flow.get("targetRef"))
	}
	for _, task := range root.all("serviceTask") {
		position, _ := strconv.Atoi(task.get("position"))
		if task.parent.XMLName.Local == "subProcess" {
			task = task.parent
		}
		ids[position] = task.get("id")
	}
	for from, fromID := range ids {
		planned, exported := p.order().reached(from), flows.reached(fromID)
		for to, toID := range ids {
			if planned[to] != exported[toID] {
				t.Fatalf("%s is before %s: %t, but in the plan %t", fromID, toID, exported[toID], planned[to])
			}
		}
	}
}

type rectangle struct{ left, top, right, bottom float64 }

func rectangleOf(e *element) rectangle {
	number := func(name string) float64 {
		value, _ := strconv.ParseFloat(e.get(name), 64)
		return value
	}
	return rectangle{number("x"), number("y"), number("x") + number("width"), number("y") + number("height")}
}

func (r rectangle) overlaps(other rectangle) bool {
	return r.left < other.right && other.left < r.right && r.top < other.bottom && other.top < r.bottom
}

func (r rectangle) touches(other rectangle) bool {
	return r.overlaps(rectangle{other.left - 1, other.top - 1, other.right + 1, other.bottom + 1})
}

// checkDiagrams requires that everything is drawn, no shapes overlap, and each edge joins its ends and crosses no shape.
func checkDiagrams(t *testing.T, root *element) {
	t.Helper()
	byID := map[string]*element{}
	for _, e := range root.all("") {
		byID[e.get("id")] = e
	}
	planes := root.all("BPMNPlane")
	if len(planes) != 1+len(root.all("subProcess")) {
		t.Errorf("there are %d diagrams", len(planes))
	}
	for _, plane := range planes {
		process := byID[plane.get("bpmnElement")]
		if drawn := len(plane.Children); drawn != len(process.Children)-countOf(process, "documentation", "incoming", "outgoing") {
			t.Errorf("%s has %d shapes and edges", process.get("id"), drawn)
		}
		shapes := map[string]rectangle{}
		for _, shape := range plane.all("BPMNShape") {
			id, bounds := shape.get("bpmnElement"), rectangleOf(shape.Children[0])
			for otherID, other := range shapes {
				if bounds.overlaps(other) != (byID[id].get("attachedToRef") == otherID) {
					t.Errorf("%s and %s are misplaced", id, otherID)
				}
			}
			shapes[id] = bounds
		}
		for _, edge := range plane.all("BPMNEdge") {
			flow, points := byID[edge.get("bpmnElement")], edge.Children
			if !shapes[flow.get("sourceRef")].touches(rectangleOf(points[0])) || !shapes[flow.get("targetRef")].touches(rectangleOf(points[len(points)-1])) {
				t.Errorf("%s misses its ends", flow.get("id"))
			}
			for at := range points[1:] {
				a, b := rectangleOf(points[at]), rectangleOf(points[at+1])
				segment := rectangle{min(a.left, b.left), min(a.top, b.top), max(a.left, b.left), max(a.top, b.top)}
				for id, shape := range shapes {
					if shape.overlaps(segment) {
						t.Errorf("%s crosses %s", flow.get("id"), id)
					}
				}
			}
		}
	}
}

func countOf(parent *element, names ...string) (count int) {
	for _, child := range parent.Children {
		for _, name := range names {
			if child.XMLName.Local == name {
				count++
			}
		}
	}
	return count
}

func TestTextStaysTextInXML(t *testing.T) {
	t.Parallel()
	all := writtenScenarios(t)
	c := holding(t, all[len(all)-1].plan)
	want := strings.NewReplacer("\x01", `\u0001`, "\x1b", `\u001b`, "\u0085", `\u0085`, "\u2028", `\u2028`, "\ufffe", `\ufffe`).Replace(hostile)
	process, wsdl := parse(t, export(t, c, "tosca.bpmn")), parse(t, export(t, c, "tosca.bpel", "document=wsdl"))
	for place, got := range map[string]string{
		"a BPMN attribute":     process.all("serviceTask")[0].get("node"),
		"BPMN's documentation": process.all("documentation")[0].Text,
		"BPEL's documentation": parse(t, export(t, c, "tosca.bpel")).all("documentation")[0].Text,
		"a WSDL attribute":     wsdl.all("work")[0].get("step"),
	} {
		if got != want && !strings.HasPrefix(got, want+"\nBP") {
			t.Errorf("%s is %q, want %q", place, got, want)
		}
	}
}
