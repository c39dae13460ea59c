package cli

import (
	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/run/remote"
)

// CloutTemporal runs the program clout-temporal, and returns its exit status.
func CloutTemporal(engine remote.Engine) int {
	s := newSession()
	s.temporal = engine
	root := &cobra.Command{
		Use:   temporalProgram,
		Short: "Run the plans of Clouts on Temporal",
		Long: `Workers execute a plan's operations near their hosts, and a run outlives the
machine that started it. clout hands every command on such a deployment over
to this program.

It reads Temporal's usual settings: TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE,
TEMPORAL_API_KEY, TEMPORAL_TLS and its kin, and temporal.toml. What it gives the
server is sealed with the key in the file PARTITURA_KEY_FILE, which every client
and worker needs (default: partitura/temporal.key in the user's configuration
folder, made at first use).

` + conventions,
		Example: `  temporal server start-dev --db-filename temporal.db &
  clout-temporal worker --local &
  clout run install app.clout --state state --engine temporal`,
	}
	root.AddCommand(s.workerCommand(), s.runCommand(), s.planCommand(), s.diffCommand())
	root.AddCommand(s.deploymentCommands()...)
	return s.execute(root)
}
