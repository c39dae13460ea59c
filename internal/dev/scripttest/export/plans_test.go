package export_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type test = map[string]any

type step struct {
	ID           string            `json:"id"`
	Node         string            `json:"node,omitempty"`
	State        string            `json:"state,omitempty"`
	Operation    string            `json:"operation,omitempty"`
	Task         map[string]any    `json:"task,omitempty"`
	Copy         []any             `json:"copy,omitempty"`
	Raise        string            `json:"raise,omitempty"`
	Inputs       map[string]any    `json:"inputs,omitempty"`
	After        []string          `json:"after"`
	When         map[string][]test `json:"when,omitempty"`
	Join         any               `json:"join,omitempty"`
	AtLeast      int               `json:"atLeast,omitempty"`
	JoinFailure  bool              `json:"joinFailure,omitempty"`
	AfterFailure []string          `json:"afterFailure,omitempty"`
	Wait         []string          `json:"wait,omitempty"`
	Race         string            `json:"race,omitempty"`
	Filter       []test            `json:"filter,omitempty"`
	FilteredWith []string          `json:"filteredWith,omitempty"`
	Scope        string            `json:"scope,omitempty"`
}

func (s step) works() bool {
	return s.State != "" || s.Operation != "" || s.Task != nil || s.Copy != nil
}

type plan struct {
	Name          string           `json:"name"`
	Description   string           `json:"description,omitempty"`
	Preconditions []test           `json:"preconditions,omitempty"`
	CarryOn       bool             `json:"carryOn,omitempty"`
	Scopes        []map[string]any `json:"scopes,omitempty"`
	Steps         []step           `json:"steps"`
}

// order has the links between the positions of steps.
func (p plan) order() graph[int] {
	links := graph[int]{}
	for to, s := range p.Steps {
		for _, id := range slices.Concat(s.After, s.AfterFailure, s.Wait) {
			links.add(p.position(id), to)
		}
	}
	return links
}

func (p plan) position(id string) int {
	return slices.IndexFunc(p.Steps, func(s step) bool { return s.ID == id })
}

// A scenario is a plan, what goes wrong in a run of it, and what must come of that.
type scenario struct {
	name   string
	plan   plan
	faults map[string]string
	// unmet has "STEP" for a filter, "STEP SOURCE" for a link and "" for the preconditions.
	unmet  []string
	runs   []string
	failed bool
}

var someTests = []test{{"expression": "$x", "language": "xpath"}}

func someOf(r *rand.Rand, steps []step, most int) []string {
	ids := []string{}
	for _, at := range r.Perm(len(steps))[:min(len(steps), r.IntN(most+1))] {
		ids = append(ids, steps[at].ID)
	}
	return ids
}

func plainScenario(r *rand.Rand) (s scenario) {
	for at := range 3 + r.IntN(12) {
		next := step{ID: fmt.Sprint("s", at), After: someOf(r, s.plan.Steps, 3)}
		if r.IntN(4) > 0 {
			next.Node, next.Operation = "vm", "Standard.create"
			s.runs = append(s.runs, next.ID)
		}
		s.plan.Steps = append(s.plan.Steps, next)
	}
	return s
}

