// Package cli is the commands of the programs tosca, clout and clout-temporal.
// Each command has a file, takes its flags from the shared groups, and does all
// its input, output and reporting through a session.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/host"
	"github.com/partitura/partitura/internal/spell"
)

// The exit statuses. The last is the one that shells give for Ctrl-C.
const (
	exitDone        = 0
	exitProblem     = 1
	exitWrongCall   = 2
	exitInterrupted = 130
)

const conventions = `Data goes to standard output and messages to standard error. A missing FILE,
or -, is standard input. The exit status is 0 when done, 1 for a problem in the
input or a failed run, and 2 for a wrong call.`

// wrongCall is a fault in the command line that shows only once a command runs.
type wrongCall string

func (w wrongCall) Error() string {
	return string(w)
}

func wrongCallf(format string, arguments ...any) error {
	return wrongCall(fmt.Sprintf(format, arguments...))
}

// errReported ends a command whose errors are in the session already.
var errReported = errors.New("there are problems")

// action makes a command's RunE. It tells the command's own failures from
// cobra's, which are all wrong calls.
func (s *session) action(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		s.started = true
		return run(command.Context(), args)
	}
}

// execute runs the command that the arguments name, and returns the exit status.
func (s *session) execute(root *cobra.Command) int {
	host.Contain()
	delayCollection()
	return s.dispatch(root)
}

// dispatch is execute without the settings of the whole process.
func (s *session) dispatch(root *cobra.Command) int {
	root.AddCommand(s.versionCommand(root.Name()), s.manualCommand(root))
	root.Version = version()
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.Flags().Bool("version", false, "show the version")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(s.arguments)
	root.InitDefaultCompletionCmd()
	demandSubcommands(root)

	command, err := root.ExecuteC()
	if _, wrong := errors.AsType[wrongCall](err); wrong || err != nil && !s.started {
		fmt.Fprintf(s.stderr, "%s: %v\nRun '%[1]s --help' for usage.\n", command.CommandPath(), err)
		return exitWrongCall
	}
	return s.finish(err)
}

// finish shows the problems and returns the exit status.
func (s *session) finish(err error) int {
	problems, areProblems := errors.AsType[diag.Problems](err)
	switch {
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case areProblems:
		s.problems = append(s.problems, problems...)
	case err != nil && !errors.Is(err, errReported):
		s.problems = append(s.problems, diag.Problem{Code: codeUnwritable, Message: err.Error()})
	}
	if s.started && s.showProblems() != nil || err != nil {
		return exitProblem
	}
	return exitDone
}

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
		if hint := spell.Hint(args[0], names); hint != "" {
			choices = hint
		}
		return wrongCallf("unknown command %q; %s", args[0], choices)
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
		if most := len(required) + optional; len(args) > most {
			return wrongCallf("unexpected argument %q", args[most])
		}
		return nil
	}
}
