package temporal

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
)

// A survey asks a worker of each queue what it can reach, before a run starts.

const (
	// surveyLife keeps the survey of a client that has gone from waiting for ever.
	surveyLife = time.Minute
	// quietWait is how long a client waits for a worker before it says so.
	quietWait = 3 * time.Second
	maxQueue  = 200
)

type question struct {
	runName
	// Proof is sealed with the client's key.
	Proof []byte `json:"proof"`
}

type answer struct {
	Machine string `json:"machine"`
	// Site holds a site, and is nil if the worker lacks the client's key.
	Site *parcel `json:"site,omitempty"`
}

type site struct {
	Inventory *inventory.Inventory `json:"inventory"`
	Programs  []string             `json:"programs"`
}

func surveyWorkflow(ctx workflow.Context, q question) (a answer, err error) {
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: surveyLife})
	err = workflow.ExecuteLocalActivity(ctx, surveyType, q).Get(ctx, &a)
	return a, err
}

func (w *worker) survey(ctx context.Context, q question) (answer, error) {
	if _, err := w.keys.open(q.Proof, surveyType); err != nil {
		return answer{Machine: w.machine}, nil
	}
	programs := slices.DeleteFunc(executor.AllPrograms(), func(program string) bool { return !executor.IsInstalled(program) })
	packed, err := w.packJSON(ctx, q.runName, site{w.Inventory, programs}, maxInline)
	return answer{w.machine, &packed}, err
}

// checkSites fills in the brief's Sites, and reports what their workers lack for a launch.
func (s *server) checkSites(ctx context.Context, run runName, l *launch.Launch, b *brief, tell func(string)) error {
	outlines := map[string][]deployment.Work{b.Queue: nil}
	for _, work := range l.Outlines {
		queue := b.queueOf(work.Request.Host)
		outlines[queue] = append(outlines[queue], work)
	}
	// A host that is routed anew may be on another machine, though this run has no work for it.
	for _, fact := range l.Run.State.Facts.Deployed() {
		record := fact.Deployed
		if queue := b.queueOf(record.Host); record.Machine.IsReachable() && record.Machine.Queue != b.Routes.Queue(record.Host) && outlines[queue] == nil {
			outlines[queue] = nil
		}
	}
	b.Sites = map[string]*inventory.Inventory{}
	var problems diag.Problems
	for _, queue := range slices.Sorted(maps.Keys(outlines)) {
		found, machine, err := s.ask(ctx, run, queue, tell)
		if err != nil {
			return err
		}
		b.Sites[queue] = found.Inventory
		isInstalled := func(program string) bool { return slices.Contains(found.Programs, program) }
		for _, p := range launch.CheckHosts(l.Run, outlines[queue], found.Inventory, isInstalled, false) {
			p.Notes = append(p.Notes, diag.Note{Message: fmt.Sprintf("this is about the worker on %s, which serves the task queue %q", machine, queue)})
			problems = append(problems, p)
		}
	}
	if problems = append(problems, launch.CheckBindings(l.Run.State, b.machineOf, l.Moves, l.Run.HostName)...); len(problems) > 0 {
		return problems
	}
	return nil
}

func (s *server) ask(ctx context.Context, run runName, queue string, tell func(string)) (found site, machine string, err error) {
	if len(queue) > maxQueue {
		return found, "", problem(diag.CodeCannotRun, "", "the name of the task queue %q is longer than %d bytes", queue, maxQueue)
	}
	var a answer
	answered := make(chan error, 1)
	go func() { answered <- s.awaitAnswer(ctx, question{run, s.keys.seal(nil, surveyType)}, queue, &a) }()
	select {
	case err = <-answered:
	case <-time.After(quietWait):
		tell(waitingFor(queue))
		err = <-answered
	}
	if err == nil && a.Site != nil {
		err = s.unpackJSON(ctx, *a.Site, &found)
	}
	if err == nil && a.Site == nil || is[wrongKey](err) {
		err = problem(diag.CodeTemporalKey, keyHint, "the worker on %s, which serves the task queue %q, has another key", a.Machine, queue)
	}
	return found, a.Machine, err
}

func (s *server) awaitAnswer(ctx context.Context, q question, queue string, a *answer) error {
	for {
		options := client.StartWorkflowOptions{ID: "clout/" + q.Deployment + "/survey/" + rand.Text(), TaskQueue: queue, WorkflowExecutionTimeout: surveyLife}
		started, err := s.ExecuteWorkflow(ctx, options, surveyType, q)
		if err == nil {
			err = started.Get(ctx, a)
		}
		if !temporal.IsTimeoutError(err) {
			return err
		}
	}
}

func waitingFor(queue string) string {
	return fmt.Sprintf(`waiting for a worker of the task queue %q; start one with "clout-temporal worker --queue %s" and --local or --with inventory=FILE`, queue, queue)
}
