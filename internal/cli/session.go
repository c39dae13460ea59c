package cli

import (
	"errors"
	"os"
	"strings"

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
	allowed        diag.Allowed
	verbose        bool
	problemsFormat string
	// quiet and colorize are set by Puccini's flags.
	quiet    bool
	colorize string

	started   bool
	stdinUsed bool
	read      readFiles
	problems  diag.Problems
}

func newSession() *session {
	return &session{arguments: os.Args[1:], stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
}

// problemFlags adds the flags that say how problems are judged and shown.
func (s *session) problemFlags(command *cobra.Command) {
	choiceFlag(command, &s.problemsFormat, "problems-format", "m", "how to show problems", "text", "json", "sarif")
	s.severityFlags(command)
}

func (s *session) severityFlags(command *cobra.Command) {
	command.Flags().BoolVar(&s.strict, "strict", false, "treat warnings as errors")
	command.Flags().Var((*allowFlag)(&s.allowed), "allow", "treat errors with this code as warnings, where the work can go on (repeatable)")
	_ = command.RegisterFlagCompletionFunc("allow", cobra.FixedCompletions(diag.Allowable(), cobra.ShellCompDirectiveNoFileComp))
}

// verboseFlag adds -v to a command that reads templates.
func (s *session) verboseFlag(command *cobra.Command) {
	command.Flags().BoolVarP(&s.verbose, "verbose", "v", false, "show each warning of an imported file, not one line for the file")
}

type allowFlag diag.Allowed

func (a *allowFlag) String() string { return "" }
func (a *allowFlag) Type() string   { return "CODE" }

func (a *allowFlag) Set(text string) error {
	codes := diag.Allowed(strings.Split(text, ","))
	if problems := codes.Check(); problems != nil {
		return errors.New(problems[0].Message + "; " + problems[0].Hint)
	}
	*a = append(*a, codes...)
	return nil
}

// report keeps problems for the end, and returns an error if the command must stop.
func (s *session) report(problems diag.Problems) error {
	if s.strict {
		problems = s.allowed.Strict(problems)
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
	colour = colour && s.colorize != "false" || s.colorize == "force"
	if s.verbose {
		return problems.WriteText(s.stderr, colour)
	}
	return problems.WriteFolded(s.stderr, colour)
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}
