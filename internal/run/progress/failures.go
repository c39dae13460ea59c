package progress

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
)

const (
	linesShown = 15
	namesShown = 5
)

// Failures explains a run that has ended without success. logOf returns a step's masked log.
func Failures(run *deployment.Run, logOf func(id string) string) (problems diag.Problems) {
	hint := "fix the cause and run the same command again: steps that have succeeded are not repeated"
	if run.State.Run.Workflow == deployment.Update {
		hint = "fix the cause and run the same command again"
		if s := run.State; s.Installed && s.Run.Source != s.Deployed.Source {
			hint += ", or go back with clout run update --deployed"
		}
	}
	record := run.State.Record
	for step := range run.Plan.Steps {
		if record.Status(step) != flow.Failed {
			continue
		}
		d := run.Describe(step)
		problem := diag.Problem{Code: diag.CodeStepFailed, Message: fmt.Sprintf("step %q failed", d.ID), Range: run.Location(step), Hint: hint}
		if d.Host != "" {
			problem.Message += " on " + d.Host
		}
		if run.State.Run.Subject != "" {
			problem.Hint = ""
		} else if d.Operation != "" {
			problem.Hint += "; a Clout holds its scripts, so compile it again after changing one"
		}
		problem.Message += ": " + record.Notes[step].Cause
		problem.Notes = LogNotes(logOf(d.ID))
		problems = append(problems, problem)
	}
	blocked := run.Blocked()
	message := "these steps wait for what has not happened: " + Some(blocked)
	switch {
	case len(problems) > 0 && len(blocked) > 0:
		problems[0].Notes = append(problems[0].Notes, diag.Note{Message: message})
	case len(blocked) > 0:
		problems = diag.Problems{{Code: diag.CodeStepBlocked, Message: message}}
	case len(problems) == 0 && run.State.Run.Workflow == deployment.Uninstall && len(run.State.Facts.Made()) > 0:
		message = "no step has destroyed the resources of " + run.NameOf(run.State.Facts.Made()[0].Of)
		problems = diag.Problems{{Code: diag.CodeStepBlocked, Message: message, Hint: `give uninstall a Clout whose workflow sets that node's state to "deleted"`}}
	case len(problems) == 0:
		problems = diag.Problems{{Code: diag.CodeStepBlocked, Message: "a participant was skipped, so the plan has not succeeded"}}
	}
	return problems
}

// LogNotes returns the end of a log, for a problem.
func LogNotes(log string) []diag.Note {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	if lines[0] == "" {
		return nil
	}
	return []diag.Note{{Message: "its output ends:\n" + strings.Join(lines[max(0, len(lines)-linesShown):], "\n")}}
}

// Some lists the first few names.
func Some(names []string) string {
	text := strings.Join(names[:min(len(names), namesShown)], ", ")
	if more := len(names) - namesShown; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
