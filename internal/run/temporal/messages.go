package temporal

import (
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/progress"
)

// This file is what stands in histories, so a name or a key keeps its meaning.
// Whatever can hold a value of the Clout or of an operation is in a parcel.

// format versions all that the server holds.
const format = 1

// The types of workflows and activities.
const (
	runType       = "clout-run"
	decideType    = "clout-decide"
	operationType = "clout-operation"
	surveyType    = "clout-survey"
	sweepType     = "clout-sweep"
)

func checkFormat(found int) error {
	if found > format {
		return problem(diag.CodeNewerFormat, "use a later release", "the deployment has format %d, and this release reads up to %d", found, format)
	}
	return nil
}

// runInput starts a run, and each further segment of its history.
type runInput struct {
	Format int `json:"format"`
	runName
	engine.Options
	Heartbeat time.Duration `json:"heartbeat"`
	Brief     parcel        `json:"brief"`
	// Journal is the state, in pieces of a journal of package state.
	Journal []parcel `json:"journal"`
	// Turn is the ID of the latest decision, and is empty at the run's start.
	Turn    string  `json:"turn,omitempty"`
	Waiting []order `json:"waiting,omitempty"`
}

// turn is the input of a decision. As that of a local activity, it is not stored.
type turn struct {
	runInput
	// Entries are those that the Journal lacks.
	Entries []parcel
	Reports []report
	// Slots is how many more steps may start.
	Slots int
	// IsIdle says that no operation is executing.
	IsIdle, IsStopping, IsDraining bool
}

// report is an attempt that has ended. Its Result is in Sealed, if it has one.
type report struct {
	engine.Attempt
	Sealed *parcel
	// WasLost says that it has no result, and is repeated. Excerpt is sealed, and has what is known of its lines.
	WasLost bool
	Excerpt []byte
}

// decision is the result of a turn.
type decision struct {
	Turn string `json:"turn"`
	// Entry holds an entry.
	Entry  parcel  `json:"entry"`
	Orders []order `json:"orders,omitempty"`
	// Journal is set by a checkpoint, and covers all entries so far.
	Journal []parcel          `json:"journal,omitempty"`
	Status  deployment.Status `json:"status"`
}

// entry is what a turn has changed and told.
type entry struct {
	Commits []byte           `json:"commits,omitempty"`
	Events  []progress.Event `json:"events,omitempty"`
	// Reported has the steps of its reports.
	Reported []int `json:"reported,omitempty"`
}

// order is an attempt to make.
type order struct {
	Step int `json:"step"`
	// Label is the step's ID, for Temporal's own tools.
	Label string `json:"label"`
	Queue string `json:"queue"`
	// Request holds an executor.Request.
	Request  parcel        `json:"request"`
	Failures int           `json:"failures,omitempty"`
	Started  time.Time     `json:"started,omitzero"`
	Patience time.Duration `json:"patience,omitempty"`
}

// task is the input of an operation's activity.
type task struct {
	runName
	order
	Brief parcel `json:"brief"`
	// Inline is how large a result the history has room for.
	Inline int `json:"inline"`
	// IsReclaim asks only for the result of an execution that has begun.
	IsReclaim bool `json:"isReclaim,omitempty"`
}

// outcome is the result of an operation's activity.
type outcome struct {
	// Result holds an executor.Result. It is nil if the worker could not execute.
	Result *parcel `json:"result,omitempty"`
	// Failure is set if the attempt has failed. With a Result, it says no more than that.
	Failure string `json:"failure,omitempty"`
}
