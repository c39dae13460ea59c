package damage_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/bpel4chor"
	"github.com/partitura/partitura/internal/codec"
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/eval"
	"github.com/partitura/partitura/internal/graph"
	"github.com/partitura/partitura/internal/host"
	"github.com/partitura/partitura/internal/plantext"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/secret"
	"github.com/partitura/partitura/internal/view"
	"github.com/partitura/partitura/js"
)

// sample is a valid Clout.
type sample struct {
	name, workflow string
	root           *data.Map
	// places has its paths in groups that differ only in names, so that rare keys get their turn.
	places [][]codec.Path
}

func run(t testing.TB, c *clout.Clout, script string, documents ...js.Document) *clout.Clout {
	t.Helper()
	result, problems := js.Run(t.Context(), c, script, js.Options{Documents: documents})
	if problems.HasErrors() {
		t.Fatal(script, problems)
	}
	return result.Clout
}

func samples(t testing.TB) (all []sample) {
	add := func(name, workflow string, c *clout.Clout) {
		s := sample{name: name, workflow: workflow, root: withoutScripts(c)}
		groups := map[string][]codec.Path{}
		for _, path := range places(s.root) {
			last := slices.DeleteFunc(slices.Clone(path), func(step any) bool { _, isKey := step.(string); return !isKey })
			group := fmt.Sprint(len(path), last[len(last)-1])
			groups[group] = append(groups[group], path)
		}
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			s.places = append(s.places, groups[group])
		}
		all = append(all, s)
	}
	compiled := func(name string) *clout.Clout { return compile(t, name, compiler.Options{}) }
	shop := compiled("shop/app.yaml")
	add("resolved", "install", shop)
	add("coerced", "install", run(t, shop, "tosca.coerce"))
	add("counted", "uninstall", compiled("resolution/counts.yaml"))
	add("containers", "install", compile(t, "kubernetes-lamp/app.yaml", compiler.Options{Inputs: js.Inputs{Values: map[string]string{"db_password": "a", "db_root_password": "b"}}}))
	add("written", "backup", compiled("backup/service.yaml"))
	add("planned", "backup", run(t, compiled("backup/service.yaml"), "tosca.workflows"))
	add("woven", "install", compiled("tomcat/service.yaml"))
	add("updated", "update", run(t, compiled("cluster/service.yaml"), "tosca.update", document(t, "old", withoutScripts(shop))))
	add("allocated", "install", run(t, compiled("allocation/service.yaml"), "tosca.allocate",
		js.Document{Name: "inventory", Data: example(t, "allocation/inventory.yaml")}))
	merged := run(t, emptyClout(t), "tosca.merge", append(lampParts(t), js.Document{Name: "composition", Data: example(t, "lamp/composition.yaml")})...)
	add("merged", "install", merged)
	add("consolidated", "install", run(t, merged, "tosca.consolidate"))
	add("implementation", "install", compiled("substitution/single.yaml"))
	add("substituted", "install", run(t, compiled("substitution/app.yaml"), "tosca.substitute",
		document(t, "single", withoutScripts(compiled("substitution/single.yaml"))), document(t, "cluster", withoutScripts(compiled("substitution/cluster.yaml")))))
	bundle, err := bpel4chor.ReadFolder(examples + "lamp/bpel4chor")
	if err != nil {
		t.Fatal(err)
	}
	imported, problems := bpel4chor.Import((*data.Map)(emptyClout(t)), bundle, nil)
	if imported == nil {
		t.Fatal(problems)
	}
	add("imported", "lamp", (*clout.Clout)(imported))
	return all
}

// use is a script or a command, given a damaged Clout and the sample that it came from.
type use struct {
	name string
	run  func(t *testing.T, damaged *data.Map, s sample) diag.Problems
}

func runScript(t *testing.T, root *data.Map, script, workflow string, documents ...js.Document) (*js.Result, diag.Problems) {
	options := js.Options{Arguments: map[string]string{}, Documents: documents, Timeout: 20 * time.Second}
	if slices.Contains([]string{"plan", "bpmn", "bpel", "dot"}, script) {
		options.Arguments["workflow"] = workflow
	}
	return js.Run(t.Context(), (*clout.Clout)(root), "tosca."+script, options)
}

