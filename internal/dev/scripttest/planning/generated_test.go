package planning

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

// rules is the order of a generated workflow, written out from the tables of docs/workflows.md.
type rules struct {
	order
	deployment
	workflow string
	// hosts has every event that must be a step, with its host if it is an operation.
	hosts map[string]unit
}

func (r *rules) at(u unit, what string) string {
	if r.node(u.node).isCompute {
		what = r.workflow
	}
	return nodeEvent(u, what)
}

func rulesOf(d deployment, workflow string, woven bool) *rules {
	r := &rules{deployment: d, workflow: workflow, hosts: map[string]unit{}}
	lifecycle := strings.Fields("creating Standard.create created configuring Standard.configure configured starting Standard.start started")
	if workflow == "uninstall" {
		lifecycle = strings.Fields("stopping Standard.stop stopped deleting Standard.delete deleted")
	}
	for _, u := range d.units {
		var events []string
		for _, what := range lifecycle {
			events = append(events, r.at(u, what))
			if name, isOperation := strings.CutPrefix(what, "Standard."); !isOperation {
				r.hosts[r.at(u, what)] = unit{}
			} else if slices.Contains(d.node(u.node).operations, name) {
				r.hosts[r.at(u, what)] = d.machineOf(u)
			}
		}
		r.chain(slices.Compact(events)...)
	}
	for _, l := range d.links {
		r.addLink(l, woven && l.requirement == "connects")
	}
	return r
}

func (r *rules) addLink(l link, woven bool) {
	s := func(what string) string { return r.at(l.source, what) }
	t := func(what string) string { return r.at(l.to, what) }
	operation := func(name string, after []string, before ...string) {
		if !slices.Contains(l.operations, name) {
			return
		}
		event := linkEvent(l.source, l.edge, "Configure."+name)
		r.hosts[event] = r.machineOf(l.source)
		if slices.Contains(targetOperations, name) {
			r.hosts[event] = r.machineOf(l.to)
		}
		r.chain(append([]string{event}, before...)...)
		for _, earlier := range after {
			r.chain(earlier, event)
		}
	}
	if r.workflow == "uninstall" {
		r.chain(s("deleted"), t("stopping"))
		operation("remove_target", nil, s("stopping"))
		operation("remove_source", nil, s("stopping"))
		return
	}
	beforeSource, beforeTarget := []string{s("configuring")}, []string{t("configuring")}
	if woven {
		r.chain(t("started"), s("starting"))
		beforeSource, beforeTarget = append(beforeSource, t("created")), append(beforeTarget, s("created"))
	} else {
		r.chain(t("started"), s("creating"))
	}
	operation("pre_configure_source", beforeSource, s("Standard.configure"))
	operation("post_configure_source", []string{s("Standard.configure")}, s("configured"))
	operation("pre_configure_target", beforeTarget, t("Standard.configure"))
	operation("post_configure_target", []string{t("Standard.configure")}, t("configured"))
	operation("add_target", []string{s("started"), t("started")})
	operation("add_source", []string{s("started"), t("started")})
}

func (r *rules) hasLoop() bool {
	state := make([]int, len(r.before))
	var visit func(at int) bool
	visit = func(at int) bool {
		if state[at] != 0 {
			return state[at] == 1
		}
		state[at] = 1
		defer func() { state[at] = 2 }()
		return slices.ContainsFunc(r.before[at], visit)
	}
	for at := range r.before {
		if visit(at) {
			return true
		}
	}
	return false
}

// broken returns a rule, or a pair of operations on one host, that an order does not keep.
func (r *rules) broken(got *order, takesTurns bool) string {
	for a, hostA := range r.hosts {
		for b, hostB := range r.hosts {
			if r.precedes(a, b) && !got.precedes(a, b) {
				return a + " < " + b
			}
			if takesTurns && a != b && hostA == hostB && hostA.node != "" && !got.precedes(a, b) && !got.precedes(b, a) {
				return a + " apart from " + b
			}
		}
	}
	return ""
}

type generatedCase struct {
	rules      *rules
	planned    *clout.Clout
	steps      []step
	takesTurns bool
	*generator
}

