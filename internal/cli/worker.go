package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/remote"
)

func (s *session) workerCommand() *cobra.Command {
	var (
		worker    = remote.Worker{Inventory: &inventory.Inventory{}, Grace: 10 * time.Second, Log: s.stderr}
		documents pairs
		local     bool
		rescue    string
	)
	command := &cobra.Command{
		Use:   "worker",
		Short: "Execute the operations of runs",
		Long: `Serve task queues until Ctrl-C: decide their runs, and execute their operations.
The worker's own inventory says how hosts are reached, so the workers of one
queue should have the same.`,
		Example: `  clout-temporal worker --local
  clout-temporal worker --queue paris --with inventory=paris.yaml`,
		Args: arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			switch {
			case rescue != "":
				return s.temporal.Rescue(ctx, rescue)
			case !local && len(documents.list) == 0:
				return wrongCall("missing --local or --with inventory=FILE, which says how hosts are reached")
			case len(documents.list) > 1 || len(documents.list) == 1 && documents.list[0].name != "inventory":
				return wrongCall("a worker takes only --with inventory=FILE, once")
			case worker.Parallel < 1:
				return wrongCall("--parallel must be at least 1")
			case len(worker.Queues) == 0 || slices.Contains(worker.Queues, ""):
				return wrongCall("--queue must not be empty")
			}
			for _, with := range documents.list {
				document, err := s.readDocument(with.value)
				if err != nil {
					return err
				}
				hosts, problems := inventory.Read(document.File, document.Data)
				if err := s.report(problems); err != nil {
					return err
				}
				worker.Inventory = hosts
			}
			worker.Inventory.Local = local
			ctx, stop := untilStopped(ctx)
			defer stop()
			return s.temporal.Work(ctx, worker)
		}),
	}
	flags := command.Flags()
	documents.register(command, "with", "", "inventory=FILE", "say how hosts are reached")
	flags.BoolVar(&local, "local", false, "run on this machine the operations of all hosts that no inventory binds")
	flags.StringArrayVar(&worker.Queues, "queue", []string{remote.DefaultQueue}, "serve the task queue `NAME` (repeatable)")
	flags.IntVar(&worker.Parallel, "parallel", 100, "execute at most `N` operations of each queue at a time")
	flags.Var((*seconds)(&worker.Grace), "grace", "on Ctrl-C, let operations finish for this long before handing them back (default: 10)")
	flags.StringVar(&rescue, "rescue", "", "store the OpenTofu state that a killed worker has left in `FOLDER`, and exit; a worker arranges that by itself")
	s.problemFlags(command)
	return command
}
