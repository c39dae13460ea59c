package temporal

import (
	"context"
	"fmt"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
)

// A record is data on the server: the input of a workflow that never begins.
// It is read with no worker and, being open, outlasts the namespace's retention.
const (
	recordType  = "clout-record"
	recordDelay = 100 * 365 * 24 * time.Hour
)

// runName names one run of a deployment. Runs are numbered from 1, and the
// server's refusal of a second workflow with one ID is the deployment's lock.
type runName struct {
	Deployment string `json:"deployment"`
	Number     int    `json:"number"`
}

func (n runName) workflowID() string {
	return fmt.Sprintf("clout/%s/run/%d", n.Deployment, n.Number)
}

func parcelPrefix(deployment string) string {
	return "clout/" + deployment + "/parcel/"
}

func headID(deployment string) string {
	return "clout/" + deployment + "/state"
}

// head is the record of a deployment's latest checkpoint.
type head struct {
	Format  int      `json:"format"`
	Number  int      `json:"number"`
	Journal []parcel `json:"journal"`
	// IsFinal says that the run has nothing more in its history.
	IsFinal bool `json:"isFinal,omitempty"`
}

func (s *server) putRecord(ctx context.Context, id string, value any, ifExists enums.WorkflowIdConflictPolicy) error {
	options := client.StartWorkflowOptions{ID: id, TaskQueue: recordType, StartDelay: recordDelay, WorkflowIDConflictPolicy: ifExists}
	return s.persist(ctx, func() error {
		_, err := s.ExecuteWorkflow(ctx, options, recordType, value)
		return err
	})
}

func (s *server) getRecord(ctx context.Context, id string, value any) error {
	return s.persist(ctx, func() error {
		page, err := s.WorkflowService().GetWorkflowExecutionHistory(ctx, &workflowservice.GetWorkflowExecutionHistoryRequest{
			Namespace: s.namespace, Execution: &common.WorkflowExecution{WorkflowId: id}, MaximumPageSize: 1,
		})
		if err != nil {
			return err
		}
		for _, event := range page.GetHistory().GetEvents() {
			if started := event.GetWorkflowExecutionStartedEventAttributes(); started != nil {
				return decode(started.GetInput(), value)
			}
		}
		return fmt.Errorf("the record %s is empty", id)
	})
}

func decode(payloads *common.Payloads, value any) error {
	return converter.GetDefaultDataConverter().FromPayloads(payloads, value)
}

// getHead returns the zero head if there has been no checkpoint.
func (s *server) getHead(ctx context.Context, deployment string) (h head, err error) {
	if err := s.getRecord(ctx, headID(deployment), &h); err != nil && !is[*serviceerror.NotFound](err) {
		return h, err
	}
	return h, checkFormat(h.Format)
}

func (s *server) putHead(ctx context.Context, deployment string, h head) error {
	h.Format = format
	return s.putRecord(ctx, headID(deployment), h, enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING)
}

func (s *server) describe(ctx context.Context, id string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return s.WorkflowService().DescribeWorkflowExecution(ctx, &workflowservice.DescribeWorkflowExecutionRequest{
		Namespace: s.namespace, Execution: &common.WorkflowExecution{WorkflowId: id},
	})
}

// statusOf returns UNSPECIFIED for a workflow that the server does not know.
func (s *server) statusOf(ctx context.Context, id string) (enums.WorkflowExecutionStatus, error) {
	described, err := s.describe(ctx, id)
	if is[*serviceerror.NotFound](err) {
		err = nil
	}
	return described.GetWorkflowExecutionInfo().GetStatus(), err
}
