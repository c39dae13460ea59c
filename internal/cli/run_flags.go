package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/remote"
)

// runFlags are those of clout run. The other commands that execute have some of them.
type runFlags struct {
	changeFlags
	output outputFlags
	engine engine.Options
	job    remote.Job

	tasks, events                 string
	restart, dry, yes, force      bool
	verbose, offline, showSecrets bool

	// quiet leaves out the progress, and conclude takes the place of the outputs and the failures.
	quiet    bool
	conclude func(run *deployment.Run, logOf func(id string) string) error
}

func (f *runFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.changeFlags.register(command, "keep the deployment's state in `DIR`")
	f.output.register(command, orYAML)
	flags.BoolVar(&f.restart, "restart", false, "start from the first step, whatever the latest run has done")
	flags.BoolVar(&f.force, "force", false, "go on, and delete, after an instance has failed to stop")
	flags.StringVar(&f.tasks, "tasks", "", "the `SCRIPT` that does the tasks of an imported process")
	f.registerExecution(command)
}

// registerExecution adds the flags that say how steps are executed and shown.
func (f *runFlags) registerExecution(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVarP(&f.yes, "yes", "y", false, "delete deployed instances without asking")
	flags.StringVar(&f.job.Queue, "queue", "", "on Temporal, the task queue `NAME` of the run, and of hosts that the inventory does not route (default: that of the latest run, or else "+remote.DefaultQueue+")")
	f.job.Heartbeat = 15 * time.Second
	flags.Var((*seconds)(&f.job.Heartbeat), "heartbeat-timeout", "on Temporal, how long a worker may be silent during an operation (default: 15)")
	flags.BoolVar(&f.dry, "dry-run", false, "show what would be executed, and change nothing")
	flags.IntVar(&f.engine.Parallel, "parallel", 8, "execute at most `N` steps at a time")
	flags.IntVar(&f.engine.Retries, "retries", 0, "try a failing operation up to `N` more times")
	f.engine.RetryDelay = time.Second
	flags.Var((*seconds)(&f.engine.RetryDelay), "retry-delay", "wait this long before the first retry, and twice as long each time after (default: 1)")
	flags.Var((*seconds)(&f.engine.Timeout), "timeout", "stop an operation after this long, unless it has a timeout of its own")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print every line that operations print, with the name of its step")
	flags.BoolVar(&f.offline, "offline", false, "take remote scripts and artifacts from the cache only")
	choiceFlag(command, &f.events, "events", "", "write progress and outputs to standard output, an event on each line", "json")
	registerShowSecrets(command, &f.showSecrets)
}

func registerShowSecrets(command *cobra.Command, show *bool) {
	command.Flags().BoolVar(show, "show-secrets", false, "do not mask outputs and attributes; logs stay masked")
}

func (f *runFlags) checkExecution() error {
	switch {
	case !f.where.namesState() && !f.dry:
		return wrongCall("missing --state DIR, the folder that keeps what is deployed")
	case f.engine.Parallel < 1:
		return wrongCall("--parallel must be at least 1")
	case f.engine.Retries < 0:
		return wrongCall("--retries must not be negative")
	case f.job.Heartbeat < time.Second:
		return wrongCall("--heartbeat-timeout must be at least 1")
	}
	return nil
}

func (f *runFlags) read(s *session, workflow string, file []string) (launch.Command, error) {
	command, err := f.changeFlags.read(s, workflow, file)
	command.Restart, command.Force, command.Dry, command.Offline = f.restart, f.force, f.dry, f.offline
	if err == nil && f.tasks != "" {
		command.Tasks, err = s.readDocument(f.tasks)
	}
	if err == nil {
		// The outputs are written last, and a run should not end in a refusal.
		err = s.spare(f.output.path, false)
	}
	return command, err
}
