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
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/tools/bpel4chor"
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
	imported, problems := bpel4chor.Import((*data.Map)(emptyClout(t)), bundle, bpel4chor.Options{})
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

func scriptUses(t testing.TB) (all []use) {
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
	}})
}

// damage changes one place of a sample.
func (s sample) damage(random *rand.Rand) (codec.Path, any) {
	group := pick(random, s.places)
	path, oddity := pick(random, group), pick(random, oddities)
	if random.IntN(3) == 0 {
		// What fits a like place passes more checks, and makes loops.
		oddity = at(s.root, pick(random, group))
	}
	return path, oddity
}

// fuzzClout gives a Clout that is damaged in one place to every command and, if it can be read, to every script.
func fuzzClout(f *testing.F, damage func(sample, *rand.Rand) (codec.Path, any), moreSeeds ...uint64) {
	samples, scripts := samples(f), scriptUses(f)
	for i := range samples {
		f.Add(uint64(i))
	}
	for _, seed := range moreSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		s := samples[seed%uint64(len(samples))]
		path, oddity := damage(s, rand.New(rand.NewPCG(seed, 0)))
		damaged, shown, uses := change(s.root, path, oddity).(*data.Map), "nothing", commandUses
		if oddity != (dropped{}) {
			shown = deployment.JSON(oddity)
		}
		t.Logf("%s, with %.200s at %s", s.name, shown, path)
		isSound := (*clout.Clout)(damaged).Write(io.Discard, clout.CBOR) == nil
		if isSound {
			uses = slices.Concat(scripts, uses, []use{{"run, then status", deploy}})
		}
		for _, use := range uses {
			problems := use.run(t, damaged, s)
			if problem, found := crash(problems); found {
				t.Fatalf("%s: %v %v", use.name, problem, problem.Notes)
			}
			if !isSound && !problems.HasErrors() {
				t.Fatalf("%s succeeds", use.name)
			}
		}
	})
}

func FuzzClout(f *testing.F) {
	// With today's examples, these break references that the scripts follow.
	fuzzClout(f, sample.damage, 20800, 45736, 46562)
}

func TestSamplesAreValid(t *testing.T) {
	for _, s := range samples(t) {
		for _, flaw := range graph.Check(s.root) {
			t.Errorf("%s is valid, but: %s", s.name, flaw.Problem.Message)
		}
	}
}
