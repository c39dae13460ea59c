// Package remote is what the commands know of the Temporal engine. It imports
// nothing of Temporal's, so that only the program clout-temporal links gRPC.
package remote

import (
	"context"
	"io"
	"time"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// DefaultQueue is the task queue of a run, and of the hosts that no inventory routes.
const DefaultQueue = "clout"

// Engine is implemented by package temporal. Errors are diag.Problems.
type Engine interface {
	// Open reads a deployment from the server. It may have had no run.
	Open(ctx context.Context, link Link) (Deployment, error)
	// Work decides runs and executes operations until ctx ends.
	Work(ctx context.Context, worker Worker) error
	// Rescue stores the workspace of a module that a worker had when it was killed.
	Rescue(ctx context.Context, folder string) error
}

// Deployment is a connection to one deployment.
type Deployment interface {
	// Link returns where it is.
	Link() Link
	// Store returns the state as Open read it. If that is Live, Follow attaches to the run.
	Store() *state.Store
	// Survey returns what asks the workers where a host is bound, and then what tells whether that has failed.
	Survey(ctx context.Context, queue string, tell func(notice string)) (Sites, func() error)
	// Inspect lets the workers of a queue, by default the deployment's, run the previews of modules.
	Inspect(ctx context.Context, queue string, files *executor.Files, requests []executor.Request, tell func(notice string)) ([]executor.Result, error)
	// Stage checks that workers can execute a launch, and gives the server all that they need.
	Stage(ctx context.Context, l *launch.Launch, job Job, teller *progress.Teller) error
	// Start starts the run that is staged, unless another has started since Open.
	Start(ctx context.Context) error
	// Follow tells of the run until it ends, and returns how it stands then. A
	// value from stop stops the run. The end of ctx leaves it running.
	Follow(ctx context.Context, stop <-chan struct{}, teller *progress.Teller) (*deployment.Run, *state.Store, error)
	Close()
}

// Sites returns where the workers that a host is routed to have bound it.
type Sites = func(routes *inventory.Inventory, host inventory.Host) inventory.Machine

// Job has the settings of a run.
type Job struct {
	engine.Options
	Queue string
	// Heartbeat is how long a worker may be silent during an operation.
	Heartbeat time.Duration
}

// Worker has the settings of a worker.
type Worker struct {
	Queues    []string
	Inventory *inventory.Inventory
	// Parallel is how many operations of each queue may execute at once.
	Parallel int
	// Grace is how long they have to finish when the worker stops.
	Grace time.Duration
	Log   io.Writer
}
