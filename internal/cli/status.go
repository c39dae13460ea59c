package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/run/status"
)

const (
	stateUsage = "the `DIR` that clout run was given"
	pageFormat = "html"
)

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
run too. With -f html it writes a page to share, in which secrets stay masked.`,
		Example: `  clout status --state state
  clout status --state state --run 3 -f json
  clout status --state state -f html -o status.html`,
		Args: arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			if showSecrets && output.asksFor(pageFormat) {
				return wrongCall("a page never shows secrets; leave out --show-secrets, or use another format")
			}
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
			if output.asksFor(pageFormat) {
				return s.writeStatusPage(ctx, output, store, shown.Run, report)
			}
			output.private = showSecrets
			return s.writeReport(ctx, output, report, status.WriteText)
		}),
	}
	where.register(command, stateUsage)
	command.Flags().IntVar(&number, "run", 0, "show the run that clout history lists as `N`, with its logs")
	registerShowSecrets(command, &showSecrets)
	output.register(command, pageFormat)
	s.problemFlags(command)
	return command
}

func (s *session) writeStatusPage(ctx context.Context, output reportFlags, store *state.Store, run deployment.Summary, report *data.Map) error {
	planned, err := deployment.Clouts(store.Clout).Planned(run)
	if err != nil {
		return err
	}
	page, err := status.Page(ctx, planned, report)
	if err != nil {
		return err
	}
	return s.writeWith(ctx, output.outputFlags, func(w io.Writer) error { return page.Write(w, clout.JSON) })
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