func forEachGenerated(t *testing.T, seeds uint64, check func(t *testing.T, c generatedCase)) {
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newGenerator(seed, []float64{0.15, 0.5, 1}[seed%3])
			spec := g.topology()
			c := compile(t, spec.source())
			for _, variant := range []string{"install strict", "install woven", "uninstall strict"} {
				workflow, connects, _ := strings.Cut(variant, " ")
				r := rulesOf(deploy(spec, c), workflow, connects == "woven")
				takesTurns := g.IntN(2) == 0
				planned, problems := tryPlan(t, c, workflow, arguments{"connects": connects, "concurrent": fmt.Sprint(!takesTurns)})
				switch {
				case r.hasLoop():
					if planned != nil || problems[0].Code != "cycle" {
						t.Fatalf("%s: the rules have a loop, and planning gives %v", variant, problems)
					}
				case len(problems) > 0:
					t.Fatalf("%s: %v\n%s", variant, problems, spec.source())
				default:
					check(t, generatedCase{r, planned, stepsOf(t, planned, workflow), takesTurns, g})
				}
			}
		})
	}
}

func TestGeneratedOrderIsTheClosureOfTheRules(t *testing.T) {
	forEachGenerated(t, 30, func(t *testing.T, c generatedCase) {
		r, got := c.rules, orderOf(t, c.steps, step.event)
		hosts, lastOn := map[string]unit{}, map[unit]string{}
		for _, s := range c.steps {
			if s.Node != "" {
				hosts[s.event()] = s.host()
			}
		}
		if !maps.Equal(hosts, r.hosts) {
			t.Fatalf("the steps and their hosts are\n%v, want\n%v", hosts, r.hosts)
		}
		if broken := r.broken(got, c.takesTurns); broken != "" {
			t.Fatalf("the plan does not keep %s", broken)
		}
		for _, s := range c.steps {
			if c.takesTurns && s.Host != "" {
				if last := lastOn[s.host()]; last != "" {
					r.chain(last, s.event())
				}
				lastOn[s.host()] = s.event()
			}
		}
		for a := range hosts {
			for b := range hosts {
				if got.precedes(a, b) && !r.precedes(a, b) {
					t.Fatalf("the plan orders %s before %s, and no rule does", a, b)
				}
			}
		}
	})
}

// withAfter returns the Clout with one step of a plan waiting for other steps.
func withAfter(c *clout.Clout, workflow string, at int, after []string) *clout.Clout {
	root := (*data.Map)(c).Clone()
	m := root
	for _, key := range []string{"vertexes", graph.PlanID(workflow), "properties"} {
		m.Set(key, data.MapAt(m, key).Clone())
		m = data.MapAt(m, key)
	}
	steps := slices.Clone(data.ListAt(m, "steps"))
	changed := steps[at].(*data.Map).Clone()
	changed.Set("after", append([]any{}, data.List(after)...))
	steps[at] = changed
	m.Set("steps", steps)
	return (*clout.Clout)(root)
}

func TestVerifierRejectsAPlanExactlyWhenANeededLinkIsCut(t *testing.T) {
	verdicts := map[bool]int{}
	forEachGenerated(t, 15, func(t *testing.T, c generatedCase) {
		for range 6 {
			at := c.IntN(len(c.steps))
			if len(c.steps[at].After) == 0 {
				continue
			}
			steps, link := slices.Clone(c.steps), c.IntN(len(c.steps[at].After))
			steps[at].After = slices.Delete(slices.Clone(steps[at].After), link, link+1)
			broken := c.rules.broken(orderOf(t, steps, step.event), c.takesTurns)
			cut := withAfter(c.planned, c.rules.workflow, at, steps[at].After)
			_, problems := js.Run(t.Context(), cut, "tosca.verify", js.Options{})
			if verdicts[broken != ""]++; problems.HasErrors() != (broken != "") {
				t.Fatalf("cutting %s from %s breaks %q, and the verifier says: %v", c.steps[at].After[link], steps[at].ID, broken, problems)
			}
		}
	})
	if verdicts[true] < 100 || verdicts[false] < 10 {
		t.Errorf("%d cuts broke a rule and %d did not, which is too few", verdicts[true], verdicts[false])
	}
}
