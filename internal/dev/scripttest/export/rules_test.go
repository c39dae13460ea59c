package export_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/flow"
)

// The rules of control stand twice: in the runner, and as the script that a BPMN process
// carries for its engine. Both get the same verdicts and faults in the same order here.
func TestBPMNRulesDecideAsTheRunnerDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 2))
		p := controlPlan(r)
		script := parse(t, export(t, holding(t, p), "tosca.bpmn")).all("script")[0].Text
		program, err := goja.Compile("rules", script, true)
		if err != nil {
			t.Fatal(err)
		}
		for range 12 {
			if difference := compareRules(t, r, p, program); difference != "" {
				t.Errorf("seed %d: %s\nin %s", seed, difference, toJSON(t, p))
				break
			}
		}
	}
}

var someFaults = []string{"failure", "odd", "joinFailure"}

// planner makes plans with every key of control, whose tests name their step and link.
type planner struct {
	*rand.Rand
	plan
}

func controlPlan(r *rand.Rand) plan {
	p := &planner{Rand: r, plan: plan{Name: "install", CarryOn: r.IntN(5) == 0}}
	p.addScope("", 1)
	p.addBody("", 0)
	return p.plan
}

func (p *planner) addBody(scope string, depth int) {
	for range 1 + p.IntN(4) {
		if depth < 2 && p.IntN(4) == 0 {
			p.addScope(scope, depth+1)
		} else {
			p.addStep(scope)
		}
	}
}

func (p *planner) declare(parent string) (scope map[string]any, id string) {
	id = fmt.Sprint("scope", len(p.Scopes))
	scope = map[string]any{"id": id}
	if parent != "" {
		scope["parent"] = parent
	}
	p.Scopes = append(p.Scopes, scope)
	return scope, id
}

func (p *planner) addScope(parent string, depth int) {
	scope, id := p.declare(parent)
	scope["participant"], scope["carryOn"] = id, p.IntN(5) == 0
	if p.IntN(2) == 0 {
		scope["start"] = p.addStep(parent)
	}
	p.addBody(id, depth)
	for _, at := range p.Perm(len(someFaults) + 1)[:p.IntN(3)] {
		handler, handlerID := p.declare(parent)
		handler["handles"] = id
		if at < len(someFaults) {
			handler["fault"] = someFaults[at]
		}
		if p.IntN(3) > 0 {
			p.addBody(handlerID, depth+1)
		}
	}
	if p.IntN(2) == 0 {
		scope["end"] = p.addStep(parent)
	}
}

func (p *planner) addStep(scope string) string {
	s := step{ID: fmt.Sprint("s", len(p.Steps)), Scope: scope, After: someOf(p.Rand, p.Steps, 2), JoinFailure: p.IntN(12) == 0}
	switch choice := p.IntN(12); {
	case choice < 5:
		s.Node, s.Operation = "vm", "Standard.create"
	case choice < 9:
		s.Task = map[string]any{"name": s.ID}
	case choice == 9:
		s.Raise = []string{"odd", "*"}[p.IntN(2)]
	}
	if p.IntN(6) == 0 {
		s.AfterFailure = someOf(p.Rand, p.Steps, 2)
	}
	if p.IntN(8) == 0 {
		s.Wait = someOf(p.Rand, p.Steps, 1)
	}
	if p.IntN(8) == 0 {
		s.Race = "race"
	}
	if p.IntN(5) == 0 {
		s.Filter = []test{{"expression": s.ID}}
	}
	if len(s.After) > 0 {
		first, last := s.After[0], s.After[len(s.After)-1]
		if p.IntN(4) == 0 {
			s.When = map[string][]test{first: {{"expression": s.ID + " " + first}}}
		}
		switch choice := p.IntN(6); {
		case choice == 0:
			s.AtLeast = 1
		case choice == 1:
			s.Join = map[string]any{"or": []any{first, map[string]any{"not": last}}}
		case choice == 2 && len(s.AfterFailure) == 0:
			s.FilteredWith = []string{first}
		}
	}
	p.Steps = append(p.Steps, s)
	return s.ID
}

