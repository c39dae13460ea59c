package temporal

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/remote"
)

// An inspection asks the workers of a run's queue for OpenTofu's plans, before the run starts.

const (
	inspectType = "clout-inspect"
	inspectLife = time.Hour
	// inspectAtOnce is low, as a cloud's provider takes hundreds of megabytes.
	inspectAtOnce = 4
)

type inspection struct {
	runName
	// Files holds contents by their digests, and each of Requests an executor.Request.
	Files    parcel   `json:"files"`
	Requests []parcel `json:"requests"`
}

func inspectWorkflow(ctx workflow.Context, all inspection) (results []parcel, err error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: inspectLife, HeartbeatTimeout: 30 * time.Second, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 2},
	})
	results, started := make([]parcel, len(all.Requests)), []workflow.Future{}
	for i := range results {
		for next := len(started); next < min(i+inspectAtOnce, len(results)); next++ {
			started = append(started, workflow.ExecuteActivity(ctx, inspectType, inspection{all.runName, all.Files, all.Requests[next : next+1]}))
		}
		if err := started[i].Get(ctx, &results[i]); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (w *worker) inspect(ctx context.Context, one inspection) (parcel, error) {
	var files executor.Files
	var request executor.Request
	if err := cmp.Or(w.unpackJSON(ctx, one.Files, &files.Extra), w.unpackJSON(ctx, one.Requests[0], &request)); err != nil {
		return parcel{}, err
	}
	here := w.newExecutor(&files, one.Deployment)
	defer here.Close()
	defer every(longestBeat, func() { activity.RecordHeartbeat(ctx) })()
	return w.packJSON(ctx, one.runName, here.Run(ctx, request), 0)
}

// every calls a function from time to time, until stop is called. That waits for a call that is under way.
func every(interval time.Duration, call func()) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-time.After(interval):
				call()
			case <-stopping:
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// Inspect implements remote.Deployment.
func (h *handle) Inspect(ctx context.Context, queue string, files *executor.Files, requests []executor.Request, tell func(string)) (_ []executor.Result, err error) {
	defer func() { err = h.explained(err) }()
	queue = cmp.Or(queue, h.store.State.Queue, remote.DefaultQueue)
	all, contents := inspection{runName: runName{h.run.Deployment, h.run.Number + 1}}, map[string][]byte{}
	// This tells the operator if there is no worker, or one with another key.
	if _, _, err := h.ask(ctx, all.runName, queue, tell); err != nil {
		return nil, err
	}
	for _, request := range requests {
		if err := gather(contents, files, request); err != nil {
			return nil, problem(diag.CodeCannotRun, "", "%v", err)
		}
		packed, err := h.packJSON(ctx, all.runName, request, inlineLimit(len(requests)))
		if err != nil {
			return nil, err
		}
		all.Requests = append(all.Requests, packed)
	}
	if all.Files, err = h.packJSON(ctx, all.runName, contents, 0); err != nil {
		return nil, err
	}
	options := client.StartWorkflowOptions{ID: "clout/" + all.Deployment + "/inspect/" + rand.Text(), TaskQueue: queue, WorkflowExecutionTimeout: inspectLife}
	var answers []parcel
	started, err := h.ExecuteWorkflow(ctx, options, inspectType, all)
	if err == nil {
		err = started.Get(ctx, &answers)
	}
	results := make([]executor.Result, len(answers))
	for i, answer := range answers {
		err = cmp.Or(err, h.unpackJSON(ctx, answer, &results[i]))
	}
	return results, err
}

// gather adds all that a request reads.
func gather(contents map[string][]byte, files *executor.Files, request executor.Request) error {
	for _, file := range append(request.Files, executor.File{Digest: request.Module.Copy}) {
		if text, ok := files.Embedded(file.Digest); ok {
			contents[file.Digest] = []byte(text)
		}
	}
	plain, err := files.Plain(request.Files)
	for _, file := range plain {
		var whole strings.Builder
		write, failure := files.Content(file)
		if failure == nil {
			failure = write(&whole)
		}
		contents[file.Digest], err = []byte(whole.String()), cmp.Or(err, failure)
	}
	return err
}