// richScenario uses all that leaves the set of steps that run independent of timing: the steps
// of a scope are a chain, and outside scopes only a step whose failure is handled fails.
func richScenario(r *rand.Rand) scenario {
	s := scenario{faults: map[string]string{}}
	s.plan.Scopes = []map[string]any{{"id": "p", "participant": "p"}, {"id": "p!", "handles": "p"}, {"id": "q", "participant": "q"}, {"id": "q!", "handles": "q"}}
	last := map[string][]string{"p": {}, "q": {}}
	for at := range 5 + r.IntN(7) {
		next := step{ID: fmt.Sprint("s", at), Scope: []string{"", "", "p", "q"}[r.IntN(4)], After: someOf(r, s.plan.Steps, 3)}
		if r.IntN(5) > 0 {
			next.Node, next.Operation = "vm", "Standard.create"
		}
		if r.IntN(4) == 0 {
			next.Wait = someOf(r, s.plan.Steps, 2)
		}
		if r.IntN(6) == 0 {
			next.Filter = someTests
			s.unmet = append(s.unmet, []string{next.ID, "none"}[r.IntN(2)])
		}
		switch choice := r.IntN(6); {
		case next.Scope != "":
			next.After, last[next.Scope] = last[next.Scope], []string{next.ID}
			if r.IntN(5) == 0 {
				s.faults[next.ID] = "failure"
			}
		case choice == 0:
			for _, id := range someOf(r, s.plan.Steps, 2) {
				if s.plan.Steps[s.plan.position(id)].Scope == "" {
					next.AfterFailure = append(next.AfterFailure, id)
					s.faults[id] = "failure"
				}
			}
		case len(next.After) == 0:
		case choice == 1:
			next.AtLeast = 1 + r.IntN(len(next.After))
		case choice == 2:
			next.Join = map[string]any{"or": []any{next.After[0], map[string]any{"not": next.After[len(next.After)-1]}}}
		case choice == 3:
			next.When = map[string][]test{next.After[0]: someTests}
			s.unmet = append(s.unmet, []string{next.ID + " " + next.After[0], "none"}[r.IntN(2)])
		}
		s.plan.Steps = append(s.plan.Steps, next)
	}
	s.predict()
	return s
}

// predict works out a richScenario in one pass. A step with no status is blocked.
func (s *scenario) predict() {
	status, faulted := map[string]string{}, map[string]bool{}
	count := func(ids []string, want string) int {
		return len(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return status[id] != want }))
	}
	for _, at := range s.plan.Steps {
		isTrue := func(id string) bool { return status[id] == "succeeded" && !slices.Contains(s.unmet, at.ID+" "+id) }
		trues := len(slices.DeleteFunc(slices.Clone(at.After), func(id string) bool { return !isTrue(id) }))
		isDecided := count(at.After, "") == 0
		joins := isDecided && trues == len(at.After) && (len(at.After) > 0 || len(at.AfterFailure) == 0)
		if at.AtLeast > 0 {
			joins = trues >= at.AtLeast
		} else if at.Join != nil {
			joins = isDecided && (isTrue(at.After[0]) || !isTrue(at.After[len(at.After)-1]))
		}
		joins = joins || count(at.AfterFailure, "failed") > 0
		switch {
		case faulted[at.Scope] || !joins && isDecided && count(at.AfterFailure, "") == 0:
			status[at.ID] = "skipped"
		case !joins || count(at.Wait, "succeeded") < len(at.Wait):
			s.failed = true
		case !at.works() || slices.Contains(s.unmet, at.ID):
			status[at.ID] = "succeeded"
		case s.faults[at.ID] != "":
			s.runs, s.failed = append(s.runs, at.ID), true
			status[at.ID], faulted[at.Scope] = "failed", at.Scope != ""
		default:
			s.runs = append(s.runs, at.ID)
			status[at.ID] = "succeeded"
		}
	}
}

// written reads a plan in which a step with a capital for its ID is a task.
func written(t *testing.T, text string) plan {
	t.Helper()
	p := fromJSON[plan](t, strings.ReplaceAll(strings.ReplaceAll(text, "'", `"`), "TESTS", toJSON(t, someTests)))
	for at := range p.Steps {
		s := &p.Steps[at]
		s.After = append([]string{}, s.After...)
		if s.ID[0] <= 'Z' && s.Operation == "" {
			s.Task = map[string]any{"name": s.ID}
		}
	}
	return p
}

