package consolidation_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/tools/bpel4chor"
	"github.com/partitura/partitura/js"
)

// traces is a sorted set. A trace has the tasks in the order in which they end, each with
// the task that made the value that it read, and then the participants' outcomes.
type traces []string

func (t traces) with(first string, rests traces) traces {
	all := slices.Clone(t)
	for _, rest := range rests {
		all = append(all, first+rest)
	}
	if len(t) > 0 {
		slices.Sort(all)
	}
	return slices.Compact(all)
}

// notIn returns a trace that the other set lacks, or "".
func (t traces) notIn(other traces) string {
	for _, trace := range t {
		if _, found := slices.BinarySearch(other, trace); !found {
			return trace
		}
	}
	return ""
}

func compile(t testing.TB, entry string, options compiler.Options) *clout.Clout {
	t.Helper()
	c, problems := compiler.Compile(context.Background(), entry, options)
	if c == nil {
		t.Fatal(problems)
	}
	return c
}

func emptyClout(t testing.TB) *clout.Clout {
	return compile(t, "-", compiler.Options{Stdin: strings.NewReader("tosca_definitions_version: tosca_2_0\nservice_template: {node_templates: {}}")})
}

func imported(t testing.TB, empty *clout.Clout, bundle bpel4chor.Bundle, rounds map[string]int) *clout.Clout {
	t.Helper()
	root, problems := bpel4chor.Import((*data.Map)(empty), bundle, bpel4chor.Options{Rounds: rounds})
	if root == nil {
		t.Fatal(problems)
	}
	return (*clout.Clout)(root)
}

func run(t testing.TB, c *clout.Clout, script string, options js.Options) *clout.Clout {
	t.Helper()
	result, problems := js.Run(context.Background(), c, script, options)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return result.Clout
}

func planOf(c *clout.Clout, name string) *data.Map {
	return graph.Properties(graph.Vertex((*data.Map)(c), graph.PlanID(name)))
}

func consolidated(t testing.TB, c *clout.Clout, name string, cleanUp bool) *data.Map {
	t.Helper()
	return planOf(run(t, c, "tosca.consolidate", js.Options{Arguments: map[string]string{"workflow": name, "cleanup": fmt.Sprint(cleanUp)}}), name)
}

func stepsOf(plan *data.Map) (steps []*data.Map) {
	for _, step := range data.ListAt(plan, "steps") {
		steps = append(steps, step.(*data.Map))
	}
	return steps
}

// taskName names a step that does work, or is "".
func taskName(step *data.Map) string {
	if step.Has("operation") {
		return data.StringAt(step, "node") + "." + data.StringAt(step, "operation")
	}
	return data.StringAt(data.MapAt(step, "task"), "name")
}

// player enumerates the traces of a plan, with the machine that `clout run` uses.
type player struct {
	plan     *flow.Plan
	scenario scenario
	traces   map[string]traces
}

func play(t testing.TB, plan *data.Map, s scenario) traces {
	t.Helper()
	indexed, err := flow.Read(plan)
	if err != nil {
		t.Fatal(err)
	}
	p := &player{indexed, s, map[string]traces{}}
	return p.from(flow.NewRecord(indexed), map[string]string{}, flow.None)
}

func (p *player) judge(_ int, tests []any) (bool, error) {
	return !slices.ContainsFunc(tests, func(test any) bool {
		return p.scenario[data.StringAt(test.(*data.Map), "expression")] == data.BoolAt(test.(*data.Map), "not")
	}), nil
}

// from ends one task, and lets all else happen. A running task's ID is the variable that has what it read.
func (p *player) from(record *flow.Record, variables map[string]string, ending int) traces {
	machine := flow.New(p.plan, record, p.judge)
	if ending != flow.None {
		step := p.plan.Steps[ending]
		delete(variables, step.ID)
		if name := taskName(step.Data); p.scenario[name] || p.scenario[step.ID] {
			machine.Fail(ending, flow.Failure, "")
		} else {
			for _, variable := range data.ListAt(data.MapAt(step.Data, "task"), "writes") {
				variables[variable.(string)] = name
			}
			machine.Succeed(ending)
		}
	}
	for at, ok := machine.Next(true); ok; at, ok = machine.Next(true) {
		step := p.plan.Steps[at]
		for _, variable := range data.ListAt(data.MapAt(step.Data, "task"), "reads") {
			variables[step.ID] = variables[variable.(string)]
		}
		for _, assignment := range data.ListAt(step.Data, "copy") {
			if value, ok := variables[data.StringAt(assignment.(*data.Map), "from")]; ok {
				variables[data.StringAt(assignment.(*data.Map), "to")] = value
			}
		}
		if !step.Action.IsWork() {
			machine.Succeed(at)
		}
	}
	key := fmt.Sprint(string(record.Marks), record.Scopes, variables)
	if p.traces[key] == nil {
		p.traces[key] = p.fromSettled(record, variables)
	}
	return p.traces[key]
}

func (p *player) fromSettled(record *flow.Record, variables map[string]string) (found traces) {
	for at, step := range p.plan.Steps {
		if record.Status(at) == flow.Running {
			event := fmt.Sprintf("%s(%s) ", taskName(step.Data), variables[step.ID])
			if p.scenario[byParticipant] {
				event = p.plan.Scopes[step.Scope].Participant + ":" + event
			}
			found = found.with(event, p.from(record.Clone(), maps.Clone(variables), at))
		}
	}
	if found != nil {
		return found
	}
	var named []string
	outcomes, _ := record.Outcomes(p.plan)
	for at, scope := range p.plan.Scopes {
		if scope.Participant != "" {
			named = append(named, fmt.Sprint(scope.Participant, " ", outcomes[at]))
		}
	}
	return traces{"| " + strings.Join(named, ", ")}
}

// byParticipant, in a scenario, puts its participant's name before each task.
const byParticipant = "by participant"

// reachability returns the pairs of tasks, as "a<b", that a graph's edges order.
func reachability[K comparable](before map[K][]K, names map[K]string) (pairs []string) {
	for task, name := range names {
		seen := map[K]bool{}
		for agenda := slices.Clone(before[task]); len(agenda) > 0; agenda = agenda[1:] {
			if earlier := agenda[0]; !seen[earlier] {
				seen[earlier], agenda = true, append(agenda, before[earlier]...)
				if names[earlier] != "" {
					pairs = append(pairs, names[earlier]+"<"+name)
				}
			}
		}
	}
	slices.Sort(pairs)
	return pairs
}

// orderOf follows the links of the given keys.
func orderOf(plan *data.Map, name func(step *data.Map) string, keys ...string) []string {
	before, names := map[any][]any{}, map[any]string{}
	for _, step := range stepsOf(plan) {
		for _, key := range keys {
			before[step.Get("id")] = append(before[step.Get("id")], data.ListAt(step, key)...)
		}
		if name(step) != "" {
			names[step.Get("id")] = name(step)
		}
	}
	return reachability(before, names)
}
