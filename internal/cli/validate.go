package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	puccini "github.com/partitura/partitura/internal/puccini/flags"
)

func (s *session) validateCommand() *cobra.Command {
	var (
		source          sourceFlags
		script          scriptFlags
		resolve, coerce bool
	)
	command := &cobra.Command{
		Use:   "validate [FILE]...",
		Short: "Check templates or CSARs",
		Long: `Run every check that needs no unbound input, on each template or CSAR. No Clout
is written, and a file without problems prints nothing. It also warns of what a
plan or a run would refuse, such as nodes that need each other, or a script that
is not there.`,
		Example: `  tosca validate app.yaml
  tosca validate --strict -m sarif templates/*.yaml 2> problems.sarif`,
		Args: cobra.ArbitraryArgs,
		RunE: s.action(func(ctx context.Context, entries []string) error {
			if len(entries) == 0 {
				entry, err := s.fileArgument(nil)
				if err != nil {
					return err
				}
				entries = []string{entry}
			}
			options, err := source.read(s, script.timeout)
			if err != nil {
				return err
			}
			options.Unresolved, options.Coerce = !resolve, coerce
			var problems diag.Problems
			for _, entry := range entries {
				if err := s.claim(entry); err != nil {
					return err
				}
				problems = append(problems, compiler.Validate(ctx, entry, options)...)
			}
			return s.report(problems)
		}),
	}
	source.register(command)
	script.registerTimeout(command)
	s.problemFlags(command)
	s.verboseFlag(command)
	command.Flags().BoolVarP(&resolve, "resolve", "r", true, "check the requirements; --resolve=false does not")
	command.Flags().BoolVarP(&coerce, "coerce", "c", false, "also evaluate every value, so that an unbound input is an error")
	puccini.Ignore(command.Flags(), "format", "f", "")
	return command
}
