package flow

import (
	"errors"
	"maps"
)

// Status is where a step stands. The numbers are stored, so they never change.
type Status uint8

// The statuses of a step.
const (
	Pending Status = iota
	Running
	Succeeded
	Failed
	Skipped
)

func (s Status) String() string {
	return [...]string{"pending", "running", "succeeded", "failed", "skipped"}[s]
}

// HasEnded reports whether a status is final.
func (s Status) HasEnded() bool {
	return s >= Succeeded
}

// Mark is a step's Status and the flags below.
type Mark = byte

const (
	statusBits Mark = 7
	// FilteredOut marks a step that succeeds with nothing done.
	FilteredOut Mark = 8
	// Done marks a step whose action must not run: it succeeds when its turn comes.
	Done Mark = 16
	// Held marks a step that was left undone because of a failure, and lets those after it go on.
	Held Mark = 32
)

// Note is what few steps need beside their Mark.
type Note struct {
	// Links has the verdicts of the step's `when`, by the position of their source.
	Links map[int]bool `json:"links,omitempty"`
	// Fault and Cause say why the step failed. A pending step with a Cause has
	// a link that could not be tested, and fails when its turn comes.
	Fault string `json:"fault,omitempty"`
	Cause string `json:"cause,omitempty"`
}

// Phase is where a scope stands. The numbers are stored.
type Phase uint8

const (
	closed Phase = iota
	open
	// handling waits for the handler of its fault.
	handling
	ended
)

// ScopeState is what has happened to a scope.
type ScopeState struct {
	Phase Phase  `json:"phase,omitempty"`
	Fault string `json:"fault,omitempty"`
	// Cut is set if it was skipped, or a fault around it cut it short.
	Cut bool `json:"cut,omitempty"`
}

// Record is all that a Machine needs to go on: a byte for each step, and
// little else. It can be stored as JSON.
type Record struct {
	Marks  []Mark       `json:"marks"`
	Notes  map[int]Note `json:"notes,omitempty"`
	Scopes []ScopeState `json:"scopes"`
}

// NewRecord returns the record of a plan in which nothing has happened.
func NewRecord(plan *Plan) *Record {
	return &Record{Marks: make([]Mark, len(plan.Steps)), Scopes: make([]ScopeState, len(plan.Scopes))}
}

// Status returns where a step stands.
func (r *Record) Status(step int) Status {
	return Status(r.Marks[step] & statusBits)
}

// IsDone reports whether a step has succeeded, in this attempt or an earlier one.
func (r *Record) IsDone(step int) bool {
	return r.Status(step) == Succeeded && r.Marks[step]&Held == 0 || r.Marks[step]&Done != 0
}

// SetNote replaces a step's note.
func (r *Record) SetNote(step int, note Note) {
	if r.Notes == nil {
		r.Notes = map[int]Note{}
	}
	r.Notes[step] = note
}

// Check returns an error unless the record could be one of plan.
func (r *Record) Check(plan *Plan) error {
	fits := len(r.Marks) == len(plan.Steps) && len(r.Scopes) == len(plan.Scopes)
	for step := range r.Marks {
		fits = fits && r.Status(step) <= Skipped
	}
	if !fits {
		return errors.New("the record of the run does not fit its plan")
	}
	return nil
}

// Retry returns the record of a new attempt, in which the steps that have
// succeeded keep their verdicts and do not act again, and all others get
// another chance. Steps are matched by ID, so next may be another plan.
func (r *Record) Retry(plan, next *Plan) *Record {
	retry := NewRecord(next)
	for step := range plan.Steps {
		same, ok := next.Find(plan.Steps[step].ID)
		if !ok {
			continue
		}
		if r.IsDone(step) {
			retry.Marks[same] = Done | r.Marks[step]&FilteredOut
		}
		links := map[int]bool{}
		for source, verdict := range r.Notes[step].Links {
			if source < 0 || source >= len(plan.Steps) || !r.IsDone(source) {
				continue
			}
			if sameSource, ok := next.Find(plan.Steps[source].ID); ok {
				links[sameSource] = verdict
			}
		}
		if len(links) > 0 {
			retry.SetNote(same, Note{Links: links})
		}
	}
	return retry
}

// Clone returns a copy that a Machine's further work does not change.
func (r *Record) Clone() *Record {
	clone := &Record{Marks: append([]Mark{}, r.Marks...), Scopes: append([]ScopeState{}, r.Scopes...)}
	for step, note := range r.Notes {
		note.Links = maps.Clone(note.Links)
		clone.SetNote(step, note)
	}
	return clone
}
