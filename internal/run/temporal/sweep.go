package temporal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/workflow"
)

// A sweep closes the records that a run which has ended leaves behind. The
// server deletes them after the namespace's retention, and they can be read until then.

// sweepDelay lets the server's list of workflows catch up. What a sweep misses, the next finds.
const sweepDelay = 5 * time.Second

func (s *server) startSweep(ctx context.Context, run runName, queue string) error {
	options := client.StartWorkflowOptions{
		ID: fmt.Sprintf("clout/%s/sweep/%d", run.Deployment, run.Number), TaskQueue: queue,
		StartDelay: sweepDelay, WorkflowExecutionTimeout: 24 * time.Hour,
	}
	return s.persist(ctx, func() error {
		_, err := s.ExecuteWorkflow(ctx, options, sweepType, run)
		return err
	})
}

func sweepWorkflow(ctx workflow.Context, run runName) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Hour, HeartbeatTimeout: time.Minute})
	return workflow.ExecuteActivity(ctx, sweepType, run).Get(ctx, nil)
}

func (w *worker) sweep(ctx context.Context, run runName) error {
	if status, err := w.statusOf(ctx, run.workflowID()); err != nil || status == enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return errors.Join(errors.New("the run is not known to have ended"), err)
	}
	h, err := w.getHead(ctx, run.Deployment)
	if err != nil {
		return err
	}
	prefix := parcelPrefix(run.Deployment)
	request := &workflowservice.ListWorkflowExecutionsRequest{
		Query: fmt.Sprintf("WorkflowType = '%s' AND ExecutionStatus = 'Running' AND WorkflowId STARTS_WITH '%s'", recordType, prefix),
	}
	for isFirst := true; isFirst || len(request.NextPageToken) > 0; isFirst = false {
		page, err := w.ListWorkflow(ctx, request)
		if err != nil {
			return err
		}
		for _, found := range page.GetExecutions() {
			id := found.GetExecution().GetWorkflowId()
			// Some databases match a prefix without regard to case.
			rest, isOurs := strings.CutPrefix(id, prefix)
			written, _, _ := strings.Cut(rest, "/")
			number, err := strconv.Atoi(written)
			isState := slices.ContainsFunc(h.Journal, func(p parcel) bool { return strings.HasPrefix(id, p.Name+"/") })
			if !isOurs || err != nil || number > run.Number || isState {
				continue
			}
			activity.RecordHeartbeat(ctx)
			if err := w.TerminateWorkflow(ctx, id, "", "no longer needed"); err != nil && !is[*serviceerror.NotFound](err) {
				return err
			}
		}
		request.NextPageToken = page.GetNextPageToken()
	}
	return nil
}
