package progress

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/deployment"
)

// Lines returns a Sink that writes a line for each event that people care about.
// If it is verbose, they care about all that operations print.
func Lines(w io.Writer, isVerbose bool) Sink {
	return func(event Event) {
		if event.Kind == StepOutput && !isVerbose {
			return
		}
		if text := line(event); text != "" {
			fmt.Fprintln(w, text)
		}
	}
}

// Rehearsal is Lines for a dry run, in which a step that starts is all there is to tell.
func Rehearsal(w io.Writer) Sink {
	lines := Lines(w, false)
	return func(event Event) {
		if event.Kind == StepStarted {
			event.Done++
		}
		if event.Kind != StepSucceeded {
			lines(event)
		}
	}
}

func line(e Event) string {
	var text string
	switch e.Kind {
	case RunStarted:
		text = fmt.Sprintf("%s: starting, with %s to execute", e.Workflow, steps(e.Total-e.Done))
		if e.Resumed {
			text = fmt.Sprintf("%s: resuming, with %d of %s left", e.Workflow, e.Total-e.Done, steps(e.Total))
		}
	case RunEnded:
		return endLine(e)
	case StepOutput:
		text = e.ID + " | " + lastDrawn(*e.Line)
	case Notice:
		if text = "note: " + e.Message; e.Description != nil {
			text = "note: " + e.ID + ": " + e.Message
		}
	default:
		return stepLine(e)
	}
	return diag.Printable(text)
}

// lastDrawn returns what a terminal would show of a line that draws itself again, as a progress bar does.
func lastDrawn(line string) string {
	return line[strings.LastIndexByte(line, '\r')+1:]
}

func steps(count int) string {
	if count == 1 {
		return "1 step"
	}
	return strconv.Itoa(count) + " steps"
}

func stepLine(e Event) string {
	if e.Host == "" && e.Kind != StepFailed {
		return ""
	}
	subject := fmt.Sprintf("[%*d/%d] %s", len(strconv.Itoa(e.Total)), e.Done, e.Total, where(e.Description))
	switch e.Kind {
	case StepStarted:
		if e.Inputs.Map == nil {
			return subject + ": started"
		}
		for name, value := range e.Inputs.All() {
			subject += "\n        " + diag.Printable(name+"="+strings.ReplaceAll(values.Text(value), "\n", `\n`))
		}
		return subject
	case StepRetrying:
		return subject + ": " + diag.Printable(e.Message)
	case StepSucceeded:
		return subject + ": done in " + Duration(e.Seconds)
	case StepFiltered:
		return subject + ": filtered out"
	case StepFailed:
		return subject + ": failed: " + diag.Printable(e.Message)
	}
	return ""
}

func where(d *deployment.Description) string {
	if d.Host == "" {
		return diag.Printable(d.ID)
	}
	return diag.Printable(d.ID + " on " + d.Host)
}

func endLine(e Event) string {
	text := fmt.Sprintf("%s: %s after %s", e.Workflow, e.Status, Duration(e.Seconds))
	if e.Message != "" {
		text = e.Workflow + ": " + e.Message
	}
	if e.Status == deployment.Interrupted && e.Message == "" {
		text += "; run the same command again to resume"
	}
	text = diag.Printable(text)
	for participant, outcome := range e.Outcomes.All() {
		text += fmt.Sprintf("\n  %s: %v", diag.Printable(participant), outcome)
	}
	return text
}

// Duration shows seconds to a fitting precision.
func Duration(seconds float64) string {
	if seconds < 60 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}
