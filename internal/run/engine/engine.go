// Package engine is the embedded engine: it executes a run in this process,
// and stores each change before anything follows from it.
package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// Options are the settings of an engine.
type Options struct {
	// Execute runs a request, and returns soon after ctx ends.
	Execute func(ctx context.Context, request executor.Request) executor.Result `json:"-"`
	// Parallel is how many steps may execute at once, and is at least 1.
	Parallel int `json:"parallel"`
	// Retries is how many more attempts a failing step gets. The wait before
	// one starts at RetryDelay, and doubles up to a minute.
	Retries    int           `json:"retries"`
	RetryDelay time.Duration `json:"retryDelay"`
	// Timeout limits an attempt at an operation that has no limit of its own.
	Timeout time.Duration `json:"timeout"`
}

type engine struct {
	*Ledger
	// news has the attempts that end and, before each, what it prints.
	news      chan news
	executing int
}

// news is an Attempt that has ended or, if it has lines, one that is under way.
type news struct {
	Attempt
	lines string
}

// unreadNews bounds what one commit takes in, and what operations can print before they must wait.
const unreadNews = 256

// Run executes a launch until its plan ends, ctx ends or the state cannot be
// written. The state's Run.Status tells the first two apart. No operation is
// running when it returns.
func Run(ctx context.Context, l *launch.Launch, store *state.Store, teller *progress.Teller, options Options) error {
	if err := store.Begin(l.Clouts, l.Mode == launch.Resumed); err != nil {
		return err
	}
	Announce(l, teller)
	e := &engine{Ledger: NewLedger(l.Run, store, teller, options), news: make(chan news, unreadNews)}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err := e.loop(ctx)
	for stop(); e.executing > 0; {
		if (<-e.news).IsLast {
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
			e.Interrupt(time.Now().UTC())
		} else if isOver {
			e.run.Conclude(time.Now().UTC())
		}
		if err := e.Commit(); err != nil || isOver {
			return err
		}
		for ; !isStopping && len(waiting) > 0 && e.executing < e.Parallel; waiting = waiting[1:] {
			e.executing++
			e.teller.Tell(waiting[0].Step, progress.Event{Kind: progress.StepStarted})
			go e.execute(ctx, waiting[0])
		}
		// All that have ended by now share the next commit.
		e.receive(<-e.news)
		for range len(e.news) {
			e.receive(<-e.news)
		}
	}
}

func (e *engine) execute(ctx context.Context, work deployment.Work) {
	work.Request.Timeout = cmp.Or(work.Request.Timeout, e.Timeout)
	for a := (Attempt{Step: work.Step, Started: time.Now().UTC(), Patience: work.Patience}); !a.IsLast; {
		if a.Number == 0 || sleep(ctx, e.Delay(a.Number, a.Patience)) {
			a.Number++
			work.Request.Watch = func(lines string) { e.news <- news{a, lines} }
			a.Result = e.Execute(ctx, work.Request)
		}
		a.End(time.Now(), ctx.Err() != nil, e.Retries)
		e.news <- news{Attempt: a}
	}
}

func (e *engine) receive(n news) {
	if n.lines != "" {
		e.Hear(n.Attempt, n.lines)
		return
	}
	if n.IsLast {
		e.executing--
	}
	e.Enter(n.Attempt)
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
