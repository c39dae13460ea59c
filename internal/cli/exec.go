package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/js"
)

func (s *session) execCommand() *cobra.Command {
	var (
		inputs inputFlags
		script scriptFlags
		output outputFlags
	)
	command := &cobra.Command{
		Use:   "exec SCRIPT [FILE]",
		Short: "Run a script on a Clout",
		Long: `Run a script on a Clout, and write its result: its own output if it has any,
else the Clout as it left it. A script that makes files needs a folder, -o DIR.

A SCRIPT with a "/" or ending in ".js" is a file. Any other is looked up in the
Clout, then in this program's library. If inputs are given, the Clout is
resolved under them before the script runs.`,
		Example: `  clout exec tosca.resolve app.clout -i db_port=6000 -o app.clout
  tosca compile app.yaml | clout exec tosca.outputs -f json
  clout exec ./report.js app.clout -a title=Shop --with prices=prices.yaml`,
		Args:              nameThenFile("SCRIPT"),
		ValidArgsFunction: completeScript,
		RunE: s.action(func(ctx context.Context, args []string) error {
			options, err := script.readWith(s, args[0], &inputs)
			if err != nil {
				return err
			}
			c, format, err := s.readClout(args[1:])
			if err != nil {
				return err
			}
			result, problems := js.Run(ctx, c, args[0], options)
			if err := s.report(problems); err != nil {
				return err
			}
			return s.writeResult(ctx, output, format, result)
		}),
	}
	inputs.register(command)
	script.register(command)
	script.registerBuiltin(command)
	output.register(command, orFormatRead)
	s.problemFlags(command)
	return command
}
