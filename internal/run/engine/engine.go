// Package engine is the embedded engine: it executes a run in this process,
// and stores each change before anything follows from it.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// Options are the settings of an engine.
type Options struct {
	// Execute runs a request, and returns soon after ctx ends.
	Execute func(ctx context.Context, request executor.Request) executor.Result
	// Parallel is how many steps may execute at once, and is at least 1.
	Parallel int
	// Retries is how many more attempts a failing step gets. The wait before
	// one starts at RetryDelay, and doubles up to a minute.
	Retries    int
	RetryDelay time.Duration
	// Timeout limits an attempt at an operation that has no limit of its own.
	Timeout time.Duration
}

const longestDelay = time.Minute

type engine struct {
	Options
	run    *deployment.Run
	store  *state.Store
	teller *progress.Teller

	attempts  chan attempt
	executing int
	// logs and details are of the attempts that have ended since the last commit.
	logs    map[string]state.Log
	details map[int]progress.Event
}

// attempt is one execution of a step.
type attempt struct {
	step    int
	number  int
	started time.Time
	seconds float64
	result  executor.Result
	// isLast is set on the last one that a step's goroutine sends, and
	// wasStopped if that has not had its chance.
	isLast, wasStopped bool
}

// Run executes a launch until its plan ends, ctx ends or the state cannot be
// written. The state's Run.Status tells the first two apart. No operation is
// running when it returns.
func Run(ctx context.Context, l *launch.Launch, store *state.Store, teller *progress.Teller, options Options) error {
	if err := store.Begin(l.Clout, l.Mode == launch.Resumed); err != nil {
		return err
	}
	e := &engine{
		Options: options, run: l.Run, store: store, teller: teller,
		attempts: make(chan attempt, min(options.Parallel, len(l.Run.Plan.Steps))), logs: map[string]state.Log{}, details: map[int]progress.Event{},
	}
	teller.Tell(flow.None, progress.Event{Kind: progress.RunStarted, Resumed: l.Mode == launch.Resumed})
	for _, id := range l.Interrupted {
		if step, ok := l.Run.Plan.Find(id); ok {
			teller.Tell(step, progress.Event{Kind: progress.Notice, Message: "it was in flight when the run stopped, and runs again"})
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err := e.loop(ctx)
	for stop(); e.executing > 0; {
		if (<-e.attempts).isLast {
			e.executing--
		}
	}
	return err
}

func (e *engine) loop(ctx context.Context) error {
	for waiting := e.run.InFlight(); ; {
		isStopping := ctx.Err() != nil
		if !isStopping {
			waiting = append(waiting, e.run.Advance(e.Parallel-e.executing-len(waiting))...)
		}
		isOver := e.executing == 0 && (isStopping || len(waiting) == 0)
		if isOver && isStopping {
			e.run.State.Run.Status, e.run.State.Run.Ended = deployment.Interrupted, time.Now().UTC()
		} else if isOver {
			e.run.Conclude(time.Now().UTC())
		}
		if err := e.commit(); err != nil || isOver {
			return err
		}
		for ; !isStopping && len(waiting) > 0 && e.executing < e.Parallel; waiting = waiting[1:] {
			e.executing++
			e.teller.Tell(waiting[0].Step, progress.Event{Kind: progress.StepStarted})
			go e.execute(ctx, waiting[0])
		}
		// All that have ended by now share the next commit.
		for e.receive(<-e.attempts); len(e.attempts) > 0; {
			e.receive(<-e.attempts)
		}
	}
}

func (e *engine) commit() error {
	changes := e.run.Changes()
	if err := e.store.Commit(changes, e.logs); err != nil {
		return err
	}
	e.teller.TellChanges(changes, e.details)
	clear(e.logs)
	clear(e.details)
	return nil
}

func (e *engine) execute(ctx context.Context, work deployment.Work) {
	work.Request.Timeout = cmp.Or(work.Request.Timeout, e.Timeout)
	for a := (attempt{step: work.Step, started: time.Now().UTC()}); !a.isLast; {
		if a.number == 0 || sleep(ctx, e.delay(a.number)) {
			a.number++
			a.result = e.Execute(ctx, work.Request)
		}
		a.seconds, a.wasStopped = time.Since(a.started).Seconds(), a.result.Failure != "" && ctx.Err() != nil
		a.isLast = a.result.Failure == "" || a.wasStopped || a.number > e.Retries
		e.attempts <- a
	}
}

func (e *engine) delay(failures int) time.Duration {
	delay := e.RetryDelay
	for ; failures > 1 && 0 < delay && delay < longestDelay; failures-- {
		delay = min(2*delay, longestDelay)
	}
	return delay
}

// sleep reports whether it has slept to the end.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}

func (e *engine) receive(a attempt) {
	log := state.Log{Started: a.started, Seconds: a.seconds, Attempts: a.number}
	if a.isLast {
		e.executing--
	}
	if a.isLast && !a.wasStopped {
		log.Text = e.run.Finish(a.step, a.result)
		e.details[a.step] = progress.Event{Log: log.Text, Seconds: log.Seconds}
	} else {
		log.Text = e.run.MaskedLog(a.result)
	}
	e.logs[e.run.Plan.Steps[a.step].ID] = log
	if !a.isLast {
		message := fmt.Sprintf("attempt %d of %d failed: %s; the next is in %s", a.number, e.Retries+1, e.run.Masker.Text(a.result.Failure), e.delay(a.number))
		e.teller.Tell(a.step, progress.Event{Kind: progress.StepRetrying, Message: message, Log: log.Text})
	}
}
