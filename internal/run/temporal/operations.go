package temporal

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/partitura/partitura/internal/run/executor"
)

// handedBack is the type of the error of an operation that its worker has stopped, as it is stopping itself.
const handedBack = "handed-back"

const (
	// longestBeat bounds how long a cancellation takes to arrive.
	longestBeat = 2 * time.Second
	callTimeout = 5 * time.Second
	// keepResults is how long a result is kept that the server has not taken.
	keepResults = time.Hour
)

// operations are those that a worker holds. One outlives its activity, which
// times out if the server is away for long, and passes to the next that asks for it.
type operations struct {
	// ctx ends when the worker stops them.
	ctx     context.Context
	stop    context.CancelFunc
	holding sync.WaitGroup

	mutex sync.Mutex
	held  map[attemptName]*operation
}

type attemptName struct {
	runName
	step, failures int
}

type operation struct {
	// claims has the token of an activity that takes it over.
	claims  chan []byte
	printed printed
	// ended is closed once outcome and err are set.
	ended   chan struct{}
	outcome outcome
	err     error
}

func (ops *operations) open() {
	ops.ctx, ops.stop = context.WithCancel(context.Background())
	ops.held = map[attemptName]*operation{}
}

func (ops *operations) close() {
	ops.mutex.Lock()
	ops.stop()
	ops.mutex.Unlock()
	ops.holding.Wait()
}

// claim returns nil if the operation is neither new nor held, as it may be neither.
func (ops *operations) claim(name attemptName, token []byte, mayBegin bool) (op *operation, isNew bool) {
	ops.mutex.Lock()
	defer ops.mutex.Unlock()
	if op = ops.held[name]; op != nil {
		select {
		case <-op.claims:
		default:
		}
		op.claims <- token
		return op, false
	}
	if !mayBegin || ops.ctx.Err() != nil {
		return nil, false
	}
	op = &operation{claims: make(chan []byte, 1), ended: make(chan struct{})}
	ops.held[name] = op
	ops.holding.Add(1)
	return op, true
}

func (ops *operations) release(name attemptName) {
	ops.mutex.Lock()
	defer ops.mutex.Unlock()
	delete(ops.held, name)
	ops.holding.Done()
}

// operate is the activity of an operation.
func (w *worker) operate(ctx context.Context, t task) (outcome, error) {
	info, name := activity.GetInfo(ctx), attemptName{t.runName, t.Step, t.Failures}
	op, isNew := w.operations.claim(name, info.TaskToken, !t.IsReclaim)
	if op == nil {
		return outcome{}, temporal.NewApplicationError("this worker does not hold the operation", "not-held")
	}
	if !isNew {
		return outcome{}, activity.ErrResultPending
	}
	// Nothing executes until the server knows where.
	if err := w.RecordActivityHeartbeat(ctx, info.TaskToken, w.ownQueue); err != nil {
		w.operations.release(name)
		return outcome{}, err
	}
	op.printed.open(t)
	executing, stop := context.WithCancel(w.operations.ctx)
	defer stop()
	go func() {
		defer w.operations.release(name)
		w.hold(op, info.TaskToken, info.HeartbeatTimeout, stop)
	}()
	op.outcome, op.err = w.execute(executing, t, &op.printed)
	close(op.ended)
	return outcome{}, activity.ErrResultPending
}

// hold sends heartbeats and then the outcome, to whichever activity has the operation.
func (w *worker) hold(op *operation, token []byte, heartbeat time.Duration, stop func()) {
	beats := time.NewTicker(min(heartbeat/4, longestBeat))
	defer beats.Stop()
	ended, closing := op.ended, w.operations.ctx.Done()
	// unclaimed is set while the server knows no activity of the operation.
	var unclaimed <-chan time.Time
	for {
		select {
		case <-beats.C:
		case token = <-op.claims:
			unclaimed = nil
		case <-ended:
			if ended = nil; unclaimed != nil {
				unclaimed = time.After(keepResults)
			}
		case <-closing:
			closing = nil
		case <-unclaimed:
			stop()
			<-op.ended
			return
		}
		isLastChance := ended == nil && closing == nil
		var err error
		if unclaimed == nil {
			if err = w.tell(op, token, ended == nil); err == nil && ended == nil {
				return
			}
		}
		switch {
		case isLastChance:
			return
		case temporal.IsCanceledError(err):
			stop()
		case is[*serviceerror.NotFound](err) && ended == nil:
			unclaimed = time.After(keepResults)
		case is[*serviceerror.NotFound](err):
			unclaimed = time.After(2 * max(reclaimWindow, heartbeat))
		}
	}
}

func (w *worker) tell(op *operation, token []byte, hasEnded bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if hasEnded {
		return w.CompleteActivity(ctx, token, op.outcome, op.err)
	}
	return w.RecordActivityHeartbeat(ctx, token, w.ownQueue, op.printed.seal(w.keys))
}

func (w *worker) execute(ctx context.Context, t task, printed *printed) (outcome, error) {
	log := w.log.With("run", t.workflowID(), "step", t.Label)
	var request executor.Request
	var result executor.Result
	err := w.unpackJSON(ctx, t.Request, &request)
	if err == nil {
		request.Watch = printed.add
		result, err = w.workshops.run(ctx, w, t, request)
	}
	hasFailed := err != nil || result.Failure != ""
	if hasFailed && w.operations.ctx.Err() != nil {
		log.Info("handed back")
		return outcome{}, temporal.NewApplicationError("the worker is stopping", handedBack, printed.seal(w.keys))
	}
	ended := outcome{Result: &parcel{}}
	if err == nil {
		// A cancelled operation has a log to keep too.
		*ended.Result, err = w.packJSON(w.operations.ctx, t.runName, result, t.Inline)
	}
	switch {
	case err != nil:
		log.Error("cannot execute", "error", err)
		return outcome{Failure: fmt.Sprintf("the worker on %s: %v", w.machine, err)}, nil
	case hasFailed:
		ended.Failure = "failed"
	}
	log.Info("executed", "succeeded", !hasFailed)
	return ended, nil
}
