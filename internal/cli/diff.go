package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/cli/plantext"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/script/host"
	"github.com/partitura/partitura/internal/script/planner"
)

func (s *session) diffCommand() *cobra.Command {
	var (
		flags    changeFlags
		output   reportFlags
		exitCode bool
	)
	command := &cobra.Command{
		Use:   "diff {FILE --state DIR | OLD [NEW]}",
		Short: "Show what an update would change",
		Long: `Show the inputs, nodes, relationships and outputs that differ between what is
deployed and a Clout, or between two Clouts, and what an update does about each.
Values are compared after evaluation, changed scripts are shown line by line,
and secrets are masked. -i and -n apply to the newer Clout.`,
		Example: `  clout diff new.clout --state state
  clout diff --deployed --state state -i replicas=5 --exit-code
  clout diff old.clout new.clout -f json`,
		Args: func(command *cobra.Command, args []string) error {
			if flags.where.namesState() {
				return arguments(1)(command, args)
			}
			if err := refuseWithoutState(command); err != nil {
				return err
			}
			return arguments(1, "OLD")(command, args)
		},
		RunE: s.action(func(ctx context.Context, args []string) error {
			diff := s.diffClouts
			if flags.where.namesState() {
				diff = s.diffState
			}
			changes, err := diff(ctx, &flags, args)
			if err == nil {
				err = s.writeReport(ctx, output, changes, plantext.WriteChanges)
			}
			if err == nil && exitCode && planner.Differs(changes) {
				return errReported
			}
			return err
		}),
	}
	flags.register(command, "compare with what is deployed, as the state in `DIR` records it")
	flags.script.registerTimeout(command)
	command.Flags().BoolVar(&exitCode, "exit-code", false, "exit with status 1 if anything differs")
	output.register(command)
	s.problemFlags(command)
	return command
}

func (s *session) diffState(ctx context.Context, flags *changeFlags, args []string) (*data.Map, error) {
	command, store, err := s.readChange(ctx, flags, deployment.Update, args)
	if err != nil {
		return nil, err
	}
	changes, problems := launch.Diff(ctx, command, store.State, store.Clout)
	return changes, s.report(problems)
}

func (s *session) diffClouts(ctx context.Context, flags *changeFlags, args []string) (*data.Map, error) {
	options, err := flags.script.readWith(s, planner.DiffScript, &flags.inputs)
	if err != nil {
		return nil, err
	}
	old, err := s.readDocument(args[0])
	if err != nil {
		return nil, err
	}
	old = host.ReadAhead(old)
	c, err := s.readCloutOr("name a second Clout, or give --state DIR to compare with what is deployed", args[1:])
	if err != nil {
		return nil, err
	}
	changes, problems := planner.Diff(ctx, old, (*data.Map)(c), options)
	return changes, s.report(problems)
}
