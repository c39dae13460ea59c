package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/run/status"
)

// This file has the commands that only read a state, but for status.

func (s *session) historyCommand() *cobra.Command {
	var (
		where  engineFlags
		output reportFlags
	)
	command := &cobra.Command{
		Use:   "history --state DIR",
		Short: "List the runs of a deployment",
		Long: `List the runs of a deployment, oldest first, with their inputs and what they
changed. Secrets are masked. A state keeps the latest 20 installs, updates and
uninstalls, and the latest 30 other runs.

clout status --run N shows one run with its logs, and clout run update --to N goes
back to its Clout and inputs.`,
		Example: `  clout history --state state
  clout history --state state -f json`,
		Args: arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			store, err := s.readUsedState(ctx, &where)
			if err != nil {
				return err
			}
			entries := status.History(store.History(), store.Live)
			return s.writeData(ctx, output, entries, func(w io.Writer) error { return status.WriteHistory(w, entries) })
		}),
	}
	where.register(command, stateUsage)
	output.register(command)
	s.problemFlags(command)
	return command
}

func (s *session) readDeployedState(ctx context.Context, where *engineFlags) (*state.Store, error) {
	store, err := s.readUsedState(ctx, where)
	if err == nil && !store.State.IsDeployed() {
		err = where.conflict("clout history lists what has run", "nothing is deployed here")
	}
	return store, err
}

func (s *session) outputsCommand() *cobra.Command {
	var (
		where       engineFlags
		showSecrets bool
		output      reportFlags
	)
	command := &cobra.Command{
		Use:   "outputs [NAME] --state DIR",
		Short: "Print the outputs of a deployment as they are now",
		Long: `Evaluate the outputs of the deployed Clout with the attributes that runs have
stored, and print them. With NAME, print that output alone as bare text, or as
JSON if it is a list or a map. For a Clout that is not deployed, use
"clout exec tosca.outputs".`,
		Example: `  clout outputs --state state -f json
  curl "$(clout outputs url --state state)"`,
		Args:              arguments(1),
		ValidArgsFunction: where.completeOutputs,
		RunE: s.action(func(ctx context.Context, args []string) error {
			if !where.namesState() {
				return wrongCall(`missing --state DIR; for a Clout that is not deployed, use "clout exec tosca.outputs FILE"`)
			}
			store, err := s.readDeployedState(ctx, &where)
			if err != nil {
				return err
			}
			run, err := deployment.AtRest(ctx, *store.State, store.Clout)
			if err != nil {
				return where.problem(diag.CodeDamagedState, err.Error())
			}
			outputs, warnings := run.ShownOutputs(showSecrets)
			output.private = showSecrets
			if len(args) > 0 {
				return s.writeOutput(ctx, output, args[0], outputs, warnings)
			}
			s.warn(warnings)
			return s.writeData(ctx, output, outputs, func(w io.Writer) error { return codec.Write(w, outputs, codec.YAML) })
		}),
	}
	where.register(command, stateUsage)
	registerShowSecrets(command, &showSecrets)
	output.register(command)
	s.problemFlags(command)
	return command
}

// writeOutput refuses one that has no value, as a script would take the text for it.
func (s *session) writeOutput(ctx context.Context, o reportFlags, name string, outputs *data.Map, warnings diag.Problems) error {
	value, exists := outputs.Lookup(name)
	if !exists {
		return diag.Problems{{Code: diag.CodeInvalidArgument, Message: fmt.Sprintf("the deployment has no output %q", name), Hint: spell.Hint(name, outputs.Keys())}}
	}
	for _, problem := range warnings {
		if strings.HasPrefix(problem.Message, fmt.Sprintf("output %q:", name)) {
			problem.Severity = diag.Error
			return diag.Problems{problem}
		}
	}
	if secret.HoldsMask(value) {
		s.warn(diag.Problems{{Severity: diag.Warning, Code: diag.CodeMissingValue, Message: fmt.Sprintf("output %q is masked", name), Hint: "add --show-secrets"}})
	}
	return s.writeData(ctx, o, value, func(w io.Writer) error {
		text, isText := value.(string)
		if !isText {
			text = deployment.JSON(value)
		}
		_, err := fmt.Fprintln(w, text)
		return err
	})
}

func (s *session) showCommand() *cobra.Command {
	var (
		where  engineFlags
		output outputFlags
	)
	command := &cobra.Command{
		Use:   "show --state DIR",
		Short: "Print the deployed Clout",
		Long: `Print the Clout of the latest install, or of the latest update that succeeded,
with the inputs that it was given. Secret inputs stay sealed.`,
		Example: `  clout show --state state -o deployed.clout
  clout show --state state | clout plan uninstall`,
		Args: arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			store, err := s.readDeployedState(ctx, &where)
			if err != nil {
				return err
			}
			root, err := deployment.Clouts(store.Clout).Root(store.State.RecordedClouts()[0])
			if err != nil {
				return where.problem(diag.CodeDamagedState, err.Error())
			}
			return s.write(ctx, output, clout.YAML, (*clout.Clout)(root))
		}),
	}
	where.register(command, stateUsage)
	output.register(command, orYAML)
	s.problemFlags(command)
	return command
}
