// Package progress is what a run tells as it goes, and how that is shown.
package progress

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
)

// The kinds of event. docs/running.md lists their keys.
const (
	RunStarted    = "run-started"
	StepStarted   = "step-started"
	StepOutput    = "step-output"
	StepRetrying  = "step-retrying"
	StepSucceeded = "step-succeeded"
	StepFiltered  = "step-filtered"
	StepFailed    = "step-failed"
	StepSkipped   = "step-skipped"
	Notice        = "notice"
	RunEnded      = "run-ended"
)

// Event is one thing that has happened. It holds no secret.
type Event struct {
	Kind string    `json:"event"`
	Time time.Time `json:"time"`
	*deployment.Description

	Workflow string  `json:"workflow,omitempty"`
	Resumed  bool    `json:"resumed,omitempty"`
	Message  string  `json:"message,omitempty"`
	Log      string  `json:"log,omitempty"`
	Seconds  float64 `json:"seconds,omitempty"`
	// Line is one that an operation has printed, and may be empty.
	Line *string `json:"line,omitempty"`
	// Inputs are those of an operation in a dry run.
	Inputs deployment.Map `json:"inputs,omitzero"`
	// Done and Total count the steps that are executed on a host.
	Done  int `json:"done"`
	Total int `json:"total"`

	Status   deployment.Status `json:"status,omitempty"`
	Outcomes deployment.Map    `json:"outcomes,omitzero"`
	Outputs  deployment.Map    `json:"outputs,omitzero"`
}

// Sink takes events, one at a time.
type Sink func(Event)

// JSON returns a Sink that writes a line of JSON for each event.
func JSON(w io.Writer) Sink {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	// A run goes on when nobody listens.
	return func(event Event) { _ = encoder.Encode(event) }
}

// Teller turns the changes of a run into events.
type Teller struct {
	run         *deployment.Run
	sink        Sink
	done, total int
	// foretold counts, for each step, how often each line has been told ahead of its attempt's log.
	foretold map[string]map[string]int
}

// NewTeller must be called before the run has decided anything.
func NewTeller(run *deployment.Run, sink Sink) *Teller {
	t := &Teller{run: run, sink: sink, foretold: map[string]map[string]int{}}
	for step := range run.Plan.Steps {
		if run.Describe(step).Host == "" {
			continue
		}
		if t.total++; run.State.Record.IsDone(step) || run.State.Record.Status(step).HasEnded() {
			t.done++
		}
	}
	return t
}

// Tell sends an event about a step, or with flow.None about the run.
func (t *Teller) Tell(step int, event Event) {
	if step == flow.None {
		event.Workflow = t.run.State.Run.Workflow
	} else {
		event.Description = new(t.run.Describe(step))
	}
	event.Time, event.Done, event.Total = time.Now().UTC(), t.done, t.total
	t.sink(event)
}

// TellOutput tells of each line that a step has printed.
func (t *Teller) TellOutput(step int, lines string) {
	t.tellLines(new(t.run.Describe(step)), lines)
}

func (t *Teller) tellLines(step *deployment.Description, lines string) {
	for line := range strings.Lines(lines) {
		t.sink(Event{Kind: StepOutput, Time: time.Now().UTC(), Description: step, Line: new(strings.TrimRight(line, "\r\n")), Done: t.done, Total: t.total})
	}
}

// Foretell tells lines of an attempt whose end will be relayed.
func (t *Teller) Foretell(step deployment.Description, lines string) {
	if t.foretold[step.ID] == nil {
		t.foretold[step.ID] = map[string]int{}
	}
	for line := range strings.Lines(lines) {
		t.foretold[step.ID][line]++
	}
	t.tellLines(&step, lines)
}

// Relay sends an event that another Teller has made, and takes over its counts.
// That one tells no lines, so those of the event's log come first, unless they were foretold.
func (t *Teller) Relay(event Event) {
	foretold := t.foretold[event.ID]
	for line := range strings.Lines(event.Log) {
		if foretold[line] > 0 {
			foretold[line]--
		} else {
			t.tellLines(event.Description, line)
		}
	}
	if event.Log != "" {
		delete(t.foretold, event.ID)
	}
	t.done, t.total = event.Done, event.Total
	t.sink(event)
}

// TellChanges tells of notices and of the steps that have ended. details has
// the log and the duration of those that were executed.
func (t *Teller) TellChanges(changes deployment.Changes, details map[int]Event) {
	for _, notice := range changes.Notices {
		t.Tell(notice.Step, Event{Kind: Notice, Message: notice.Message})
	}
	record := t.run.State.Record
	for _, step := range changes.Steps {
		event := details[step]
		switch status := record.Status(step); {
		case !status.HasEnded() || record.Marks[step]&flow.Done != 0:
			continue
		case status == flow.Skipped || record.Marks[step]&flow.Held != 0:
			event.Kind = StepSkipped
		case status == flow.Failed:
			event.Kind, event.Message = StepFailed, record.Notes[step].Cause
		case record.Marks[step]&flow.FilteredOut != 0:
			event.Kind = StepFiltered
		default:
			event.Kind = StepSucceeded
		}
		// What a failure has cut short is not done.
		if t.run.Describe(step).Host != "" && (event.Kind != StepSkipped || !record.IsStopping()) {
			t.done++
		}
		t.Tell(step, event)
	}
}
