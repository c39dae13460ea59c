package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/remote"
)

// session is one run of a program. It gathers the problems and shows them at
// the end, so that in JSON or SARIF they make one document.
type session struct {
	arguments             []string
	stdin, stdout, stderr *os.File

	// temporal is nil but in clout-temporal.
	temporal remote.Engine

	strict         bool
	problemsFormat string
	// quiet and colorize are set by Puccini's flags.
	quiet    bool
	colorize string

	started   bool
	stdinUsed bool
	problems  diag.Problems
}

func newSession() *session {
	return &session{arguments: os.Args[1:], stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
}

// problemFlags adds --problems-format and --strict to a command.
func (s *session) problemFlags(command *cobra.Command) {
	choiceFlag(command, &s.problemsFormat, "problems-format", "m", "how to show problems", "text", "json", "sarif")
	command.Flags().BoolVar(&s.strict, "strict", false, "treat warnings as errors")
}

// report keeps problems for the end, and returns an error if the command must stop.
func (s *session) report(problems diag.Problems) error {
	if s.strict {
		problems = slices.Clone(problems)
		for i := range problems {
			problems[i].Severity = diag.Error
		}
	}
	s.problems = append(s.problems, problems...)
	if problems.HasErrors() {
		return errReported
	}
	return nil
}

// warn keeps warnings on work that is done, which --strict cannot undo.
func (s *session) warn(warnings diag.Problems) {
	s.problems = append(s.problems, warnings...)
}

func (s *session) showProblems() error {
	if s.quiet {
		return nil
	}
	problems := s.problems.Sorted()
	switch s.problemsFormat {
	case "json":
		return problems.WriteJSON(s.stderr)
	case "sarif":
		return problems.WriteSARIF(s.stderr)
	}
	colour := isTerminal(s.stderr) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return problems.WriteText(s.stderr, colour && s.colorize != "false" || s.colorize == "force")
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}
