// Package planning tests the planner's scripts from TOSCA source.
package planning

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

type arguments = map[string]string

type step struct {
	ID, Node, Requirement, Target          string
	State, Operation, Delegate, Host       string
	Origin                                 string
	Instance, TargetInstance, HostInstance int
	Edge                                   int
	Old                                    bool
	After                                  []string
}

// unit is an instance of a node.
type unit struct {
	node  string
	index int
}

func (s step) unit() unit   { return unit{s.Node, s.Instance} }
func (s step) target() unit { return unit{s.Target, s.TargetInstance} }
func (s step) host() unit   { return unit{s.Host, s.HostInstance} }

// event names what a step does, free of its opaque ID.
func (s step) event() string {
	if s.Requirement != "" {
		return linkEvent(s.unit(), s.Edge, s.Operation)
	}
	return nodeEvent(s.unit(), s.State+s.Operation+s.Delegate)
}

func nodeEvent(u unit, what string) string { return fmt.Sprint(u.node, u.index, " ", what) }

func linkEvent(source unit, edge int, what string) string {
	return fmt.Sprint(source.node, source.index, " edge", edge, " ", what)
}

func compile(tb testing.TB, source string) *clout.Clout {
	tb.Helper()
	files := fstest.MapFS{"app.yaml": {Data: []byte(source)}, "op.sh": {Data: []byte("true\n")}}
	c, problems := compiler.Compile(tb.Context(), "app.yaml", compiler.Options{FS: files})
	if c == nil {
		tb.Fatalf("%v\n%s", problems, source)
	}
	return c
}

// tryPlan returns the Clout with the plan's vertex, or nil.
func tryPlan(tb testing.TB, c *clout.Clout, workflow string, given arguments, documents ...js.Document) (*clout.Clout, diag.Problems) {
	tb.Helper()
	all := arguments{"workflow": workflow}
	for name, value := range given {
		all[name] = value
	}
	result, problems := js.Run(tb.Context(), c, "tosca.plan", js.Options{Arguments: all, Documents: documents})
	if result == nil {
		return nil, problems
	}
	return result.Clout, problems
}

func planOf(c *clout.Clout, workflow string) *data.Map {
	return graph.Properties(graph.Vertex((*data.Map)(c), graph.PlanID(workflow)))
}

func stepsOf(tb testing.TB, c *clout.Clout, workflow string) (steps []step) {
	tb.Helper()
	var encoded bytes.Buffer
	if err := codec.Write(&encoded, planOf(c, workflow).Get("steps"), codec.JSON); err != nil {
		tb.Fatal(err)
	}
	if err := json.Unmarshal(encoded.Bytes(), &steps); err != nil {
		tb.Fatal(err)
	}
	return steps
}

func plan(tb testing.TB, c *clout.Clout, workflow string, given arguments) ([]step, diag.Problems) {
	tb.Helper()
	planned, problems := tryPlan(tb, c, workflow, given)
	if planned == nil {
		tb.Fatal(problems)
	}
	return stepsOf(tb, planned, workflow), problems
}

func asOld(tb testing.TB, c *clout.Clout) js.Document {
	tb.Helper()
	var encoded bytes.Buffer
	if err := c.Write(&encoded, clout.CBOR); err != nil {
		tb.Fatal(err)
	}
	return js.Document{Name: "old", Data: encoded.Bytes()}
}

// order is a relation between named events.
type order struct {
	numbers map[string]int
	before  [][]int
	closure []*big.Int
}

func (o *order) number(name string) int {
	at, ok := o.numbers[name]
	if !ok {
		if o.numbers == nil {
			o.numbers = map[string]int{}
		}
		at = len(o.before)
		o.numbers[name], o.before = at, append(o.before, nil)
	}
	return at
}

// chain puts each name before the next.
func (o *order) chain(names ...string) {
	o.number(names[0])
	for i := 1; i < len(names); i++ {
		earlier, later := o.number(names[i-1]), o.number(names[i])
		o.before[later] = append(o.before[later], earlier)
	}
	o.closure = nil
}

func (o *order) ancestors(at int) *big.Int {
	if o.closure == nil {
		o.closure = make([]*big.Int, len(o.before))
	}
	if o.closure[at] == nil {
		found := new(big.Int)
		o.closure[at] = found
		for _, earlier := range o.before[at] {
			found.SetBit(found.Or(found, o.ancestors(earlier)), earlier, 1)
		}
	}
	return o.closure[at]
}

func (o *order) precedes(earlier, later string) bool {
	return o.ancestors(o.numbers[later]).Bit(o.numbers[earlier]) == 1
}

// orderOf returns the order of a plan's steps, each under the name given to it.
func orderOf(tb testing.TB, steps []step, name func(step) string) *order {
	tb.Helper()
	o, names := &order{}, map[string]string{}
	for _, s := range steps {
		own := name(s)
		if s.Node == "" {
			own = s.ID
		}
		o.chain(own)
		for _, id := range s.After {
			if names[id] == "" {
				tb.Fatalf("step %q is listed before %q, which it waits for", s.ID, id)
			}
			o.chain(names[id], own)
		}
		names[s.ID] = own
	}
	return o
}

// countOrders counts the serial orders of the chosen steps.
func countOrders(tb testing.TB, steps []step, chosen func(step) bool) int {
	tb.Helper()
	o := orderOf(tb, steps, func(s step) string { return s.ID })
	var ids []string
	for _, s := range steps {
		if chosen(s) {
			ids = append(ids, s.ID)
		}
	}
	counts := map[uint64]int{1<<len(ids) - 1: 1}
	var count func(done uint64) int
	count = func(done uint64) int {
		total, isKnown := counts[done]
		for next := 0; !isKnown && next < len(ids); next++ {
			isReady := done&(1<<next) == 0
			for other := range ids {
				isReady = isReady && (done&(1<<other) != 0 || !o.precedes(ids[other], ids[next]))
			}
			if isReady {
				total += count(done | 1<<next)
			}
		}
		counts[done] = total
		return total
	}
	return count(0)
}

func anyStep(step) bool       { return true }
func isOperation(s step) bool { return s.Operation != "" }
