package decompile

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// order is the actions of a plan, each after those that it follows, with its direct predecessors.
type order struct {
	data.Ordered[*positions]
}

// positions are places in an order. The actions that follow one join share theirs.
type positions struct{ all []int }

// predecessors gives each step that is kept the kept steps that it follows.
// Steps that follow the same one step, which is not kept, share one slice.
func predecessors(steps []*data.Map, keep func(step *data.Map, before int) bool) *data.Ordered[[]string] {
	kept, passed := &data.Ordered[[]string]{}, map[string][]string{}
	follow := func(links []any) (before []string) {
		if len(links) == 1 && !kept.Has(asString(links[0])) {
			return passed[asString(links[0])]
		}
		for _, link := range links {
			if id := asString(link); kept.Has(id) {
				before = append(before, id)
			} else {
				before = append(before, passed[id]...)
			}
		}
		slices.Sort(before)
		return slices.Compact(before)
	}
	for _, step := range steps {
		if before := follow(slices.Concat(data.ListAt(step, graph.AfterKey), data.ListAt(step, graph.WaitKey))); keep(step, len(before)) {
			kept.Set(graph.ID(step), before)
		} else {
			passed[graph.ID(step)] = before
		}
	}
	return kept
}

func describeStep(step *data.Map) string {
	text := fmt.Sprintf("%s%s%s of %q", data.StringAt(step, graph.StateKey), data.StringAt(step, graph.OperationKey), data.StringAt(step, graph.DelegateKey), data.StringAt(step, graph.NodeKey))
	for _, key := range []string{"instance", "requirement", "target", "targetInstance", "host"} {
		if step.Has(key) {
			text += fmt.Sprintf(", %s %v", key, step.Get(key))
		}
	}
	if step.Has(graph.FilterKey) || step.Has(graph.FilteredWithKey) {
		text += ", under a filter"
	}
	if step.Has(graph.AfterFailureKey) {
		text += ", after a failure"
	}
	return text
}

func orderOf(plan *data.Map) *order {
	steps := stepsOf(plan)
	kept := predecessors(steps, func(step *data.Map, _ int) bool { return hasAction(step) })
	o, repeats, shared := &order{}, map[string]int{}, map[*string]*positions{nil: {}}
	for _, step := range steps {
		ids, isKept := kept.Lookup(graph.ID(step))
		if !isKept {
			continue
		}
		var first *string
		if len(ids) > 0 {
			first = &ids[0]
		}
		before := shared[first]
		if before == nil {
			before = &positions{make([]int, len(ids))}
			for i, id := range ids {
				before.all[i] = kept.Index(id)
			}
			shared[first] = before
		}
		name := describeStep(step)
		if repeats[name]++; repeats[name] > 1 {
			name += fmt.Sprintf(", time %d", repeats[name])
		}
		o.Set(name, before)
	}
	return o
}

// precedes searches back from later, no further than earlier's place.
func (o *order) precedes(earlier, later int) bool {
	seen, pending := map[int]bool{}, []int{later}
	for len(pending) > 0 && len(seen) <= o.Len() {
		last := len(pending) - 1
		_, before := o.At(pending[last])
		pending = pending[:last]
		for _, at := range before.all {
			if at == earlier {
				return true
			}
			if at > earlier && !seen[at] {
				seen[at], pending = true, append(pending, at)
			}
		}
	}
	return false
}

// missingIn describes an action or an ordering of o that other lacks, or returns "".
func (o *order) missingIn(other *order) string {
	for name := range o.All() {
		if !other.Has(name) {
			return "the step " + name
		}
	}
	compared := map[[2]*positions]bool{}
	for name, before := range o.All() {
		pair := [2]*positions{before, other.Get(name)}
		if compared[pair] {
			continue
		}
		compared[pair] = true
		direct := map[int]bool{}
		for _, at := range other.Get(name).all {
			direct[at] = true
		}
		for _, at := range before.all {
			if earlier, _ := o.At(at); !direct[other.Index(earlier)] && !other.precedes(other.Index(earlier), other.Index(name)) {
				return fmt.Sprintf("that %s comes before %s", earlier, name)
			}
		}
	}
	return ""
}

// orderDifference says how a plan of the archive departs from the Clout's, or returns "".
func orderDifference(wanted, got *data.Map) string {
	a, b := orderOf(wanted), orderOf(got)
	if missing := a.missingIn(b); missing != "" {
		return "it would lose " + missing
	}
	if extra := b.missingIn(a); extra != "" {
		return "it would gain " + extra
	}
	return ""
}
