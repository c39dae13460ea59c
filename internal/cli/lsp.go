package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/tools/lsp"
)

func (s *session) lspCommand() *cobra.Command {
	var (
		source sourceFlags
		script scriptFlags
	)
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor, by the Language Server Protocol",
		Long: `Run a language server on standard input and output, for an editor to start. It
shows problems as you type, completes keys and names, explains them on hover, and
goes to their definitions. The flags say how templates are read, as for validate.`,
		Example: `  tosca lsp
  tosca lsp --path profiles --strict`,
		Args: arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			if err := s.claim(standardStream); err != nil {
				return err
			}
			options, err := source.read(s, script.timeout)
			if err != nil {
				return err
			}
			stream := struct {
				io.ReadCloser
				io.Writer
			}{s.stdin, s.stdout}
			err = lsp.Serve(ctx, stream, version(), options)
			if _, areProblems := errors.AsType[diag.Problems](err); err == nil || areProblems || ctx.Err() != nil {
				return err
			}
			return diag.Problems{{Code: diag.CodeUnreadable, Message: "cannot serve the editor: " + err.Error()}}
		}),
	}
	source.register(command)
	script.registerTimeout(command)
	s.severityFlags(command)
	// Some editors add this to any server's command line.
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only way")
	return command
}
