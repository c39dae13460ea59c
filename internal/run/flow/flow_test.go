package flow_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/flow"
)

func parse(t *testing.T, source string) *data.Map {
	t.Helper()
	datum, _, err := codec.ReadString("plan", source)
	if err != nil {
		t.Fatal(err)
	}
	return datum.(*data.Map)
}

func read(t *testing.T, source string) *flow.Plan {
	t.Helper()
	plan, err := flow.Read(parse(t, source))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// judge takes a test for its own verdict.
func judge(_ int, tests []any) (bool, error) {
	if slices.Contains(tests, any("error")) {
		return false, errors.New("cannot tell")
	}
	return !slices.Contains(tests, any(false)), nil
}

// play starts all that can start, and ends the oldest running step, until the
// plan has ended. The operation "fail" fails, unless the plan is mended.
func play(plan *flow.Plan, record *flow.Record, mended bool) string {
	m := flow.New(plan, record, judge)
	var running []int
	var trace []string
	for {
		for step, ok := m.Next(true); ok; step, ok = m.Next(true) {
			running = append(running, step)
			trace = append(trace, plan.Steps[step].ID)
		}
		if len(running) == 0 {
			break
		}
		if step := running[0]; data.StringAt(plan.Steps[step].Data, "operation") == "fail" && !mended {
			m.Fail(step, flow.Failure, "")
		} else {
			m.Succeed(step)
		}
		running = running[1:]
	}
	trace = append(trace, "|")
	for i, step := range plan.Steps {
		if status := record.Status(i); status != flow.Succeeded {
			trace = append(trace, step.ID+":"+status.String())
		}
	}
	outcomes, succeeded := record.Outcomes(plan)
	return fmt.Sprint(strings.Join(trace, " "), " ", outcomes, " ", succeeded)
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct{ name, plan, want string }{
		{"no steps", `steps: []`, "| [completed] true"},
		{"a join waits for all", `steps: [{id: a, operation: x}, {id: b, operation: x, after: [a]}, {id: c, operation: x, after: [a, b]}, {id: d, operation: x}]`,
			"a d b c | [completed] true"},
		{"a failure stops the plan", `steps: [{id: a, operation: fail}, {id: b, operation: x}, {id: c, operation: x, after: [b]}]`,
			"a b | a:failed c:skipped [faulted] false"},
		{"carry on", `{carryOn: true, steps: [{id: a, operation: fail}, {id: b, operation: x, after: [a]}, {id: c, operation: x, wait: [a]}]}`,
			"a b c | a:failed [faulted] false"},
		{"a failure link", `steps: [{id: a, operation: fail}, {id: b, operation: x}, {id: next, operation: x, after: [a]},
  {id: mend, operation: x, afterFailure: [a, b]}, {id: idle, operation: x, afterFailure: [b]}, {id: either, operation: x, after: [b], afterFailure: [b]}]`,
			"a b mend either | a:failed next:skipped idle:skipped [faulted] false"},
		{"a dead path", `steps: [{id: a}, {id: b, operation: x, after: [a], when: {a: [false]}}, {id: c, operation: x, after: [b]},
  {id: or, operation: x, after: [a, c], join: {or: [a, c]}}, {id: and, operation: x, after: [a, c], join: {and: [a, {not: c}, true]}},
  {id: none, operation: x, after: [a, c], join: {and: [a, c]}}]`,
			"or and | b:skipped c:skipped none:skipped [completed] true"},
		{"at least", `steps: [{id: a, operation: x}, {id: b, operation: x, after: [a]}, {id: c, operation: x, after: [b]},
  {id: any, operation: x, after: [a, c], atLeast: 1}, {id: many, operation: x, after: [a, c], when: {c: [false]}, atLeast: 2}]`,
			"a b any c | many:skipped [completed] true"},
		{"a join failure", `steps: [{id: a}, {id: b, after: [a], when: {a: [false]}, joinFailure: true}]`, "| b:failed [faulted] false"},
		{"a dead sender blocks", `steps: [{id: a}, {id: send, after: [a], when: {a: [false]}}, {id: receive, operation: x, wait: [send]}]`,
			"| send:skipped receive:pending [blocked] false"},
		{"a dead receiver does not wait", `steps: [{id: a}, {id: send, after: [a], when: {a: [false]}}, {id: receive, after: [send], wait: [send]}]`,
			"| send:skipped receive:skipped [completed] true"},
		{"the first to arrive wins", `steps: [{id: a, operation: x}, {id: b, operation: x}, {id: late, operation: x, wait: [b], race: r},
  {id: first, operation: x, wait: [a], race: r}, {id: tied, operation: x, wait: [a], race: r}]`,
			"a b first | late:skipped tied:skipped [completed] true"},
		{"filters", `steps: [{id: a, operation: x, filter: [false]}, {id: b, operation: x, after: [a], filteredWith: [a]}, {id: c, operation: x, after: [b], filter: [true]}]`,
			"c | [completed] true"},
		{"a faulty filter", `steps: [{id: a, operation: x, filter: [error]}]`, "| a:failed [faulted] false"},
		{"a faulty condition", `steps: [{id: a}, {id: b, operation: x, after: [a], when: {a: [error]}}]`, "| b:failed [faulted] false"},
		{"a handler waits for running steps", `{scopes: [{id: s, end: end, participant: p}, {id: other, handles: s, fault: other}, {id: all, handles: s}],
 steps: [{id: a, operation: fail, scope: s}, {id: slow, operation: fail, scope: s}, {id: b, operation: x, scope: s, after: [slow]},
  {id: wrong, operation: x, scope: other}, {id: right, operation: x, scope: all}, {id: end, operation: x}]}`,
			"a slow right end | a:failed slow:failed b:skipped wrong:skipped [completed faulted skipped completed] false"},
		{"a fault is raised again", `{scopes: [{id: outer}, {id: named, handles: outer, fault: f}, {id: s, parent: outer}, {id: h, parent: outer, handles: s}, {id: beside, parent: outer, start: never}],
 steps: [{id: a, raise: f, scope: s}, {id: again, raise: "*", scope: h}, {id: never, scope: outer, wait: [a]}, {id: b, operation: x, scope: beside}, {id: caught, operation: x, scope: named}]}`,
			"caught | a:failed again:failed never:skipped b:skipped [completed faulted completed faulted faulted skipped] true"},
		{"a skipped scope", `{scopes: [{id: s, start: start, end: end}, {id: h, handles: s}],
 steps: [{id: a}, {id: start, after: [a], when: {a: [false]}}, {id: b, operation: x, scope: s}, {id: c, operation: x, scope: h}, {id: end, operation: x}]}`,
			"| start:skipped b:skipped c:skipped end:skipped [completed skipped skipped] true"},
		{"participants are isolated", `{scopes: [{id: p, participant: p}, {id: hp, handles: p}, {id: q, participant: q}, {id: r, participant: r}],
 steps: [{id: a, operation: fail, scope: p}, {id: b, operation: x, scope: q}, {id: c, operation: x, scope: q, after: [b]}, {id: d, operation: x, scope: r, wait: [a, c]}]}`,
			"a b c | a:failed d:pending [blocked faulted completed completed blocked] false"},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan := read(t, c.plan)
			if got := play(plan, flow.NewRecord(plan), false); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestRetryKeepsWhatSucceeded(t *testing.T) {
	plan := read(t, `{scopes: [{id: s, end: end}, {id: h, handles: s, fault: other}], steps: [
  {id: slow, operation: x}, {id: loser, operation: x, wait: [slow], race: r}, {id: winner, operation: x, race: r},
  {id: out, operation: x, filter: [false]}, {id: dead, operation: x, after: [winner], when: {winner: [false]}},
  {id: a, operation: fail, scope: s, after: [winner]}, {id: with, operation: x, after: [a], filteredWith: [out]}, {id: end, operation: x}]}`)
	record := flow.NewRecord(plan)
	play(plan, record, false)
	want := "a end | loser:skipped dead:skipped [completed completed skipped] true"
	if got := play(plan, record.Retry(plan, plan), true); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMalformedPlans(t *testing.T) {
	for source, want := range map[string]string{
		`{features: [loops], steps: []}`:                      `needs the feature "loops"`,
		`{name: x}`:                                           "no list of steps",
		`steps: 7`:                                            "is not a list",
		`steps: [7]`:                                          "step 1 has no ID",
		`steps: [{id: a}, {id: a}]`:                           "step 2 has no ID",
		`steps: [{id: a, after: [a]}]`:                        "no such step is listed before it",
		`steps: [{id: a, state: s, raise: f}]`:                "has both",
		`steps: [{id: a, scope: s}]`:                          "not listed",
		`steps: [{id: a}, {id: b, join: {or: [a]}}]`:          "not an expression over its links",
		`{steps: [], scopes: [{id: s, parent: s}]}`:           "not listed",
		`steps: [{id: a}, {id: b, after: [a], join: [a, a]}]`: "not an expression over its links",
	} {
		if _, err := flow.Read(parse(t, source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func randomPlan(random *rand.Rand) string {
	scopes := []string{"", ", scope: s", ", scope: inner", ", scope: hi", ", scope: h", ", scope: t"}
	actions := []string{"", ", operation: x", ", operation: x", ", operation: x", ", operation: fail", ", raise: f"}
	var steps []string
	for i := range 14 {
		step := fmt.Sprintf("{id: n%d%s%s", i, actions[random.IntN(len(actions))], scopes[random.IntN(len(scopes))])
		if i > 0 {
			a, b := random.IntN(i), random.IntN(i)
			step += []string{
				"", ", race: r", ", filter: [false]", fmt.Sprintf(", after: [n%d, n%d]", a, b), fmt.Sprintf(", after: [n%d, n%d], atLeast: 1", a, b),
				fmt.Sprintf(", wait: [n%d], race: r", a), fmt.Sprintf(", afterFailure: [n%d]", a),
				fmt.Sprintf(", after: [n%d], when: {n%[1]d: [%v]}", a, b%2 == 0),
			}[random.IntN(8)]
		}
		steps = append(steps, step+"}")
	}
	return `{scopes: [{id: s, end: last}, {id: inner, parent: s}, {id: hi, parent: s, handles: inner, fault: f}, {id: h, handles: s}, {id: t, start: first, carryOn: true}],
 steps: [{id: first, operation: x}, ` + strings.Join(steps, ", ") + ", {id: last}]}"
}

// A machine that is rebuilt from its stored record after every call must do
// just what one does that lives on.
func TestResumingChangesNothing(t *testing.T) {
	for seed := range uint64(400) {
		source := randomPlan(rand.New(rand.NewPCG(seed, 0)))
		plan := read(t, source)
		run := func(rebuild bool) ([]int, *flow.Record) {
			random, record := rand.New(rand.NewPCG(seed, 1)), flow.NewRecord(plan)
			m := flow.New(plan, record, judge)
			var running, started []int
			for {
				if rebuild {
					stored, _ := json.Marshal(record)
					record = &flow.Record{}
					if err := errors.Join(json.Unmarshal(stored, record), record.Check(plan)); err != nil {
						t.Fatal(err)
					}
					m = flow.New(plan, record, judge)
				}
				if step, ok := m.Next(len(running) < 3); ok {
					running, started = append(running, step), append(started, step)
					continue
				}
				if len(running) == 0 {
					return started, record
				}
				at := random.IntN(len(running))
				if step := running[at]; data.StringAt(plan.Steps[step].Data, "operation") == "fail" {
					m.Fail(step, flow.Failure, "")
				} else {
					m.Succeed(step)
				}
				running = slices.Delete(running, at, at+1)
			}
		}
		started, record := run(false)
		if again, resumed := run(true); !slices.Equal(started, again) || !reflect.DeepEqual(record, resumed) {
			t.Fatalf("%s\nstarted %v, and with resuming %v\n%v\n%v", source, started, again, record, resumed)
		}
	}
}
