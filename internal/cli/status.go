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

const stateUsage = "the `DIR` that clout run was given"

func (s *session) statusCommand() *cobra.Command {
	var (
		where       engineFlags
		showSecrets bool
		number      int
		output      reportFlags
	)
	command := &cobra.Command{
		Use:   "status --state DIR",
		Short: "Show what is deployed, and how its latest run went",
		Long: `Show the inputs and hosts of a deployment, its instances with their states and
attributes, and the steps of its latest run with their logs. It works during a
run too.`,
		Example: `  clout status --state state
  clout status --state state --run 3 -f json`,
		Args: arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			store, err := s.readUsedState(ctx, &where)
			if err != nil {
				return err
			}
			source, shown := status.Source{Live: store.Live, Log: store.Log, ShowSecrets: showSecrets}, store.State
			if number != 0 && number != shown.Run.Number {
				if _, err := where.runNumbered(store, number); err != nil {
					return err
				}
				if shown, source.Log, source.IsPast = store.Past(number); !source.IsPast {
					return where.problem(diag.CodeDamagedState, "the entry of that run cannot be read")
				}
				source.Live = false
			}
			if source.Run, err = deployment.Reopen(ctx, shown, deployment.Options{Clouts: store.Clout}); err != nil {
				return where.problem(diag.CodeDamagedState, err.Error())
			}
			report := status.Describe(source)
			output.private = showSecrets
			return s.writeReport(ctx, output, report, status.WriteText)
		}),
	}
	where.register(command, stateUsage)
	command.Flags().IntVar(&number, "run", 0, "show the run that clout history lists as `N`, with its logs")
	registerShowSecrets(command, &showSecrets)
	output.register(command)
	s.problemFlags(command)
	return command
}

// readUsedState refuses a state that has had no run.
func (s *session) readUsedState(ctx context.Context, where *engineFlags) (*state.Store, error) {
	if !where.namesState() {
		return nil, wrongCall("missing --state DIR")
	}
	store, err := s.readState(ctx, where)
	if err == nil && store.State.Record == nil {
		err = where.problem(diag.CodeUnreadable, "no run has kept its state here")
	}
	s.noteState(where.state)
	return store, err
}

func (f *engineFlags) problem(code, message string) error {
	return diag.Problems{{Code: code, Message: message, Range: diag.Range{File: cmp.Or(f.state, f.deployment)}}}
}

func (s *session) readState(ctx context.Context, where *engineFlags) (*state.Store, error) {
	if onTemporal, err := s.onTemporal(where); err != nil {
		return nil, err
	} else if onTemporal {
		return s.readStateOnTemporal(ctx, where)
	}
	return state.Read(where.state)
}
