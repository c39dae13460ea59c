package flow

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Action is what a step does.
type Action uint8

// The actions. Each but Synchronize is named after its key in a step.
const (
	Synchronize Action = iota
	SetState
	Copy
	Raise
	Operation
	Delegate
	Task
)

// IsWork reports whether an action takes time, as it reaches outside the plan.
func (a Action) IsWork() bool {
	return a >= Operation
}

// Plan is a plan with its links indexed. It never changes, so machines can share it.
type Plan struct {
	Data  *data.Map
	Steps []Step
	// Scopes starts with the plan itself, taken as a scope.
	Scopes []Scope

	positions map[string]int
	races     map[string][]int
}

// Step is one step of a plan.
type Step struct {
	ID     string
	Data   *data.Map
	Action Action
	// Scope is a position in Plan.Scopes.
	Scope int

	after, afterFailure, wait, filteredWith []int
	// successors, rescuers and waiters are the steps that have this one in
	// after, afterFailure and wait.
	successors, rescuers, waiters []int
	// starts and ends are the scopes that have it as their start and their end.
	starts, ends []int
	isRecovery   bool
}

// Scope is a fault scope.
type Scope struct {
	ID, Participant string
	Data            *data.Map
	// Parent is a position in Plan.Scopes, or None for the plan itself.
	Parent int

	start, end, handles       int
	steps, children, handlers []int
	// carryOn is inherited.
	carryOn bool
}

// None stands for an absent step or scope.
const None = -1

// Find returns the position of the step with an ID.
func (p *Plan) Find(id string) (int, bool) {
	position, ok := p.positions[id]
	return position, ok
}

// IsRecovery reports whether a step runs only after a failure.
func (p *Plan) IsRecovery(step *Step) bool {
	return step.isRecovery
}

// when returns the tests on the link from source to a step.
func (p *Plan) when(source, step int) []any {
	return data.ListAt(data.MapAt(p.Steps[step].Data, graph.WhenKey), p.Steps[source].ID)
}

// excuses reports whether the links of a step that fails count as if it had succeeded.
func (p *Plan) excuses(step *Step) bool {
	return len(step.rescuers) == 0 && p.Scopes[step.Scope].carryOn && (step.Action == Operation || step.Action == Delegate)
}
