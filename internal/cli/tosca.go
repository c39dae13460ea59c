package cli

import (
	"github.com/spf13/cobra"

	puccini "github.com/partitura/partitura/internal/puccini/flags"
)

// Tosca runs the program tosca, and returns its exit status.
func Tosca() int {
	s := newSession()
	return s.execute(s.toscaCommand())
}

func (s *session) toscaCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tosca",
		Short: "Compile TOSCA service templates to Clouts",
		Long: `tosca checks a TOSCA service template and compiles it to a Clout: a flat graph
that carries its own JavaScript, for the program clout to work with.

` + conventions,
		Example: `  tosca validate app.yaml
  tosca compile app.yaml > app.clout`,
	}
	root.AddCommand(
		s.compileCommand(),
		s.validateCommand(),
		s.explainCommand(),
		s.packageFolderCommand(),
		s.lspCommand(),
		puccini.ParseCommand(func(text string) error { return wrongCall(text) }),
	)
	s.puccini().AddTo(root)
	return root
}
