package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/cli/plantext"
	"github.com/partitura/partitura/internal/script/planner"
	"github.com/partitura/partitura/js"
)

func (s *session) planCommand() *cobra.Command {
	var (
		inputs inputFlags
		script scriptFlags
		output reportFlags
		from   string
	)
	command := &cobra.Command{
		Use:   "plan WORKFLOW [FILE]",
		Short: "Show what a workflow will do",
		Long: `Plan a workflow, verify the plan and show it, with secrets masked. WORKFLOW is
install, uninstall, one that the template writes, or update, which leads from
the Clout given with --from to this one. For the update of a deployment that
has a state, use "clout run update --dry-run".

The planner's arguments:
  -a concurrent=true   let operations overlap on one host
  -a connects=woven    create and configure both ends of a ConnectsTo side by side
  -a cleanup=false     keep a step for each send and receive of a choreography
  -a batch=N           update at most N instances of a node at a time
  -a surge=M           start M spare instances while a node is updated`,
		Example: `  clout plan install app.clout
  clout plan install app.clout -i replicas=5 -f json
  clout plan update new.clout --from old.clout -a batch=2`,
		Args: nameThenFile("WORKFLOW"),
		RunE: s.action(func(ctx context.Context, args []string) error {
			if from != "" && args[0] != planner.Update {
				return wrongCall(`--from is for the workflow "update"`)
			}
			options, err := script.readWith(s, planner.PlanScript, &inputs)
			if err != nil {
				return err
			}
			c, _, err := s.readClout(args[1:])
			if err != nil {
				return err
			}
			var old *js.Document
			if from != "" {
				document, err := s.readDocument(from)
				if err != nil {
					return err
				}
				old = &document
			}
			plan, problems := planner.Preview(ctx, (*data.Map)(c), args[0], old, options)
			if err := s.report(problems); err != nil {
				return err
			}
			return s.writeReport(ctx, output, plan, plantext.WritePlan)
		}),
	}
	command.Flags().StringVar(&from, "from", "", "the Clout `FILE` that is deployed, for update")
	inputs.register(command)
	script.register(command)
	script.registerBuiltin(command)
	output.register(command)
	s.problemFlags(command)
	return command
}