// compareRules makes one random run, and returns the first difference.
func compareRules(t *testing.T, r *rand.Rand, p plan, program *goja.Program) string {
	t.Helper()
	verdicts, asked := map[string]int{}, 0
	holds := func(tests string) (bool, error) {
		asked++
		if _, known := verdicts[tests]; !known {
			verdicts[tests] = r.IntN(10)
		}
		if verdicts[tests] == 0 {
			return false, errors.New("it cannot be evaluated")
		}
		return verdicts[tests] > 2, nil
	}
	indexed, rules := readPlan(t, p), loadRules(t, program, holds)
	record := flow.NewRecord(indexed)
	machine := flow.New(indexed, record, func(_ int, tests []any) (bool, error) {
		return holds(data.StringAt(tests[0].(*data.Map), "expression"))
	})
	var running []int
	var history []string
	for {
		var byRunner, byScript []int
		for position, ok := machine.Next(true); ok; position, ok = machine.Next(true) {
			byRunner = append(byRunner, position)
		}
		for position := 0; position < len(p.Steps); position++ {
			before := asked
			if rules.Start(position) {
				byScript = append(byScript, position)
			} else if asked > before {
				// A filter has ended the step, which can free an earlier one. The runner would take that next.
				position = -1
			}
		}
		if !slices.Equal(byRunner, byScript) {
			return fmt.Sprintf("after %q with the verdicts %v, the runner starts %v and the script %v", history, verdicts, byRunner, byScript)
		}
		if running = append(running, byRunner...); len(running) == 0 {
			break
		}
		at := r.IntN(len(running))
		position := running[at]
		running = slices.Delete(running, at, at+1)
		if r.IntN(6) > 0 {
			machine.Succeed(position)
			rules.End(position)
			history = append(history, p.Steps[position].ID)
			continue
		}
		fault := someFaults[r.IntN(2)]
		machine.Fail(position, fault, "a test says so")
		rules.End(position, fault)
		history = append(history, p.Steps[position].ID+" "+fault)
	}
	outcomes, succeeded := record.Outcomes(indexed)
	want := map[string]string{}
	for at, scope := range indexed.Scopes {
		if scope.Participant != "" {
			want[scope.Participant] = string(outcomes[at])
		}
	}
	if got := rules.Outcome(); got.Succeeded != succeeded || !maps.Equal(got.Participants, want) {
		return fmt.Sprintf("after %q with the verdicts %v, the runner ends with %t %v and the script with %v", history, verdicts, succeeded, want, got)
	}
	return ""
}

func readPlan(t *testing.T, p plan) *flow.Plan {
	t.Helper()
	datum, _, err := codec.ReadString("plan.json", toJSON(t, p))
	if err != nil {
		t.Fatal(err)
	}
	indexed, err := flow.Read(datum.(*data.Map))
	if err != nil {
		t.Fatal(err)
	}
	return indexed
}

type scriptRules struct {
	Start   func(position int) bool
	End     func(position int, fault ...string)
	Outcome func() struct {
		Succeeded    bool
		Participants map[string]string
	}
}

// loadRules runs the first script task of a process, with as much of an engine as that needs.
func loadRules(t *testing.T, program *goja.Program, holds func(tests string) (bool, error)) (rules scriptRules) {
	t.Helper()
	vm := goja.New()
	vm.SetFieldNameMapper(goja.UncapFieldNameMapper())
	environment := map[string]any{
		"variables": map[string]any{},
		"services": map[string]any{"holds": func(tests struct{ Step, Link string }) (bool, error) {
			return holds(strings.TrimSpace(tests.Step + " " + tests.Link))
		}},
		"addService": func(_ string, service func() scriptRules) { rules = service() },
	}
	if err := errors.Join(vm.Set("environment", environment), vm.Set("next", func() {})); err != nil {
		t.Fatal(err)
	}
	if _, err := vm.RunProgram(program); err != nil {
		t.Fatal(err)
	}
	return rules
}
