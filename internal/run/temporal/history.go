package temporal

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/partitura/partitura/internal/run/progress"
)

// stall is how long a task may wait for a worker before a client says so.
const stall = 20 * time.Second

// reader follows a run's history from segment to segment, and gathers its journal.
type reader struct {
	*server
	run runName

	// segment is the server's ID of the one being read, and seen that of the last event read in it.
	segment string
	seen    int64
	token   []byte

	input    runInput
	journal  []byte
	isClosed bool
	// silent has the last lines of the steps whose heartbeats have stopped, until a decision deals with them.
	silent map[int]excerpt
	// tell takes the run's events, and notices. It may be nil.
	tell func(progress.Event)
	// said is the latest notice, which is not repeated until something has happened.
	said string
}

// catchUp reads what has happened so far.
func (r *reader) catchUp(ctx context.Context) error {
	described, err := r.describe(ctx, r.run.workflowID())
	if err != nil {
		return err
	}
	r.segment = described.GetWorkflowExecutionInfo().GetExecution().GetRunId()
	for segment := ""; !r.isClosed && (segment != r.segment || len(r.token) > 0); {
		segment = r.segment
		if _, err := r.readPage(ctx, false); err != nil {
			return err
		}
	}
	return nil
}

// follow reads to the run's end, and waits for a server that is away.
func (r *reader) follow(ctx context.Context) error {
	for !r.isClosed {
		err := r.persist(ctx, func() error {
			count, err := r.readPage(ctx, true)
			if isTransient(err) && ctx.Err() == nil {
				r.say("waiting for the Temporal server at " + r.address)
			} else if err == nil && count == 0 {
				r.checkStall(ctx)
			}
			return err
		})
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	return nil
}

func (r *reader) readPage(ctx context.Context, wait bool) (count int, err error) {
	// A server holds a long poll for 20 seconds.
	call, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request := &workflowservice.GetWorkflowExecutionHistoryRequest{
		Namespace: r.namespace, Execution: &common.WorkflowExecution{WorkflowId: r.run.workflowID(), RunId: r.segment},
		NextPageToken: r.token, WaitNewEvent: wait, SkipArchival: true,
	}
	page, err := r.WorkflowService().GetWorkflowExecutionHistory(call, request)
	// A busy server can disown its own token. The segment is then read from its start, past what has been seen.
	if err != nil && !isTransient(err) && len(r.token) > 0 {
		request.NextPageToken = nil
		page, err = r.WorkflowService().GetWorkflowExecutionHistory(call, request)
	}
	if err != nil {
		return 0, err
	}
	for _, event := range page.GetHistory().GetEvents() {
		if event.GetEventId() <= r.seen {
			continue
		}
		if next := event.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId(); next != "" {
			r.segment, r.seen, r.token = next, 0, nil
			return count + 1, nil
		}
		if err := r.read(ctx, event); err != nil {
			return count, err
		}
		// The events of a workflow task that is being retried can be shown, and then never stored.
		if kind := event.GetEventType(); kind != enums.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED && kind != enums.EVENT_TYPE_WORKFLOW_TASK_STARTED {
			r.seen = event.GetEventId()
		}
		count++
	}
	r.token = page.GetNextPageToken()
	return count, nil
}

func (r *reader) read(ctx context.Context, event *history.HistoryEvent) (err error) {
	switch event.GetEventType() {
	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
		if r.journal != nil {
			return nil
		}
		err = decode(event.GetWorkflowExecutionStartedEventAttributes().GetInput(), &r.input)
		if err = cmp.Or(checkFormat(r.input.Format), err); err == nil {
			r.journal, err = r.readJournal(ctx, r.input.Journal)
		}
	case enums.EVENT_TYPE_MARKER_RECORDED:
		// This is how the SDK stores a local activity's result, and the run has only one kind.
		if marker := event.GetMarkerRecordedEventAttributes(); marker.GetMarkerName() == "LocalActivity" && marker.GetDetails()["result"] != nil {
			return r.readDecision(ctx, marker.GetDetails()["result"])
		}
	case enums.EVENT_TYPE_ACTIVITY_TASK_TIMED_OUT:
		timeout := event.GetActivityTaskTimedOutEventAttributes().GetFailure().GetTimeoutFailureInfo()
		if e, ok := r.keys.excerptIn(timeout.GetLastHeartbeatDetails()); ok {
			r.silent[e.Step] = e
		}
	case enums.EVENT_TYPE_WORKFLOW_TASK_FAILED:
		if failed := event.GetWorkflowTaskFailedEventAttributes(); failed.GetCause() == enums.WORKFLOW_TASK_FAILED_CAUSE_WORKFLOW_WORKER_UNHANDLED_FAILURE ||
			failed.GetCause() == enums.WORKFLOW_TASK_FAILED_CAUSE_NON_DETERMINISTIC_ERROR {
			r.say(fmt.Sprintf("the run waits, as the worker %s cannot go on with it: %s", failed.GetIdentity(), failed.GetFailure().GetMessage()))
		}
	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_FAILED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED,
		enums.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT:
		r.isClosed = true
	}
	return err
}

func (r *reader) readDecision(ctx context.Context, payloads *common.Payloads) error {
	var d decision
	var e entry
	if err := decode(payloads, &d); err != nil {
		return err
	}
	if err := r.unpackJSON(ctx, d.Entry, &e); err != nil {
		return err
	}
	r.journal, r.said = append(r.journal, e.Commits...), ""
	for _, step := range e.Reported {
		delete(r.silent, step)
	}
	for i := 0; r.tell != nil && i < len(e.Events); i++ {
		r.tell(e.Events[i])
	}
	return nil
}

func (r *reader) checkStall(ctx context.Context) {
	// It is only for a notice, so an error can pass.
	described, _ := r.describe(ctx, r.run.workflowID())
	if task := described.GetPendingWorkflowTask(); task.GetState() == enums.PENDING_WORKFLOW_TASK_STATE_SCHEDULED && time.Since(task.GetScheduledTime().AsTime()) > stall {
		r.say(waitingFor(described.GetExecutionConfig().GetTaskQueue().GetName()))
		return
	}
	for _, task := range described.GetPendingActivities() {
		if task.GetState() == enums.PENDING_ACTIVITY_STATE_SCHEDULED && time.Since(task.GetScheduledTime().AsTime()) > stall {
			r.say(waitingFor(task.GetActivityOptions().GetTaskQueue().GetName()))
			return
		}
	}
}

func (r *reader) say(message string) {
	if r.tell != nil && message != r.said {
		r.said = message
		r.tell(progress.Event{Kind: progress.Notice, Message: message})
	}
}
