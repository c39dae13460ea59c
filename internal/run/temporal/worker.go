package temporal

import (
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/partitura/partitura/internal/run/remote"
)

// worker is one process that serves task queues.
type worker struct {
	*server
	remote.Worker
	log *slog.Logger
	// machine names it for people, and ownQueue reaches no other worker.
	machine, ownQueue string

	deciders   deciders
	workshops  workshops
	operations operations
}

// Work implements remote.Engine.
func (Engine) Work(ctx context.Context, settings remote.Worker) error {
	s, err := connect(ctx, remote.Link{}, slog.NewTextHandler(settings.Log, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err != nil {
		return err
	}
	defer s.Close()
	s.isPatient = true
	w := &worker{server: s, Worker: settings, log: slog.New(slog.NewTextHandler(settings.Log, nil)), ownQueue: "clout-worker-" + rand.Text()}
	w.machine, _ = os.Hostname()
	w.operations.open()
	defer w.workshops.close()
	defer w.operations.close()

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var pollers []sdk.Worker
	defer func() {
		var stopping sync.WaitGroup
		for _, poller := range pollers {
			stopping.Go(poller.Stop)
		}
		stopping.Wait()
	}()
	for _, queue := range append(slices.Compact(slices.Sorted(slices.Values(w.Queues))), w.ownQueue) {
		poller := w.newPoller(queue, fail)
		if err := poller.Start(); err != nil {
			return s.explained(err)
		}
		pollers = append(pollers, poller)
	}
	w.log.Info("ready", "server", s.address, "namespace", s.namespace, "queues", strings.Join(w.Queues, ","))
	<-ctx.Done()
	w.log.Info("stopping", "grace", w.Grace)
	if err := context.Cause(ctx); is[fatal](err) {
		return s.explained(err)
	}
	return nil
}

// fatal is an error after which the SDK polls no more.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

func (w *worker) newPoller(queue string, fail func(error)) sdk.Worker {
	poller := sdk.New(w.Client, queue, sdk.Options{
		MaxConcurrentActivityExecutionSize: w.Parallel, WorkerStopTimeout: w.Grace, DisableWorkflowWorker: queue == w.ownQueue,
		OnFatalError: func(err error) { fail(fatal{err}) },
	})
	poller.RegisterActivityWithOptions(w.operate, activity.RegisterOptions{Name: operationType})
	if queue == w.ownQueue {
		return poller
	}
	poller.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: runType})
	poller.RegisterActivityWithOptions(w.decide, activity.RegisterOptions{Name: decideType})
	poller.RegisterWorkflowWithOptions(surveyWorkflow, workflow.RegisterOptions{Name: surveyType})
	poller.RegisterActivityWithOptions(w.survey, activity.RegisterOptions{Name: surveyType})
	poller.RegisterWorkflowWithOptions(inspectWorkflow, workflow.RegisterOptions{Name: inspectType})
	poller.RegisterActivityWithOptions(w.inspect, activity.RegisterOptions{Name: inspectType})
	poller.RegisterWorkflowWithOptions(sweepWorkflow, workflow.RegisterOptions{Name: sweepType})
	poller.RegisterActivityWithOptions(w.sweep, activity.RegisterOptions{Name: sweepType})
	return poller
}
