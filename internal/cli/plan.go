package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/cli/plantext"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/script/planner"
	"github.com/partitura/partitura/js"
)

func (s *session) planCommand() *cobra.Command {
	var (
		flags  changeFlags
		output reportFlags
		from   string
	)
	command := &cobra.Command{
		Use:   "plan WORKFLOW [FILE]",
		Short: "Show what a workflow will do",
		Long: `Plan a workflow, verify the plan and show it, with secrets masked. WORKFLOW is
install, uninstall, one that the template writes, or update. With --state, it is
exactly what clout run would do with the same flags. With no state, an update
starts from the Clout given with --from.

The planner's arguments:
  -a concurrent=true   let operations overlap on one host
  -a connects=woven    create and configure both ends of a ConnectsTo side by side
  -a cleanup=false     keep a step for each send and receive of a choreography
  -a batch=N           update at most N instances of a node at a time
  -a surge=M           start M spare instances while a node is updated
  -a patience=SECONDS  how long an update waits for a check to pass (default: 60)`,
		Example: `  clout plan install app.clout -i replicas=5 -f json
  clout plan update new.clout --state state -a batch=2
  clout plan update new.clout --from old.clout`,
		Args: func(command *cobra.Command, args []string) error {
			if err := nameThenFile("WORKFLOW")(command, args); err != nil || flags.where.namesState() {
				return err
			}
			return refuseWithoutState(command)
		},
		RunE: s.action(func(ctx context.Context, args []string) error {
			switch {
			case from != "" && args[0] != planner.Update:
				return wrongCall(`--from is for the workflow "update"`)
			case from != "" && flags.where.namesState():
				return wrongCall("the state knows what is deployed, so --from is not needed")
			case flags.where.namesState():
				return s.planOnState(ctx, &flags, output, args)
			}
			plan, err := s.planClout(ctx, &flags, from, args)
			if err != nil {
				return err
			}
			return s.writeReport(ctx, output, plan, plantext.WritePlan)
		}),
	}
	command.Flags().StringVar(&from, "from", "", "the Clout `FILE` that an update starts from, where there is no state")
	flags.register(command, "plan from what is deployed, as the state in `DIR` records it")
	flags.script.registerTimeout(command)
	output.register(command)
	s.problemFlags(command)
	return command
}

func (s *session) planClout(ctx context.Context, flags *changeFlags, from string, args []string) (*data.Map, error) {
	options, err := flags.script.readWith(s, planner.PlanScript, &flags.inputs)
	if err != nil {
		return nil, err
	}
	c, _, err := s.readClout(args[1:])
	if err != nil {
		return nil, err
	}
	var old *js.Document
	if from != "" {
		document, err := s.readDocument(from)
		if err != nil {
			return nil, err
		}
		old = &document
	}
	plan, problems := planner.Preview(ctx, (*data.Map)(c), args[0], old, options)
	return plan, s.report(problems)
}

// readChange returns a command that only looks at a deployment, and its state.
func (s *session) readChange(ctx context.Context, flags *changeFlags, workflow string, file []string) (command launch.Command, store *state.Store, err error) {
	if err = flags.check(workflow, file); err == nil {
		store, err = s.readState(ctx, &flags.where)
	}
	if err == nil {
		command, err = flags.read(s, workflow, file)
	}
	if err == nil {
		err = flags.takeState(&command, store)
	}
	command.Dry, command.Elsewhere, command.Inspect = true, flags.where.isOnTemporal, s.inspector(&flags.where, "")
	return command, store, err
}

func (s *session) planOnState(ctx context.Context, flags *changeFlags, output reportFlags, args []string) error {
	command, store, err := s.readChange(ctx, flags, args[0], args[1:])
	if err != nil {
		return err
	}
	var changes *data.Map
	if launch.WorkflowNamed(args[0]) == planner.Update {
		// Whatever is wrong, the plan says so too.
		changes, _ = launch.Diff(ctx, command, store.Copy(), store.Clout)
	}
	l, problems := launch.Prepare(ctx, command, store.State, store.Clout, time.Now())
	if err := s.report(problems); err != nil {
		return err
	}
	if l.Mode == launch.Resumed {
		l.Notices = slices.Insert(l.Notices, 0, fmt.Sprintf("this resumes run %d, and these steps are left", l.Run.State.Run.Number))
	}
	return s.writeReport(ctx, output, l.Preview(), func(w io.Writer, plan *data.Map) error {
		for _, notice := range l.Notices {
			fmt.Fprintf(w, "note: %s\n", diag.Printable(notice))
		}
		if planner.Differs(changes) {
			if err := plantext.WriteChanges(w, changes); err != nil {
				return err
			}
			fmt.Fprintln(w)
		}
		return plantext.WritePlan(w, plan)
	})
}
