package temporal

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
)

// This file is replayed. Any change to the commands that it gives, or to their
// order, needs a new workflowVersion and a branch that keeps the old ones.
const workflowVersion = 1

// A server refuses 2,000 pending activities, a payload of 2 MiB, 4 MiB in one
// message, and a history of 51,200 events or 50 MiB. These leave room for all
// that is in flight when one is reached.
const (
	maxParallel = 500
	maxEvents   = 20_000
	maxHistory  = 24 << 20
	// inlineBudget is shared by the requests of one decision, and by their results.
	inlineBudget = 256 << 10
	maxInline    = 64 << 10
)

const (
	// drainPatience is how long a segment waits for its operations before it goes on for drainPause events.
	drainPatience = 10 * time.Second
	drainPause    = 4000
	// reclaimWindow is how long a silent worker has to show that it is alive.
	// It is above the 10 seconds for which the SDK's pollers back off.
	reclaimWindow = 15 * time.Second
	// unlimited stands for no limit: an operation's own is kept by the executor, which can stop it.
	unlimited = 10 * 365 * 24 * time.Hour
)

func inlineLimit(parallel int) int {
	return min(inlineBudget/parallel, maxInline)
}

// segment is the part of a run that has one history.
type segment struct {
	runInput
	entries   []parcel
	reports   []report
	executing int

	drain     workflow.Future
	nextDrain int
}

func runWorkflow(ctx workflow.Context, input runInput) error {
	// A panic fails only this task, which then comes to another worker.
	if err := checkFormat(input.Format); err != nil {
		panic(err)
	}
	workflow.GetVersion(ctx, runType, 1, workflowVersion)
	s := &segment{runInput: input}
	// Decisions go on after the run is cancelled, to record how operations end.
	steady, _ := workflow.NewDisconnectedContext(ctx)
	for {
		t := s.nextTurn(ctx)
		d := s.decide(steady, t)
		switch {
		case d.Status == deployment.Succeeded:
			return nil
		case d.Status == deployment.Interrupted:
			return temporal.NewCanceledError()
		case d.Status == deployment.Failed:
			return temporal.NewNonRetryableApplicationError("the plan has failed; clout status shows why", "plan-failed", nil)
		case d.Journal != nil && ctx.Err() == nil:
			return workflow.NewContinueAsNewError(ctx, runType, s.runInput)
		}
		for ; !t.IsDraining && ctx.Err() == nil && len(s.Waiting) > 0 && s.executing < s.Parallel; s.Waiting = s.Waiting[1:] {
			o := s.Waiting[0]
			s.executing++
			workflow.Go(ctx, func(ctx workflow.Context) {
				s.attempt(ctx, o)
				s.executing--
			})
		}
		executing := s.executing
		if err := workflow.Await(steady, func() bool {
			return len(s.reports) > 0 || s.executing == 0 || s.executing < executing || s.drain != nil && s.drain.IsReady()
		}); err != nil {
			return err
		}
	}
}

func (s *segment) nextTurn(ctx workflow.Context) turn {
	t := turn{runInput: s.runInput, Entries: s.entries, Reports: s.reports, IsIdle: s.executing == 0, IsStopping: ctx.Err() != nil}
	if s.reports = nil; t.IsStopping {
		s.drain = nil
	} else if t.IsDraining = s.isDraining(ctx); !t.IsDraining {
		t.Slots = s.Parallel - s.executing - len(s.Waiting)
	}
	return t
}

// isDraining reports whether nothing may start, so that a new history can: no
// activity passes from one to the next.
func (s *segment) isDraining(ctx workflow.Context) bool {
	info := workflow.GetInfo(ctx)
	events := info.GetCurrentHistoryLength()
	switch {
	case s.drain != nil && s.drain.IsReady():
		s.drain, s.nextDrain = nil, events+drainPause
	case s.drain == nil && len(s.entries) > 0 && info.GetContinueAsNewSuggested() && events >= s.nextDrain:
		s.drain = workflow.NewTimer(ctx, drainPatience)
	}
	return s.drain != nil || events >= maxEvents || info.GetCurrentHistorySize() >= maxHistory
}

func (s *segment) decide(ctx workflow.Context, t turn) (d decision) {
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout: 25 * time.Minute, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
	if err := workflow.ExecuteLocalActivity(ctx, decideType, t).Get(ctx, &d); err != nil {
		// The fault is this worker's, such as a wrong key, and must not end the run.
		panic(causeOf(err))
	}
	s.Turn, s.entries, s.Waiting = d.Turn, append(s.entries, d.Entry), append(s.Waiting, d.Orders...)
	if d.Journal != nil {
		s.Journal, s.entries = d.Journal, nil
	}
	return d
}

func causeOf(err error) string {
	if cause, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return cause.Message()
	}
	return err.Error()
}

// attempt executes an order, reports on it, and lines up what follows.
func (s *segment) attempt(ctx workflow.Context, o order) {
	if o.Started.IsZero() {
		o.Started = workflow.Now(ctx).UTC()
	}
	if o.Failures > 0 && workflow.Sleep(ctx, s.Delay(o.Failures, o.Patience)) != nil {
		return
	}
	r := report{Attempt: engine.Attempt{Step: o.Step, Number: o.Failures + 1, Started: o.Started, Patience: o.Patience}}
	ended, hasBegun, err := s.execute(ctx, o, &r.Excerpt)
	switch {
	case err == nil:
		r.Sealed, r.Result.Failure = ended.Result, ended.Failure
		r.End(workflow.Now(ctx), ctx.Err() != nil, s.Retries)
		s.reports, o.Failures = append(s.reports, r), r.Number
	case hasBegun && ctx.Err() == nil, r.Excerpt != nil:
		r.WasLost = true
		s.reports = append(s.reports, r)
	default:
		// A worker that cannot take it must not be offered it without a pause.
		_ = workflow.Sleep(ctx, time.Second)
	}
	if !r.IsLast {
		s.Waiting = append(s.Waiting, o)
	}
}

// execute does not leave retries to the server, which would repeat an operation
// whose worker has only been out of touch. A heartbeat names the worker's own
// queue, where it is asked for the result first. It also has the excerpt.
func (s *segment) execute(ctx workflow.Context, o order, excerpt *[]byte) (ended outcome, hasBegun bool, err error) {
	t := task{runName: s.runName, order: o, Brief: s.Brief, Inline: inlineLimit(s.Parallel)}
	options := workflow.ActivityOptions{
		TaskQueue: o.Queue, Summary: o.Label, StartToCloseTimeout: unlimited, HeartbeatTimeout: s.Heartbeat,
		WaitForCancellation: true, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	}
	for {
		err = workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), operationType, t).Get(ctx, &ended)
		silence, ok := errors.AsType[*temporal.TimeoutError](err)
		if !ok || !silence.HasLastHeartbeatDetails() || silence.LastHeartbeatDetails(&options.TaskQueue, excerpt) != nil || ctx.Err() != nil {
			failure, _ := errors.AsType[*temporal.ApplicationError](err)
			isHandedBack := failure != nil && failure.Type() == handedBack
			if isHandedBack {
				// The worker of an earlier release sends none.
				_ = failure.Details(excerpt)
			}
			return ended, t.IsReclaim || isHandedBack, err
		}
		t.IsReclaim, options.ScheduleToStartTimeout = true, max(reclaimWindow, s.Heartbeat)
	}
}
