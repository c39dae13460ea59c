package engine

import (
	"fmt"
	"time"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// This file is what the Temporal engine shares with the embedded one.

const longestDelay = time.Minute

// Delay returns the wait before the next attempt, after so many failures.
// A check that is waited for is asked each second.
func (o Options) Delay(failures int, patience time.Duration) time.Duration {
	if patience > 0 {
		return time.Second
	}
	delay := o.RetryDelay
	for ; failures > 1 && 0 < delay && delay < longestDelay; failures-- {
		delay = min(2*delay, longestDelay)
	}
	return delay
}

// Attempt is one execution of a step.
type Attempt struct {
	Step, Number int
	// Started and Seconds cover the earlier attempts too.
	Started time.Time
	Seconds float64
	Result  executor.Result
	// Patience is how long a check is tried again, whatever the retries.
	Patience time.Duration
	// IsLast says that no other follows, and WasStopped that this one has not had its chance.
	IsLast, WasStopped bool
}

// End fills in what follows from the Result.
func (a *Attempt) End(now time.Time, isStopping bool, retries int) {
	a.Seconds, a.WasStopped = now.Sub(a.Started).Seconds(), a.Result.Failure != "" && isStopping
	a.IsLast = a.Result.Failure == "" || a.WasStopped || a.Number > retries && a.Seconds >= a.Patience.Seconds()
}

// Announce tells that a run starts.
func Announce(l *launch.Launch, teller *progress.Teller) {
	teller.Tell(flow.None, progress.Event{Kind: progress.RunStarted, Resumed: l.Mode == launch.Resumed})
	for _, message := range l.Notices {
		teller.Tell(flow.None, progress.Event{Kind: progress.Notice, Message: message})
	}
	for _, id := range l.Interrupted {
		if step, ok := l.Run.Plan.Find(id); ok {
			teller.Tell(step, progress.Event{Kind: progress.Notice, Message: "it was in flight when the run stopped, and runs again"})
		}
	}
}

// Ledger takes a run's attempts to its state and its progress.
type Ledger struct {
	Options
	run    *deployment.Run
	store  *state.Store
	teller *progress.Teller

	// logs and details are of the attempts that have ended since the last commit.
	logs    map[string]state.Log
	details map[int]progress.Event
	output  output
}

// NewLedger returns the ledger of a run whose store has begun.
func NewLedger(run *deployment.Run, store *state.Store, teller *progress.Teller, options Options) *Ledger {
	return &Ledger{Options: options, run: run, store: store, teller: teller, logs: map[string]state.Log{}, details: map[int]progress.Event{}}
}

// Enter takes an attempt that has ended.
func (l *Ledger) Enter(a Attempt) {
	log := state.Log{Started: a.Started, Seconds: a.Seconds, Attempts: a.Number}
	if a.IsLast && !a.WasStopped {
		log.Text = l.run.Finish(a.Step, a.Result)
		l.details[a.Step] = progress.Event{Log: log.Text, Seconds: log.Seconds}
	} else {
		log.Text = l.run.MaskedLog(a.Step, a.Result)
	}
	l.logs[l.run.Plan.Steps[a.Step].ID] = log
	l.endOutput(a.Step, log.Text)
	if !a.IsLast {
		message := fmt.Sprintf("attempt %d of %d failed: %s; the next is in %s", a.Number, l.Retries+1, l.run.Masker.Text(a.Result.Failure), l.Delay(a.Number, 0))
		if a.Patience > 0 {
			message = fmt.Sprintf("it has not passed yet: %s; it is retried for up to %s", l.run.Masker.Text(a.Result.Failure), a.Patience)
		}
		l.tellOutput()
		l.teller.Tell(a.Step, progress.Event{Kind: progress.StepRetrying, Message: message, Log: log.Text})
	}
}

// Interrupt notes that the run has stopped before its plan's end.
func (l *Ledger) Interrupt(now time.Time) {
	l.run.State.Run.Status, l.run.State.Run.Ended = deployment.Interrupted, now
}

// Commit stores what has changed, and then tells of it.
func (l *Ledger) Commit() error {
	changes := l.run.Changes()
	if err := l.store.Commit(changes, l.logs); err != nil {
		return err
	}
	l.tellOutput()
	l.teller.TellChanges(changes, l.details)
	clear(l.logs)
	clear(l.details)
	return nil
}
