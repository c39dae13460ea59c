package consolidation_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/js"
)

var cases = flag.Uint64("cases", 60, "the number of random choreographies for each property")

func inOrder(n int) (order []int) {
	for i := range n {
		order = append(order, i)
	}
	return order
}

// bothPlans consolidates without and with clean-up, and checks that a second clean-up finds nothing.
func bothPlans(t *testing.T, empty *clout.Clout, c *choreography, order func(int) []int) (raw, clean *data.Map) {
	t.Helper()
	bundle, rounds := c.bundle(order)
	result := run(t, imported(t, empty, bundle, rounds), "both.js", js.Options{Source: []byte(`
		const { plan } = require('tosca.consolidation.catalog');
		const { store } = require('tosca.planning.plans');
		const [raw, clean] = [plan('random', { cleanup: 'false' }), plan('random', {})];
		if (raw && clean) {
			store({ ...raw, name: 'raw' });
			store(clean);
			require('tosca.consolidation.cleanup').cleanUp(clean);
			require('partitura').clout.properties.tosca.again = clean;
		}`)})
	raw, clean = planOf(result, "raw"), planOf(result, "random")
	if !data.Equal(clean, data.MapAt((*data.Map)(result), "properties", "tosca", "again")) {
		t.Fatalf("a second clean-up changes the plan\n%s", show(c, clean))
	}
	return raw, clean
}

func show(c *choreography, plan *data.Map) string {
	var text strings.Builder
	bundle, _ := c.bundle(inOrder)
	for _, file := range bundle.Files {
		fmt.Fprintf(&text, "%s\n", file.Data)
	}
	_ = codec.Write(&text, plan, codec.YAML)
	return text.String()
}

// randomScenario has no fault in its first round, and some in the others.
func randomScenario(c *choreography, random *rand.Rand, round int) scenario {
	s := scenario{}
	for _, link := range c.links {
		s[link.name()] = random.IntN(3) > 0
	}
	for _, a := range c.ofKind("if", "while") {
		s[a.name] = random.IntN(2) == 0
	}
	for _, task := range c.ofKind("task") {
		s[task.name] = round > 0 && random.IntN(6) == 0
	}
	return s
}

// The plan has the choreography's tasks (K1), and in each scenario its traces (K2), values and outcomes (K3).
// Where the choreography leaves a tie open, the plan settles it, and has no trace but the choreography's.
func TestSameTraces(t *testing.T) {
	empty := emptyClout(t)
	var scenarios, tied, compared, rawSteps, cleanSteps int
	outcomes := map[string]int{}
	for seed := range *cases {
		c, random := generate(seed, false), rand.New(rand.NewPCG(seed, 1))
		raw, clean := bothPlans(t, empty, c, inOrder)
		rawSteps, cleanSteps = rawSteps+len(stepsOf(raw)), cleanSteps+len(stepsOf(clean))
		for round := range 4 {
			s := randomScenario(c, random, round)
			want, hasTies := interpret(c, s)
			for _, plan := range []*data.Map{raw, clean} {
				checkTasks(t, c, plan)
				got := play(t, plan, s)
				if extra := got.notIn(want); extra != "" {
					t.Fatalf("seed %d, %v: the plan has the extra trace\n%s\nand not\n%s\n%s", seed, s, extra, want.notIn(got), show(c, plan))
				}
				if missing := want.notIn(got); missing != "" && !hasTies {
					t.Fatalf("seed %d, %v: the plan lacks the trace\n%s\n%s", seed, s, missing, show(c, plan))
				}
			}
			if scenarios, compared = scenarios+1, compared+len(want); hasTies {
				tied++
			}
			for _, outcome := range []string{"completed", "faulted", "blocked"} {
				outcomes[outcome] += strings.Count(want[0], outcome)
			}
		}
	}
	t.Logf("%d scenarios, %d with ties; %d traces; %v; clean-up leaves %d of %d steps", scenarios, tied, compared, outcomes, cleanSteps, rawSteps)
	if tied > scenarios/4 || outcomes["faulted"] < scenarios/10 || outcomes["blocked"] < scenarios/10 {
		t.Error("the generator no longer makes the cases that matter")
	}
}

func checkTasks(t *testing.T, c *choreography, plan *data.Map) {
	t.Helper()
	var got, want []string
	for _, task := range c.ofKind("task") {
		want = append(want, task.name)
		if loop := task.parent.parent; loop.kind == "while" || loop.kind == "forEach" {
			want = append(want, slices.Repeat([]string{task.name}, loopRounds-1)...)
		}
	}
	listed := map[any]bool{}
	for _, step := range stepsOf(plan) {
		if step.Has("task") {
			got = append(got, taskName(step))
		}
		for _, id := range slices.Concat(data.ListAt(step, "after"), data.ListAt(step, "wait")) {
			if !listed[id] {
				t.Fatalf("step %v is listed before %v\n%s", step.Get("id"), id, show(c, plan))
			}
		}
		listed[step.Get("id")] = true
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("the plan's tasks are %v, want %v", got, want)
	}
}

// With no conditions or faults, the plan orders just the tasks that links and messages order (K4).
func TestSameOrder(t *testing.T) {
	empty := emptyClout(t)
	for seed := range *cases / 2 {
		c := generate(seed, true)
		raw, clean := bothPlans(t, empty, c, inOrder)
		want := c.order()
		for _, plan := range []*data.Map{raw, clean} {
			if got := orderOf(plan, taskName, "after", "wait"); !slices.Equal(got, want) {
				t.Fatalf("seed %d: the plan orders\n%v, want\n%v\n%s", seed, got, want, show(c, plan))
			}
		}
	}
}

// order returns the ordered pairs of tasks of a plain choreography.
func (c *choreography) order() []string {
	type event struct {
		*activity
		isEnd bool
	}
	before, names := map[event][]event{}, map[event]string{}
	link := func(earlier, later event) { before[later] = append(before[later], earlier) }
	for _, a := range c.activities {
		link(event{a, false}, event{a, true})
		for i, child := range a.children {
			link(event{a, false}, event{child, false})
			link(event{child, true}, event{a, true})
			if a.kind == "sequence" && i > 0 {
				link(event{a.children[i-1], true}, event{child, false})
			}
		}
		if a.kind == "task" {
			names[event{a, true}] = a.name
		}
	}
	for _, l := range c.links {
		link(event{l.source, true}, event{l.target, false})
	}
	for _, m := range c.messages {
		if link(event{m.from, false}, event{m.to, true}); m.to.creates {
			link(event{m.from, false}, event{m.to.owner, false})
		}
	}
	return reachability(before, names)
}

// The order of participants and message links makes no difference (K5).
func TestOrderOfWritingDoesNotMatter(t *testing.T) {
	empty := emptyClout(t)
	for seed := range *cases / 4 {
		c := generate(seed, false)
		raw, clean := bothPlans(t, empty, c, inOrder)
		otherRaw, otherClean := bothPlans(t, empty, c, rand.New(rand.NewPCG(seed, 2)).Perm)
		if show(c, raw) != show(c, otherRaw) || show(c, clean) != show(c, otherClean) {
			t.Fatalf("seed %d: the plans differ\n%s\n%s", seed, show(c, raw), show(c, otherRaw))
		}
	}
}
