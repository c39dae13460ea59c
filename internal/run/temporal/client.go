package temporal

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/remote"
	"github.com/partitura/partitura/internal/run/state"
)

// handle is the remote.Deployment.
type handle struct {
	// The reader is of the latest run.
	reader
	store *state.Store

	staged runInput
	queue  string
}

// Open implements remote.Engine.
func (Engine) Open(ctx context.Context, link remote.Link) (remote.Deployment, error) {
	s, err := connect(ctx, link, slog.DiscardHandler)
	if err != nil {
		return nil, err
	}
	h := &handle{reader: reader{server: s, run: runName{Deployment: link.Deployment}, silent: map[int]excerpt{}}}
	if err = h.load(ctx); err == nil && link.Started && h.run.Number == 0 {
		err = problem(diag.CodeStateConflict, "check TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE; a development server forgets everything unless it has --db-filename",
			"the deployment %q was started in namespace %q at %s, and namespace %q at %s does not have it",
			link.Deployment, link.Namespace, link.Address, s.namespace, s.address)
	}
	if err != nil {
		s.Close()
		return nil, s.explained(err)
	}
	return h, nil
}

// load finds the latest run, and takes its history over the last checkpoint.
func (h *handle) load(ctx context.Context) error {
	checkpoint, err := h.getHead(ctx, h.run.Deployment)
	if err != nil {
		return err
	}
	h.run.Number = checkpoint.Number
	status, err := h.statusOf(ctx, h.run.workflowID())
	for err == nil {
		next := runName{h.run.Deployment, h.run.Number + 1}
		var nextStatus enums.WorkflowExecutionStatus
		if nextStatus, err = h.statusOf(ctx, next.workflowID()); nextStatus == enums.WORKFLOW_EXECUTION_STATUS_UNSPECIFIED {
			break
		}
		h.run, status, checkpoint.IsFinal = next, nextStatus, false
	}
	switch {
	case err != nil:
	case status == enums.WORKFLOW_EXECUTION_STATUS_UNSPECIFIED, checkpoint.IsFinal && status != enums.WORKFLOW_EXECUTION_STATUS_RUNNING:
		h.isClosed = true
		h.journal, err = h.readJournal(ctx, checkpoint.Journal)
	default:
		err = h.catchUp(ctx)
	}
	if err != nil {
		return err
	}
	if h.store, err = state.InMemory(h.journal); err != nil || h.segment == "" {
		return err
	}
	h.store.Live = !h.isClosed
	return h.addLines(ctx)
}

func (h *handle) Link() remote.Link {
	return remote.Link{Deployment: h.run.Deployment, Address: h.address, Namespace: h.namespace, Started: h.run.Number > 0}
}

func (h *handle) Store() *state.Store {
	return h.store
}

func notify(teller *progress.Teller, message string) {
	teller.Tell(flow.None, progress.Event{Kind: progress.Notice, Message: message})
}

func (h *handle) Survey(ctx context.Context, queue string, tell func(string)) (remote.Sites, func() error) {
	var failure error
	b := &brief{Queue: queue, Sites: map[string]*inventory.Inventory{}}
	return func(routes *inventory.Inventory, host inventory.Host) inventory.Machine {
		b.Routes = routes
		if queue := b.queueOf(host); b.Sites[queue] == nil && failure == nil && host.Name != "" {
			var found site
			found, _, failure = h.ask(ctx, runName{h.run.Deployment, h.run.Number + 1}, queue, tell)
			b.Sites[queue] = found.Inventory
		}
		return b.machineOf(host)
	}, func() error { return h.explained(failure) }
}

func (h *handle) Stage(ctx context.Context, l *launch.Launch, job remote.Job, teller *progress.Teller) error {
	if job.Parallel > maxParallel {
		job.Parallel = maxParallel
		notify(teller, fmt.Sprintf("on Temporal, at most %d steps execute at a time", maxParallel))
	}
	name := runName{h.run.Deployment, h.run.Number + 1}
	h.queue, h.staged = job.Queue, runInput{Format: format, runName: name, Options: job.Options, Heartbeat: job.Heartbeat, Journal: make([]parcel, 1)}
	b := &brief{Queue: job.Queue, Routes: l.Inventory, Tasks: l.Run.Options().Tasks}
	err := h.checkSites(ctx, name, l, b, func(message string) { notify(teller, message) })
	if err == nil {
		err = h.packFiles(ctx, name, l, b)
	}
	if err == nil {
		// Each operation's activity carries it.
		h.staged.Brief, err = h.packJSON(ctx, name, b, 0)
	}
	if err == nil {
		err = h.store.Begin(l.Clouts, l.Mode == launch.Resumed)
	}
	if err == nil {
		h.staged.Journal[0], err = h.pack(ctx, name, bytes.NewReader(h.store.Snapshot()), 0)
	}
	return h.explained(err)
}

func (h *handle) Start(ctx context.Context) error {
	started, err := h.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: h.staged.workflowID(), TaskQueue: h.queue,
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, runType, h.staged)
	if is[*serviceerror.WorkflowExecutionAlreadyStarted](err) {
		return problem(diag.CodeStateConflict, "run the command again, which attaches to that run if it is the same", "another run of this deployment has just started")
	} else if err != nil {
		return h.explained(err)
	}
	h.reader = reader{server: h.server, run: h.staged.runName, segment: started.GetRunID(), input: h.staged, journal: h.store.Snapshot(), silent: map[int]excerpt{}}
	return nil
}

func (h *handle) Follow(ctx context.Context, stop <-chan struct{}, teller *progress.Teller) (*deployment.Run, *state.Store, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type told struct {
		progress.Event
		journal []byte
	}
	events, beats, ended, refused := make(chan told), make(chan []excerpt), make(chan error), make(chan error, 1)
	h.isPatient, h.tell = true, func(event progress.Event) { events <- told{event, h.journal} }
	l := &listener{server: h.server, brief: h.input.Brief, journal: h.journal}
	go h.overhear(ctx, h.run, beats)
	go func() { ended <- h.follow(ctx) }()
	for {
		select {
		case <-stop:
			stop = nil
			notify(teller, "stopping the run; a second Ctrl-C leaves that to the workers")
			go func() {
				refused <- h.persist(ctx, func() error { return h.CancelWorkflow(ctx, h.run.workflowID(), "") })
			}()
		case err := <-refused:
			if err != nil && ctx.Err() == nil && !is[*serviceerror.NotFound](err) {
				notify(teller, "the server refuses to stop the run: "+err.Error())
			}
		case excerpts := <-beats:
			l.tell(ctx, excerpts, teller)
		case event := <-events:
			if l.journal = event.journal; event.Description == nil {
				notify(teller, event.Message)
			} else {
				teller.Relay(event.Event)
			}
		case err := <-ended:
			if err != nil {
				return nil, nil, h.explained(err)
			}
			return h.result(ctx)
		}
	}
}

func (h *handle) result(ctx context.Context) (*deployment.Run, *state.Store, error) {
	store, err := state.InMemory(h.journal)
	if err != nil {
		return nil, nil, err
	}
	if store.State.Run.Status == deployment.Running {
		// It was terminated.
		store.State.Run.Status = deployment.Interrupted
	}
	run, _, err := h.openRun(context.WithoutCancel(ctx), store, h.input.Brief)
	return run, store, h.explained(err)
}
