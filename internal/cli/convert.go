package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
)

func (s *session) convertCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:   "convert [FILE]",
		Short: "Check a Clout and write it in another format",
		Long: `Check a Clout's structure and write it as YAML, JSON or CBOR. Nothing is lost:
converting it back gives the same bytes.`,
		Example: `  clout convert app.clout -o app.cbor
  clout convert app.cbor -f json | jq '.vertexes | keys'`,
		Args: arguments(1),
		RunE: s.action(func(ctx context.Context, args []string) error {
			c, _, err := s.readClout(args)
			if err != nil {
				return err
			}
			return s.write(ctx, output, clout.YAML, c)
		}),
	}
	output.register(command, orYAML)
	s.problemFlags(command)
	return command
}
