package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/run/status"
)

func (s *session) statusCommand() *cobra.Command {
	var (
		where       engineFlags
		showSecrets bool
		output      reportFlags
	)
	command := &cobra.Command{
		Use:   "status --state DIR",
		Short: "Show what is deployed, and how its latest run went",
		Long: `Show the nodes of a deployment with their states and attributes, and the steps
of its latest run with their logs. It works during a run too.`,
		Example: `  clout status --state state
  clout status --state state -f json`,
		Args: arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			if !where.namesState() {
				return wrongCall("missing --state DIR")
			}
			store, err := s.readState(ctx, &where)
			if err != nil {
				return err
			}
			refuse := func(code, message string) error {
				return diag.Problems{{Code: code, Message: message, Range: diag.Range{File: cmp.Or(where.state, where.deployment)}}}
			}
			if store.State.Record == nil {
				return refuse(diag.CodeUnreadable, "no run has kept its state here")
			}
			run, err := deployment.Reopen(ctx, store.State, deployment.Options{Clouts: store.Clout})
			if err != nil {
				return refuse(diag.CodeDamagedState, err.Error())
			}
			report := status.Describe(status.Source{Run: run, Live: store.Live, Log: store.Log, ShowSecrets: showSecrets})
			s.noteState(where.state)
			output.private = showSecrets
			return s.writeReport(ctx, output, report, status.WriteText)
		}),
	}
	where.register(command, "the `DIR` that clout run was given")
	registerShowSecrets(command, &showSecrets)
	output.register(command)
	s.problemFlags(command)
	return command
}

func (s *session) readState(ctx context.Context, where *engineFlags) (*state.Store, error) {
	if onTemporal, err := s.onTemporal(where); err != nil {
		return nil, err
	} else if onTemporal {
		return s.readStateOnTemporal(ctx, where)
	}
	return state.Read(where.state)
}
