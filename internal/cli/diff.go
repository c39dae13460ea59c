package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/cli/plantext"
	"github.com/partitura/partitura/internal/script/planner"
)

func (s *session) diffCommand() *cobra.Command {
	var (
		inputs inputFlags
		script scriptFlags
		output reportFlags
	)
	command := &cobra.Command{
		Use:   "diff OLD [NEW]",
		Short: "Show what differs between two Clouts",
		Long: `Show the inputs, nodes, relationships and outputs that differ between two Clouts,
and what an update does about each. Values are compared after evaluation, and
secrets are masked. -i and -n apply to NEW. The exit status is 0 whether or not
they differ.`,
		Example: `  clout diff old.clout new.clout
  clout diff app.clout app.clout -i replicas=5 -f json`,
		Args: arguments(1, "OLD"),
		RunE: s.action(func(ctx context.Context, args []string) error {
			options, err := script.readWith(s, planner.DiffScript, &inputs)
			if err != nil {
				return err
			}
			c, _, err := s.readClout(args[1:])
			if err != nil {
				return err
			}
			old, err := s.readDocument(args[0])
			if err != nil {
				return err
			}
			changes, problems := planner.Diff(ctx, old, (*data.Map)(c), options)
			if err := s.report(problems); err != nil {
				return err
			}
			return s.writeReport(ctx, output, changes, plantext.WriteChanges)
		}),
	}
	inputs.register(command)
	script.registerTimeout(command)
	script.registerBuiltin(command)
	output.register(command)
	s.problemFlags(command)
	return command
}
