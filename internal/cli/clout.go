package cli

import (
	"os"

	"github.com/spf13/cobra"
)

// Clout runs the program clout, and returns its exit status.
func Clout() int {
	s := newSession()
	return s.execute(s.cloutCommand())
}

// CloutWithin runs a command of clout within another program, which keeps its
// own arguments, streams and settings. So no script is contained.
func CloutWithin(arguments []string, stdin, stdout, stderr *os.File) int {
	s := &session{arguments: arguments, stdin: stdin, stdout: stdout, stderr: stderr}
	return s.dispatch(s.cloutCommand())
}

func (s *session) cloutCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "clout",
		Short: "Work with Clouts, which tosca compile makes",
		Long: `A Clout is a compiled TOSCA template: a flat graph that carries its own
JavaScript. clout plans, runs, updates, merges and exports it, also under new
inputs, and needs no source for that. It reads YAML, JSON and CBOR.

` + conventions,
		Example: `  clout plan install app.clout
  clout run install app.clout --state state --local
  clout exec tosca.outputs app.clout -i db_port=6000`,
	}
	root.AddCommand(
		s.execCommand(),
		s.mergeCommand(),
		s.importCommand(),
		s.packageCloutCommand(),
		s.planCommand(),
		s.diffCommand(),
		s.runCommand(),
		s.kubernetesCommand(),
		s.convertCommand(),
		s.schemaCommand(),
		s.scriptsCommand(),
		s.puccini().ScriptletCommand(s.execCommand(), s.scriptsListCommand(), s.scriptsGetCommand(), s.scriptsPutCommand()),
	)
	root.AddCommand(s.deploymentCommands()...)
	return root
}