func uses(t testing.TB) (all []use) {
	for script := range strings.FieldsSeq("resolve coerce outputs allocate workflows verify consolidate merge substitute bpmn bpel dot mermaid visualize kubernetes") {
		all = append(all, use{script, func(t *testing.T, damaged *data.Map, s sample) diag.Problems {
			_, problems := runScript(t, damaged, script, s.workflow)
			return problems
		}})
	}
	for _, script := range []string{"diff", "update"} {
		all = append(all, use{script + " to it", func(t *testing.T, damaged *data.Map, s sample) diag.Problems {
			_, problems := runScript(t, damaged, script, "", document(t, "old", s.root))
			return problems
		}}, use{script + " from it", func(t *testing.T, damaged *data.Map, s sample) diag.Problems {
			_, problems := runScript(t, s.root, script, "", document(t, "old", damaged))
			return problems
		}})
	}
	app := withoutScripts(compile(t, "substitution/app.yaml", compiler.Options{}))
	return append(all, use{"substitute with it", func(t *testing.T, damaged *data.Map, _ sample) diag.Problems {
		_, problems := runScript(t, app, "substitute", "", document(t, "single", damaged))
		return problems
	}}, use{"plan", showPlan}, use{"run --dry-run", rehearse})
}

func showPlan(t *testing.T, damaged *data.Map, s sample) diag.Problems {
	result, problems := runScript(t, damaged, "plan", s.workflow)
	if result != nil {
		root := (*data.Map)(result.Clout)
		plan := secret.Plan(graph.Properties(graph.Vertex(root, graph.PlanID(s.workflow))), func() *secret.Masker {
			masker := &secret.Masker{}
			masker.AddClout(root, eval.New(root, eval.Options{}))
			return masker
		})
		if err := plantext.WritePlan(io.Discard, plan); err != nil {
			t.Fatal(err)
		}
	}
	return problems
}

// rehearse installs first, as other workflows need that.
func rehearse(t *testing.T, damaged *data.Map, s sample) diag.Problems {
	var state deployment.State
	var deployed []byte
	for _, workflow := range slices.Compact([]string{"install", s.workflow}) {
		command := launch.Command{
			Workflow: workflow, Root: damaged, Dry: true, Inventory: &inventory.Inventory{Local: true}, Script: host.Options{Timeout: 20 * time.Second},
		}
		l, problems := launch.Prepare(t.Context(), command, &state, func(string) []byte { return deployed }, time.Time{})
		if l == nil {
			return problems
		}
		engine.Rehearse(l.Run, progress.NewTeller(l.Run, progress.Rehearsal(io.Discard)))
		l.Run.Conclude(time.Time{})
		_, _ = progress.Outputs(l.Run, false)
		deployed = l.Clout
	}
	return nil
}

// damage changes one place of a sample. The Clout is nil if reading it would fail.
func (s sample) damage(random *rand.Rand) (damaged *data.Map, description string) {
	group := pick(random, s.places)
	path, oddity := pick(random, group), pick(random, oddities)
	if random.IntN(3) == 0 {
		// What fits a like place passes more checks, and makes loops.
		oddity = at(s.root, pick(random, group))
	}
	damaged = change(s.root, path, oddity).(*data.Map)
	if (*clout.Clout)(damaged).Write(io.Discard, clout.CBOR) != nil {
		damaged = nil
	}
	shown := "nothing"
	if oddity != (dropped{}) {
		shown = deployment.JSON(oddity)
	}
	return damaged, fmt.Sprintf("%s, with %.80s at %s", s.name, shown, path)
}

// FuzzClout gives one damaged Clout to every script and command.
func FuzzClout(f *testing.F) {
	samples, uses := samples(f), uses(f)
	for i, s := range samples {
		for _, flaw := range view.Check(s.root) {
			f.Errorf("%s is valid, but: %s", s.name, flaw.Problem.Message)
		}
		f.Add(uint64(i))
	}
	// With today's examples, these break references that the scripts follow.
	for _, seed := range []uint64{20800, 45736, 46562} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		s := samples[seed%uint64(len(samples))]
		damaged, description := s.damage(rand.New(rand.NewPCG(seed, 0)))
		if damaged == nil {
			return
		}
		for _, use := range uses {
			t.Log(use.name)
			if problem, found := crash(use.run(t, damaged, s)); found {
				t.Fatalf("%s on %s: %v %v", use.name, description, problem, problem.Notes)
			}
		}
	})
}
