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

var actionKeys = [...]string{
	SetState: graph.StateKey, Copy: graph.CopyKey, Raise: graph.RaiseKey,
	Operation: graph.OperationKey, Delegate: graph.DelegateKey, Task: graph.TaskKey,
}

// reader indexes a plan that has been checked.
type reader struct {
	*Plan
	scopePositions map[string]int
}

// Read indexes the properties of a Plan vertex. It refuses a plan that is
// malformed, or that lists an unknown feature.
func Read(plan *data.Map) (*Plan, error) {
	r := reader{
		Plan:           &Plan{Data: plan, positions: map[string]int{}, races: map[string][]int{}},
		scopePositions: map[string]int{},
	}
	for _, feature := range data.ListAt(plan, graph.FeaturesKey) {
		if name, _ := feature.(string); !slices.Contains(features, any(name)) {
			return nil, fmt.Errorf("the plan needs the feature %q, which this release does not have", name)
		}
	}
	if err := graph.CheckPlan(plan); err != nil {
		return nil, err
	}
	r.nameSteps()
	r.Scopes = []Scope{{Data: plan, Parent: None, start: None, end: None, handles: None, carryOn: data.BoolAt(plan, graph.CarryOnKey)}}
	for _, item := range data.ListAt(plan, graph.ScopesKey) {
		scope, _ := item.(*data.Map)
		r.addScope(scope)
	}
	for i := range r.Steps {
		r.linkStep(i)
	}
	return r.Plan, nil
}

func (r *reader) nameSteps() {
	items := graph.Steps(r.Data)
	r.Steps = make([]Step, len(items))
	for i, item := range items {
		step := &r.Steps[i]
		step.Data, _ = item.(*data.Map)
		step.ID = graph.ID(step.Data)
		r.positions[step.ID] = i
		for action := SetState; action <= Task; action++ {
			if step.Data.Has(actionKeys[action]) {
				step.Action = action
			}
		}
	}
}

// find returns the position of what a key names, or None if the key is absent.
func find(positions map[string]int, holder *data.Map, key string) int {
	if !holder.Has(key) {
		return None
	}
	return positions[data.StringAt(holder, key)]
}

func (r *reader) addScope(written *data.Map) {
	position := len(r.Scopes)
	scope := Scope{
		ID:          graph.ID(written),
		Participant: data.StringAt(written, graph.ParticipantKey),
		Data:        written,
		Parent:      max(find(r.scopePositions, written, graph.ParentKey), 0),
		handles:     find(r.scopePositions, written, graph.HandlesKey),
		start:       find(r.positions, written, graph.StartKey),
		end:         find(r.positions, written, graph.EndKey),
	}
	r.scopePositions[scope.ID] = position
	parent := &r.Scopes[scope.Parent]
	parent.children = append(parent.children, position)
	scope.carryOn = parent.carryOn || data.BoolAt(written, graph.CarryOnKey)
	if scope.handles != None {
		handled := &r.Scopes[scope.handles]
		handled.handlers = append(handled.handlers, position)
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
	step.Scope = max(find(r.scopePositions, step.Data, graph.ScopeKey), 0)
	r.Scopes[step.Scope].steps = append(r.Scopes[step.Scope].steps, i)
	step.after, step.afterFailure, step.wait = r.sources(i, graph.AfterKey), r.sources(i, graph.AfterFailureKey), r.sources(i, graph.WaitKey)
	step.filteredWith = r.sources(i, graph.FilteredWithKey)
	step.isRecovery = len(step.afterFailure) > 0 || r.Scopes[step.Scope].handles != None ||
		len(step.after) > 0 && !slices.ContainsFunc(step.after, func(source int) bool { return !r.Steps[source].isRecovery })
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
}

// sources returns the steps that a list of links names, sorted and each once.
func (r *reader) sources(step int, key string) []int {
	var sources []int
	for _, item := range data.ListAt(r.Steps[step].Data, key) {
		sources = append(sources, r.positions[item.(string)])
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}
