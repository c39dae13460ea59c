package normal

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/values"
)

// Workflow is a workflow that the template writes out.
type Workflow struct {
	Name, Description string
	Metadata          *data.Map
	// Inputs holds definitions, and Outputs values.
	Inputs, Outputs *data.Map
	Preconditions   []*Precondition
	Implementation  *Implementation
	Steps           []*Step
	Range           diag.Range
}

// Precondition must hold for a workflow to start.
type Precondition struct {
	Target       Target
	Relationship string
	Condition    []*values.Value
	Range        diag.Range
}

// Step is a step of a workflow.
type Step struct {
	Name                        string
	Target                      Target
	Relationship, OperationHost string
	Filter                      []*values.Value
	Activities                  []*Activity
	OnSuccess, OnFailure        []string
	Range                       diag.Range
}

// ActivityKind says what an Activity does.
type ActivityKind uint8

// The kinds of Activity.
const (
	SetState ActivityKind = iota
	CallOperation
	Delegate
	Inline
)

// Activity is one thing that a step or a trigger does. Name is the state, the
// operation or the workflow.
type Activity struct {
	Kind            ActivityKind
	Interface, Name string
	Inputs          *data.Map
	// Implementation is set where a 1.1 or 1.2 trigger defines its operation in place.
	Implementation *Implementation
	Range          diag.Range
}
