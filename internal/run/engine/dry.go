package engine

import (
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/progress"
)

// Rehearse tells of each step that a run would execute if all succeeded, with its inputs.
func Rehearse(run *deployment.Run, teller *progress.Teller) {
	for work := run.InFlight(); ; work = work[1:] {
		work = append(work, run.Advance(1-len(work))...)
		changes := run.Changes()
		changes.Notices = nil
		teller.TellChanges(changes, nil)
		if len(work) == 0 {
			return
		}
		inputs := &data.Map{}
		for _, input := range work[0].Request.Inputs {
			if !strings.HasPrefix(input.Name, "TOSCA_") {
				inputs.Set(input.Name, strings.ReplaceAll(run.ShownInput(work[0].Step, input), executor.WorkFolder, "$TOSCA_WORKDIR"))
			}
		}
		teller.Tell(work[0].Step, progress.Event{Kind: progress.StepStarted, Inputs: deployment.Map{Map: inputs}})
		run.Pretend(work[0].Step)
	}
}
