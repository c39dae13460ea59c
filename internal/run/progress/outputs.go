package progress

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
)

// Outputs returns those of a run that has succeeded, with what there is to warn of.
func Outputs(run *deployment.Run, showSecrets bool) (*data.Map, diag.Problems) {
	evaluate := run.ShownOutputs
	if showSecrets {
		evaluate = run.Outputs
	}
	outputs, warnings := evaluate()
	if run.State.Run.Workflow != deployment.Uninstall {
		return outputs, warnings
	}
	var names []string
	for _, node := range run.Remaining() {
		names = append(names, node.String())
	}
	if len(names) > 0 {
		warnings = append(warnings, diag.Problem{
			Severity: diag.Warning, Code: diag.CodeStateConflict, Message: "these nodes are still deployed, as this Clout does not have them: " + Some(names),
			Hint: "run uninstall on the Clout that has them",
		})
	}
	return outputs, warnings
}
