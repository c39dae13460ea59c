// Package cli is the commands of the programs tosca, clout and clout-temporal.
// Each command has a file, takes its flags from the shared groups, and does all
// its input, output and reporting through a session.
package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/script/host"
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
	paceCollector()
	completeChoices(root)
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
	root.SetFlagErrorFunc(explainFlag)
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
	s.tellOfNewKey()
	problems, areProblems := errors.AsType[diag.Problems](err)
	switch {
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case areProblems:
		s.problems = append(s.problems, problems...)
	case err != nil && !errors.Is(err, errReported):
		s.problems = append(s.problems, diag.Problem{Code: diag.CodeUnwritable, Message: err.Error()})
	}
	if s.started && s.showProblems() != nil || err != nil {
		return exitProblem
	}
	return exitDone
}