func writtenScenarios(t *testing.T) []scenario {
	t.Helper()
	handlers := written(t, `{'scopes': [
		{'id': 'outer', 'participant': 'p'}, {'id': 'outer!', 'handles': 'outer', 'fault': 'odd'},
		{'id': 'inner', 'parent': 'outer', 'start': 'A', 'end': 'end'},
		{'id': 'any', 'parent': 'outer', 'handles': 'inner'}, {'id': 'full', 'parent': 'outer', 'handles': 'inner', 'fault': 'full'}],
		'steps': [{'id': 'A', 'scope': 'outer'}, {'id': 'M'}, {'id': 'B', 'scope': 'inner'}, {'id': 'C', 'scope': 'inner', 'after': ['B']},
		{'id': 'Full', 'scope': 'full', 'wait': ['M']}, {'id': 'Any', 'scope': 'any'}, {'id': 'again', 'scope': 'any', 'after': ['Any'], 'raise': '*'},
		{'id': 'end', 'scope': 'outer'}, {'id': 'D', 'scope': 'outer', 'after': ['end']}, {'id': 'Odd', 'scope': 'outer!'}]}`)
	pick := written(t, `{'steps': [{'id': 'if'}, {'id': 'S', 'after': ['if'], 'when': {'if': TESTS}}, {'id': 'T', 'after': ['if'], 'when': {'if': TESTS}},
		{'id': 's', 'wait': ['S'], 'race': 'r'}, {'id': 't', 'wait': ['T'], 'race': 'r'}, {'id': 'X', 'after': ['s']}, {'id': 'Y', 'after': ['t']},
		{'id': 'Z', 'after': ['X', 'Y'], 'join': {'or': ['X', 'Y']}}]}`)
	strict := written(t, `{'preconditions': TESTS, 'steps': [{'id': 'A', 'filter': TESTS}, {'id': 'B', 'after': ['A'], 'filteredWith': ['A']},
		{'id': 'C', 'after': ['B'], 'when': {'B': TESTS}, 'joinFailure': true}, {'id': 'Undo', 'afterFailure': ['C']}, {'id': 'Never', 'join': false}]}`)
	removal := written(t, `{'carryOn': true, 'steps': [{'id': 'A', 'operation': 'Standard.stop'}, {'id': 'B', 'after': ['A']}]}`)
	early := written(t, `{'steps': [{'id': 'no', 'join': false}, {'id': 'Blocked', 'wait': ['no']}, {'id': 'A'}, {'id': 'B'},
		{'id': 'Two', 'after': ['Blocked', 'A', 'B'], 'atLeast': 2}, {'id': 'Undo', 'afterFailure': ['Blocked', 'B']}]}`)
	guarded := removal
	guarded.Preconditions = someTests
	odd := plan{Description: hostile, Scopes: []map[string]any{{"id": hostile, "participant": hostile}, {"id": "h", "handles": hostile, "fault": hostile}}, Steps: []step{
		{ID: hostile, Node: hostile, Operation: hostile, Inputs: map[string]any{hostile: map[string]any{"$primitive": hostile}}, After: []string{}, Scope: hostile},
		{ID: hostile + "!", Raise: hostile, After: []string{hostile}, Race: hostile, Scope: hostile, When: map[string][]test{hostile: {{"expression": hostile}}}},
		{ID: "__proto__", State: hostile, After: []string{}, Scope: "h"},
		{ID: "1", State: "a", After: []string{"__proto__"}, Scope: "h"},
	}}
	return []scenario{
		{name: "empty", plan: plan{Steps: []step{}}},
		{name: "no fault", plan: handlers, runs: []string{"A", "M", "B", "C", "D"}},
		{name: "named handler", plan: handlers, faults: map[string]string{"B": "full"}, runs: []string{"A", "M", "B", "Full", "D"}},
		{name: "raised again", plan: handlers, faults: map[string]string{"B": "odd"}, runs: []string{"A", "M", "B", "Any", "Odd"}, failed: true},
		{name: "first message", plan: pick, unmet: []string{"T if"}, runs: []string{"S", "X", "Z"}},
		{name: "second message", plan: pick, unmet: []string{"S if"}, runs: []string{"T", "Y", "Z"}},
		{name: "no message", plan: pick, unmet: []string{"S if", "T if"}, failed: true},
		{name: "unmet precondition", plan: strict, unmet: []string{""}, failed: true},
		{name: "filtered out", plan: strict, unmet: []string{"A"}, runs: []string{"C"}},
		{name: "join failure", plan: strict, unmet: []string{"C B"}, runs: []string{"A", "B", "Undo"}, failed: true},
		{name: "carry on", plan: removal, faults: map[string]string{"A": "failure"}, runs: []string{"A", "B"}, failed: true},
		{name: "carry on with rules", plan: guarded, faults: map[string]string{"A": "failure"}, runs: []string{"A", "B"}, failed: true},
		{name: "two of three", plan: early, runs: []string{"A", "B", "Two"}, failed: true},
		{name: "one failure", plan: early, faults: map[string]string{"B": "failure"}, runs: []string{"A", "B", "Undo"}, failed: true},
		{name: "hostile", plan: odd, runs: []string{hostile, "__proto__", "1"}, failed: true},
	}
}

