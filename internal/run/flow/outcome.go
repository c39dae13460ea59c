package flow

// Outcome is how a scope has ended.
type Outcome string

// The outcomes, of which docs/plans.md says when each applies.
const (
	Faulted      Outcome = "faulted"
	Blocked      Outcome = "blocked"
	ScopeSkipped Outcome = "skipped"
	Completed    Outcome = "completed"
)

// Outcomes returns the outcome of each scope of a plan that has ended, and
// whether the plan has succeeded.
func (r *Record) Outcomes(plan *Plan) (outcomes []Outcome, succeeded bool) {
	marred := make([]bool, len(plan.Scopes))
	for i := range plan.Steps {
		if step := &plan.Steps[i]; r.Status(i) == Failed && (len(step.rescuers) > 0 || plan.excuses(step)) {
			marred[step.Scope] = true
		}
	}
	outcomes, succeeded = make([]Outcome, len(plan.Scopes)), true
	for i := len(plan.Scopes) - 1; i >= 0; i-- {
		scope := &plan.Scopes[i]
		if marred[i] && scope.Parent != None {
			marred[scope.Parent] = true
		}
		switch state := r.Scopes[i]; {
		case marred[i] || state.Fault != "":
			outcomes[i] = Faulted
		case state.Phase != ended:
			outcomes[i] = Blocked
		case state.Cut:
			outcomes[i] = ScopeSkipped
		default:
			outcomes[i] = Completed
		}
		if outcomes[i] != Completed && (i == 0 || scope.Participant != "") {
			succeeded = false
		}
	}
	return outcomes, succeeded
}

// IsStopping reports whether a fault has come to the plan itself.
func (r *Record) IsStopping() bool {
	return len(r.Scopes) > 0 && r.Scopes[0].Fault != ""
}
