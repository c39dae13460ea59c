package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/partitura/partitura/internal/base/spell"
)

// This file tells what is wrong with a command line, and what was meant.

// demandSubcommands makes it a wrong call to name a group of commands and no
// command in it. Cobra would show the help and succeed.
func demandSubcommands(group *cobra.Command) {
	var names []string
	for _, command := range group.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
		demandSubcommands(command)
	}
	if group.Runnable() {
		return
	}
	group.Args = cobra.ArbitraryArgs
	// The flags may be meant for the command that was misspelt.
	group.FParseErrWhitelist.UnknownFlags = true
	group.RunE = func(_ *cobra.Command, args []string) error {
		choices := "the commands are " + strings.Join(names, ", ")
		if len(args) == 0 {
			return wrongCallf("missing command; %s", choices)
		}
		return wrongCallf("unknown command %q; %s", args[0], cmp.Or(elsewhere(group.CommandPath(), args[0]), spell.Hint(args[0], names), choices))
	}
}

// nameThenFile accepts a name and perhaps a Clout. A Clout that is taken for
// the name would leave the command waiting for one on standard input.
func nameThenFile(name string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) > 0 && slices.Contains([]string{".clout", ".cbor", ".json", ".yaml", ".yml"}, filepath.Ext(args[0])) {
			if _, err := os.Stat(args[0]); err == nil {
				return wrongCallf("missing %s before the file %q", name, args[0])
			}
		}
		return arguments(1, name)(command, args)
	}
}

// arguments accepts the required arguments, by their names in the usage line,
// and so many optional ones after them.
func arguments(optional int, required ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(required) {
			return wrongCallf("missing %s", strings.Join(required[len(args):], " and "))
		}
		most := len(required) + optional
		switch {
		case len(args) <= most:
			return nil
		case slices.Contains(args, "true") || slices.Contains(args, "false"):
			return wrongCallf(`unexpected argument %q; a switch takes its value after "=", as in --strict=false`, args[most])
		}
		return wrongCallf("unexpected argument %q", args[most])
	}
}

// elsewhere returns advice on a word that is no command of a program, but has its place in another call.
func elsewhere(program, word string) string {
	has := func(other *cobra.Command) bool {
		return slices.ContainsFunc(other.Commands(), func(command *cobra.Command) bool { return command.Name() == word && !command.Hidden })
	}
	switch {
	case program == "tosca" && has(new(session).cloutCommand()):
		return fmt.Sprintf(`"clout %s" does that, with the Clout that "tosca compile" makes`, word)
	case program == "clout" && has(new(session).toscaCommand()):
		return fmt.Sprintf(`"tosca %s" does that`, word)
	case program == "clout" && slices.Contains([]string{"install", "uninstall", "update", "deploy", "undeploy"}, word):
		return fmt.Sprintf(`"clout plan %s" shows that workflow, and "clout run %[1]s" executes it`, word)
	case program == "clout" && (word == "resolve" || word == "coerce" || word == "visualize"):
		return fmt.Sprintf(`"clout exec tosca.%s" does that`, word)
	case program == "clout" && word == "rollback":
		return `"clout run update --to N" goes back to a run that "clout history" lists`
	}
	return ""
}

// explainFlag offers the flag that is nearest to an unknown one.
func explainFlag(command *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Name == "input" {
		// What was written may be a password.
		return fmt.Errorf(`invalid argument for "-i, --input" flag: %w`, invalid.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if ok && unknown.GetSpecifiedName() == "i" && command.Flags().Lookup("argument") != nil {
		return errors.New("unknown flag: -i; this command takes its values with -a NAME=VALUE")
	}
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, flag.Name)
		}
	})
	name := unknown.GetSpecifiedName()
	if nearest := spell.Nearest(name, names); nearest != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, nearest)
	}
	if slices.Contains(names, "with") && slices.Contains([]string{"inventory", "composition"}, name) {
		return fmt.Errorf("%w; write --with %s=FILE", err, name)
	}
	return err
}
