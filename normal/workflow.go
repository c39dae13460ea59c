package normal

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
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
	// Process is the BPEL that stands in the place of steps, as a Clout holds it.
	Process *data.Map
	// Partial is set where the nodes that no step targets are generated.
	Partial bool
	Range   diag.Range
}

// Precondition must hold for a workflow to start.
type Precondition struct {
	Target       Target
	Relationship string
	Guard
	Range diag.Range
}

// Guard is what must hold of an instance.
type Guard struct {
	Conditions []*values.Value
	// Available says for some requirements whether their targets must be started, or must not.
	Available *data.Map
}

// Subset picks some of the instances of a step's target, or of the whole topology.
type Subset struct {
	Type                 string
	Filter               Filter
	Indexes, Skip, Count *values.Value
}

// Step is a step of a workflow.
type Step struct {
	Name                        string
	Target                      Target
	Relationship, OperationHost string
	Filter                      Guard
	Instances                   *Subset
	// AtLeast is how many instances of the earlier steps it waits for, or nil for all.
	AtLeast              *values.Value
	Activities           []*Activity
	OnSuccess, OnFailure []string
	Range                diag.Range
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
