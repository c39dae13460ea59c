package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/remote"
	"github.com/partitura/partitura/internal/script/planner"
)

// runFlags are those of clout run.
type runFlags struct {
	inputs inputFlags
	script scriptFlags
	output outputFlags
	engine engine.Options
	where  engineFlags
	job    remote.Job

	files, tasks, events             string
	local, restart, dry, showSecrets bool
	verbose, offline                 bool
}

func (f *runFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.inputs.register(command)
	f.script.arguments.register(command, "argument", "a", "KEY=VALUE", "set an input of the workflow, or an option of the planner")
	f.script.documents.register(command, "with", "", "NAME=FILE", "give a document; inventory=FILE says how hosts are reached")
	f.script.registerBuiltin(command)
	f.output.register(command, orYAML)
	f.where.register(command, "keep the deployment's state in `DIR`")
	flags.StringVar(&f.job.Queue, "queue", remote.DefaultQueue, "on Temporal, the task queue `NAME` of the run, and of hosts that the inventory does not route")
	f.job.Heartbeat = 15 * time.Second
	flags.Var((*seconds)(&f.job.Heartbeat), "heartbeat-timeout", "on Temporal, how long a worker may be silent during an operation (default: 15)")
	flags.BoolVar(&f.local, "local", false, "run on this machine the operations of all hosts that no inventory binds")
	flags.BoolVar(&f.restart, "restart", false, "start from the first step, whatever the latest run has done")
	flags.BoolVar(&f.dry, "dry-run", false, "show what would be executed, and change nothing")
	flags.IntVar(&f.engine.Parallel, "parallel", 8, "execute at most `N` steps at a time")
	flags.IntVar(&f.engine.Retries, "retries", 0, "try a failing operation up to `N` more times")
	f.engine.RetryDelay = time.Second
	flags.Var((*seconds)(&f.engine.RetryDelay), "retry-delay", "wait this long before the first retry, and twice as long each time after (default: 1)")
	flags.Var((*seconds)(&f.engine.Timeout), "timeout", "stop an operation after this long, unless it has a timeout of its own")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print every line that operations print, with the name of its step")
	flags.BoolVar(&f.offline, "offline", false, "take remote scripts and artifacts from the cache only")
	registerFiles(command, &f.files)
	flags.StringVar(&f.tasks, "tasks", "", "the `SCRIPT` that does the tasks of an imported process")
	choiceFlag(command, &f.events, "events", "", "write progress and outputs to standard output, an event on each line", "json")
	registerShowSecrets(command, &f.showSecrets)
}

func registerShowSecrets(command *cobra.Command, show *bool) {
	command.Flags().BoolVar(show, "show-secrets", false, "do not mask outputs and attributes; logs stay masked")
}

func (f *runFlags) check() error {
	switch {
	case !f.where.namesState() && !f.dry:
		return wrongCall("missing --state DIR, the folder that keeps what is deployed")
	case f.engine.Parallel < 1:
		return wrongCall("--parallel must be at least 1")
	case f.engine.Retries < 0:
		return wrongCall("--retries must not be negative")
	case f.job.Queue == "":
		return wrongCall("--queue must not be empty")
	case f.job.Heartbeat < time.Second:
		return wrongCall("--heartbeat-timeout must be at least 1")
	}
	return nil
}

func (f *runFlags) read(s *session, args []string) (command launch.Command, err error) {
	options, err := f.script.readWith(s, planner.PlanScript, &f.inputs)
	if err != nil {
		return command, err
	}
	command = launch.Command{
		Workflow: args[0], Folder: templateFolder(f.files, args[1:]), Script: options,
		Inventory: &inventory.Inventory{}, Restart: f.restart, Dry: f.dry,
	}
	for _, document := range options.Documents {
		switch document.Name {
		case "old":
			return command, wrongCall("the state knows the Clout that is deployed, so --with old is not needed")
		case "inventory":
			if command.Inventory, err = s.readInventory(document); err != nil {
				return command, err
			}
		default:
			// With --local, this slip would run the operations of its hosts on this machine.
			if hosts, _ := inventory.Read(document.File, document.Data); hosts != nil && hosts.ListsHosts() {
				return command, wrongCallf("--with %s is an inventory, which counts only as --with inventory=FILE", document.Name)
			}
		}
	}
	command.Inventory.Local, command.Offline = f.local, f.offline
	if f.tasks != "" {
		script, err := s.readDocument(f.tasks)
		if err != nil {
			return command, err
		}
		command.Tasks = script
	}
	c, _, err := s.readClout(args[1:])
	if err != nil {
		return command, err
	}
	// The outputs are written last, and a run should not end in a refusal.
	s.noteState(f.where.state)
	if err = s.spare(f.output.path, false); err == nil {
		command.Root, err = secret.SealBound((*data.Map)(c))
	}
	return command, err
}