func scenarios(t *testing.T, random int) []scenario {
	t.Helper()
	all := writtenScenarios(t)
	for seed := range uint64(random) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := []func(*rand.Rand) scenario{plainScenario, richScenario, richScenario}[seed%3](r)
		s.name = fmt.Sprint("seed ", seed)
		all = append(all, s)
	}
	return all
}

type event struct {
	Position int
	Starts   bool
}

// binding has the links that hold back their step in this run: not those of a
// join that needs only some, nor those on which a step that never runs was waiting.
func (s scenario) binding() graph[int] {
	p := s.plan
	p.Steps = slices.Clone(p.Steps)
	for at := range p.Steps {
		switch step := &p.Steps[at]; {
		case step.AtLeast > 0 && step.AtLeast < len(step.After) || len(step.AfterFailure) > 0:
			step.After, step.AfterFailure = nil, nil
		case step.Race != "" && !slices.Contains(s.runs, step.ID):
			step.After = nil
		}
		if !slices.Contains(s.runs, p.Steps[at].ID) {
			p.Steps[at].Wait = nil
		}
	}
	return p.order()
}

// check compares the work that a run did, and its order, with the scenario.
func (s scenario) check(t *testing.T, events []event) {
	t.Helper()
	order, started := s.binding(), []int{}
	var ran []string
	for _, e := range events {
		if e.Starts {
			started, ran = append(started, e.Position), append(ran, s.plan.Steps[e.Position].ID)
			continue
		}
		for later := range order.reached(e.Position) {
			if slices.Contains(started, later) {
				t.Errorf("%s: %q started before %q ended", s.name, s.plan.Steps[later].ID, s.plan.Steps[e.Position].ID)
			}
		}
	}
	if want := slices.Sorted(slices.Values(s.runs)); !slices.Equal(slices.Sorted(slices.Values(ran)), want) {
		t.Errorf("%s: ran %q, want %q\nfaults %v, unmet %q, plan %s", s.name, ran, want, s.faults, s.unmet, toJSON(t, s.plan))
	}
}

// lampScenarios are a run in which all goes well, and one in which the web server cannot be installed.
func lampScenarios(p plan) []scenario {
	const broken = "php:php/apache.create"
	whole := scenario{name: "LAMP", plan: p}
	faulty := scenario{name: "LAMP with a fault", plan: p, faults: map[string]string{broken: "failure"}, failed: true}
	lost := p.order().reached(p.position(broken))
	for at, s := range p.Steps {
		if s.works() {
			whole.runs = append(whole.runs, s.ID)
			if !lost[at] {
				faulty.runs = append(faulty.runs, s.ID)
			}
		}
	}
	return []scenario{whole, faulty}
}
