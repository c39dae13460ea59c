package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/codec"
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/eval"
	"github.com/partitura/partitura/internal/graph"
	"github.com/partitura/partitura/internal/host"
	"github.com/partitura/partitura/internal/plantext"
	"github.com/partitura/partitura/internal/secret"
	"github.com/partitura/partitura/internal/spell"
	"github.com/partitura/partitura/js"
)

const (
	planScript     = "tosca.plan"
	updateWorkflow = "update"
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
the Clout given with --from to this one.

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
			workflow := args[0]
			if from != "" && workflow != updateWorkflow {
				return wrongCall("--from is for the workflow \"update\"")
			}
			options, err := script.read(s, planScript)
			if err != nil {
				return err
			}
			if options.Inputs, err = inputs.read(s); err != nil {
				return err
			}
			given := slices.Sorted(maps.Keys(options.Arguments))
			options.Arguments = map[string]string{}
			maps.Copy(options.Arguments, script.arguments.byName())
			options.Arguments["workflow"] = workflow
			c, _, err := s.readClout(args[1:])
			if err != nil {
				return err
			}
			result, err := s.runAgainst(ctx, c, planScript, options, from)
			if err != nil {
				return err
			}
			root := (*data.Map)(result.Clout)
			plan := shownPlan(ctx, root, workflow, options)
			if err := s.report(unknownArguments(given, plan)); err != nil {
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

// shownPlan returns a Clout's plan with its secrets masked, and without what only a run needs.
func shownPlan(ctx context.Context, root *data.Map, workflow string, options js.Options) *data.Map {
	plan := graph.Properties(graph.Vertex(root, graph.PlanID(workflow))).Clone()
	previous := data.MapAt(plan, "previous")
	plan.Delete("previous")
	plan.Delete("options")
	return secret.Plan(plan, sync.OnceValue(func() *secret.Masker {
		masker := &secret.Masker{}
		for _, source := range []*data.Map{root, previous} {
			masker.AddClout(source, eval.New(source, eval.Options{Scripts: host.NewScripts(ctx, source, options.Timeout)}))
		}
		return masker
	}))
}

// unknownArguments reports those that are neither the planner's nor inputs of the workflow.
func unknownArguments(given []string, plan *data.Map) (problems diag.Problems) {
	known := append([]string{"concurrent", "connects", "cleanup"}, data.MapAt(plan, "inputs").Keys()...)
	if data.StringAt(plan, "name") == updateWorkflow {
		known = append(known, "batch", "surge")
	}
	for _, name := range given {
		if !slices.Contains(known, name) {
			hint := spell.Hint(name, known)
			if hint == "" {
				hint = "it takes " + strings.Join(known, ", ") + "; the topology's inputs are set with -i"
			}
			message := fmt.Sprintf("workflow %q has no argument %q", data.StringAt(plan, "name"), name)
			problems = append(problems, diag.Problem{Code: "invalid-argument", Message: message, Hint: hint})
		}
	}
	return problems
}

// reportFlags are -o and -f for a result that people read, unless a format of data is asked for.
type reportFlags struct {
	outputFlags
}

func (o *reportFlags) register(command *cobra.Command) {
	o.registerPath(command)
	choiceFlag(command, &o.format, "format", "f", "the output's format (default: by the -o extension, else text)",
		"text", codec.YAML, codec.JSON, codec.CBOR)
}

func (s *session) writeReport(ctx context.Context, o reportFlags, report *data.Map, asText func(io.Writer, *data.Map) error) error {
	format := o.format
	if format == "" && filepath.Ext(o.path) != "" {
		format = string(s.formatOf(o.outputFlags, "text"))
	}
	return s.writeWith(ctx, o.outputFlags, func(w io.Writer) error {
		if format == "" || format == "text" {
			return asText(w, report)
		}
		return codec.Write(w, report, format)
	})
}
