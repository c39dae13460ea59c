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
	return evaluate()
}
