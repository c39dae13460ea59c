package flow

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

var features = []any{
	"preconditions", "filters", "conditions", "joins", "waits", "failures", "scopes", "data", "tasks", "spares", "expressions",
}

var actionKeys = [...]string{SetState: "state", Copy: "copy", Raise: "raise", Operation: "operation", Delegate: "delegate", Task: "task"}

// reader keeps the first fault that it meets.
type reader struct {
	*Plan
	scopePositions map[string]int
	err            error
}

// Read indexes the properties of a Plan vertex. It refuses a plan that is
// malformed, or that lists an unknown feature.
func Read(plan *data.Map) (*Plan, error) {
	r := reader{
		Plan:           &Plan{Data: plan, positions: map[string]int{}, races: map[string][]int{}},
		scopePositions: map[string]int{},
	}
	for _, feature := range r.list(plan, "features", "the plan") {
		if name, _ := feature.(string); !slices.Contains(features, any(name)) {
			return nil, fmt.Errorf("the plan needs the feature %q, which this release does not have", name)
		}
	}
	if !plan.Has(graph.StepsKey) {
		r.fail("the plan has no list of steps")
	}
	r.nameSteps()
	r.Scopes = []Scope{{Data: plan, Parent: None, start: None, end: None, handles: None, carryOn: data.BoolAt(plan, graph.CarryOnKey)}}
	for _, item := range r.list(plan, "scopes", "the plan") {
		scope, _ := item.(*data.Map)
		r.addScope(scope)
	}
	for i := range r.Steps {
		r.linkStep(i)
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.Plan, nil
}

func (r *reader) fail(format string, arguments ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, arguments...)
	}
}

func (r *reader) list(holder *data.Map, key, owner string) []any {
	list, ok := holder.Get(key).([]any)
	if !ok && holder.Get(key) != nil {
		r.fail("%q of %s is not a list", key, owner)
	}
	return list
}

func (r *reader) nameSteps() {
	items := r.list(r.Data, "steps", "the plan")
	r.Steps = make([]Step, len(items))
	for i, item := range items {
		step := &r.Steps[i]
		step.Data, _ = item.(*data.Map)
		step.ID = graph.ID(step.Data)
		if _, taken := r.positions[step.ID]; taken || step.ID == "" {
			r.fail("step %d has no ID of its own", i+1)
		}
		r.positions[step.ID] = i
		for action := SetState; action <= Task; action++ {
			if !step.Data.Has(actionKeys[action]) {
				continue
			}
			if step.Action != Synchronize {
				r.fail("step %q has both %q and %q", step.ID, actionKeys[step.Action], actionKeys[action])
			}
			step.Action = action
		}
	}
}

// find returns the position of what a key names, or None if the key is absent.
func (r *reader) find(positions map[string]int, holder *data.Map, key string) int {
	if !holder.Has(key) {
		return None
	}
	position, ok := positions[data.StringAt(holder, key)]
	if !ok {
		r.fail("the %s of %q is %q, which is not listed", key, graph.ID(holder), data.StringAt(holder, key))
		return None
	}
	return position
}

func (r *reader) addScope(written *data.Map) {
	position := len(r.Scopes)
	scope := Scope{
		ID:          graph.ID(written),
		Participant: data.StringAt(written, graph.ParticipantKey),
		Data:        written,
		Parent:      max(r.find(r.scopePositions, written, "parent"), 0),
		handles:     r.find(r.scopePositions, written, "handles"),
		start:       r.find(r.positions, written, "start"),
		end:         r.find(r.positions, written, "end"),
	}
	if _, taken := r.scopePositions[scope.ID]; taken || scope.ID == "" {
		r.fail("scope %d has no ID of its own", position)
	}
	r.scopePositions[scope.ID] = position
	parent := &r.Scopes[scope.Parent]
	parent.children = append(parent.children, position)
	scope.carryOn = parent.carryOn || data.BoolAt(written, graph.CarryOnKey)
	if scope.handles != None {
		handled := &r.Scopes[scope.handles]
		handled.handlers = append(handled.handlers, position)
		if handled.Parent != scope.Parent {
			r.fail("the handler %q does not lie beside its scope", scope.ID)
		}
	}
	if scope.start != None {
		r.Steps[scope.start].starts = append(r.Steps[scope.start].starts, position)
	}
	if scope.end != None {
		r.Steps[scope.end].ends = append(r.Steps[scope.end].ends, position)
	}
	r.Scopes = append(r.Scopes, scope)
}

func (r *reader) linkStep(i int) {
	step := &r.Steps[i]
	step.Scope = max(r.find(r.scopePositions, step.Data, "scope"), 0)
	r.Scopes[step.Scope].steps = append(r.Scopes[step.Scope].steps, i)
	step.after, step.afterFailure, step.wait = r.sources(i, "after"), r.sources(i, "afterFailure"), r.sources(i, "wait")
	step.filteredWith = r.sources(i, "filteredWith")
	for _, source := range step.after {
		r.Steps[source].successors = append(r.Steps[source].successors, i)
	}
	for _, source := range step.afterFailure {
		r.Steps[source].rescuers = append(r.Steps[source].rescuers, i)
	}
	for _, source := range step.wait {
		r.Steps[source].waiters = append(r.Steps[source].waiters, i)
	}
	if race := data.StringAt(step.Data, graph.RaceKey); race != "" {
		r.races[race] = append(r.races[race], i)
	}
	r.list(step.Data, "filter", "a step")
	if join, ok := step.Data.Lookup(graph.JoinKey); ok && !r.isJoin(join, step.after) {
		r.fail("the join of step %q is not an expression over its links", step.ID)
	}
}

// sources returns the steps that a list of links names, sorted and each once.
func (r *reader) sources(step int, key string) []int {
	var sources []int
	for _, item := range r.list(r.Steps[step].Data, key, "a step") {
		id, _ := item.(string)
		if source, ok := r.positions[id]; ok && source < step {
			sources = append(sources, source)
		} else {
			r.fail("step %q has %q in %q, and no such step is listed before it", r.Steps[step].ID, id, key)
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

func (r *reader) isJoin(join any, after []int) bool {
	switch join := join.(type) {
	case bool:
		return true
	case string:
		source, known := r.positions[join]
		_, linked := slices.BinarySearch(after, source)
		return known && linked
	case *data.Map:
		if join.Len() != 1 {
			return false
		}
		operator, operand := join.At(0)
		if operator == "not" {
			return r.isJoin(operand, after)
		}
		operands, isList := operand.([]any)
		return isList && (operator == "and" || operator == "or") &&
			!slices.ContainsFunc(operands, func(operand any) bool { return !r.isJoin(operand, after) })
	}
	return false
}
