package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
)

// actionKeys are the keys that say what a step does. A step has at most one.
var actionKeys = []string{StateKey, CopyKey, RaiseKey, OperationKey, DelegateKey, TaskKey}

// planChecker keeps the first fault that it meets, and the IDs that it has passed.
type planChecker struct {
	steps, scopes map[string]bool
	err           error
}

// CheckPlan reports the first fault in how the steps and scopes of a plan are linked.
// Whoever reads a plan that passes can follow every link, and meets no circle of steps.
func CheckPlan(plan *data.Map) error {
	c := planChecker{steps: map[string]bool{}, scopes: map[string]bool{}}
	if !plan.Has(StepsKey) {
		c.fail("the plan has no list of steps")
	}
	scopes := c.list(plan, ScopesKey)
	parents := map[string]string{}
	for i, item := range scopes {
		scope, _ := item.(*data.Map)
		c.checkNames(scope, c.scopes, ParentKey, HandlesKey)
		c.add(c.scopes, scope, "scope", i)
		parents[ID(scope)] = data.StringAt(scope, ParentKey)
		if scope.Has(HandlesKey) && parents[data.StringAt(scope, HandlesKey)] != parents[ID(scope)] {
			c.fail("the handler %q is not a sibling of its scope", ID(scope))
		}
	}
	for i, item := range c.list(plan, StepsKey) {
		step, _ := item.(*data.Map)
		c.checkStep(step)
		c.add(c.steps, step, "step", i)
	}
	for _, item := range scopes {
		scope, _ := item.(*data.Map)
		c.checkNames(scope, c.steps, StartKey, EndKey)
	}
	return c.err
}

func (c *planChecker) fail(format string, arguments ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, arguments...)
	}
}

func (c *planChecker) list(holder *data.Map, key string) []any {
	list, ok := holder.Get(key).([]any)
	if !ok && holder.Get(key) != nil {
		c.fail("%q of %q is not a list", key, cmp.Or(ID(holder), Name(holder)))
	}
	return list
}

func (c *planChecker) add(ids map[string]bool, item *data.Map, noun string, position int) {
	if ids[ID(item)] || ID(item) == "" {
		c.fail("%s %d has no ID of its own", noun, position+1)
	}
	ids[ID(item)] = true
}

func (c *planChecker) checkNames(holder *data.Map, ids map[string]bool, keys ...string) {
	for _, key := range keys {
		if holder.Has(key) && !ids[data.StringAt(holder, key)] {
			c.fail("the %s of %q is %q, which is not listed", key, ID(holder), data.StringAt(holder, key))
		}
	}
}

func (c *planChecker) checkStep(step *data.Map) {
	if first := slices.IndexFunc(actionKeys, step.Has); first >= 0 {
		if second := slices.IndexFunc(actionKeys[first+1:], step.Has); second >= 0 {
			c.fail("step %q has both %q and %q", ID(step), actionKeys[first], actionKeys[first+1+second])
		}
	}
	c.checkNames(step, c.scopes, ScopeKey)
	c.list(step, FilterKey)
	for _, key := range []string{AfterKey, AfterFailureKey, WaitKey, FilteredWithKey} {
		for _, item := range c.list(step, key) {
			if id, _ := item.(string); !c.steps[id] {
				c.fail("step %q has %q in %q, and no such step is listed before it", ID(step), id, key)
			}
		}
	}
	if !step.Has(JoinKey) && !step.Has(WhenKey) {
		return
	}
	links := map[string]bool{}
	for _, item := range data.ListAt(step, AfterKey) {
		id, _ := item.(string)
		links[id] = true
	}
	if join, ok := step.Lookup(JoinKey); ok && !isJoin(join, links) {
		c.fail("the join of step %q is not an expression over its links", ID(step))
	}
	for id := range data.MapAt(step, WhenKey).All() {
		if !links[id] {
			c.fail("step %q has a condition on %q, which is not among its links", ID(step), id)
		}
	}
}

func isJoin(join any, links map[string]bool) bool {
	switch join := join.(type) {
	case bool:
		return true
	case string:
		return links[join]
	case *data.Map:
		if join.Len() != 1 {
			return false
		}
		operator, operand := join.At(0)
		if operator == "not" {
			return isJoin(operand, links)
		}
		operands, isList := operand.([]any)
		return isList && (operator == "and" || operator == "or") &&
			!slices.ContainsFunc(operands, func(operand any) bool { return !isJoin(operand, links) })
	}
	return false
}
