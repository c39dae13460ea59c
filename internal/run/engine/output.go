package engine

import (
	"time"

	"github.com/partitura/partitura/internal/run/state"
)

// output is what operations print while they run.
type output struct {
	// isWithheld has each step that has printed in this attempt.
	isWithheld map[int]bool
	// untold is masked, and waits for the commit that stores it.
	untold []printed
}

type printed struct {
	step  int
	lines string
}

// Hear takes lines of an attempt that is under way. Those of an operation that
// may return a secret wait for its end, as only then can they be masked.
func (l *Ledger) Hear(a Attempt, lines string) {
	isWithheld, hasPrinted := l.output.isWithheld[a.Step]
	if !hasPrinted {
		if l.output.isWithheld == nil {
			l.output.isWithheld = map[int]bool{}
		}
		isWithheld = l.run.MayReturnSecret(a.Step)
		l.output.isWithheld[a.Step] = isWithheld
	}
	if isWithheld {
		return
	}
	lines = l.run.Masker.Text(lines)
	id := l.run.Plan.Steps[a.Step].ID
	log := state.Log{Started: a.Started, Seconds: time.Since(a.Started).Seconds(), Attempts: a.Number, Text: lines, IsPart: true}
	if earlier := l.logs[id]; earlier.IsPart && earlier.Attempts == a.Number {
		log.Text = earlier.Text + lines
	}
	l.logs[id], l.output.untold = log, append(l.output.untold, printed{a.Step, lines})
}

// endOutput takes the masked log of an attempt that has ended.
func (l *Ledger) endOutput(step int, log string) {
	if l.output.isWithheld[step] {
		l.output.untold = append(l.output.untold, printed{step, log})
	}
	delete(l.output.isWithheld, step)
}

func (l *Ledger) tellOutput() {
	for _, p := range l.output.untold {
		l.teller.TellOutput(p.step, p.lines)
	}
	l.output.untold = nil
}
