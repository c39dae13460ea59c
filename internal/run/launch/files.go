package launch

import (
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
)

// gatherFiles reports each file of the steps that is not at hand.
func (l *launcher) gatherFiles(outlines []deployment.Work) {
	run, seen := l.launch.Run, once{}
	for _, work := range outlines {
		refuse := func(hint string, err error) {
			message := fmt.Sprintf("step %q cannot run: %v", run.Plan.Steps[work.Step].ID, err)
			l.report(diag.Problem{Code: diag.CodeCannotRun, Message: run.Masker.Text(message), Range: run.Location(work.Step), Hint: hint})
		}
		for _, file := range work.Request.Files {
			if !seen.isNew(file) {
				continue
			}
			members, err := run.Files.Members(file)
			if err != nil {
				refuse("", err)
			}
			for _, member := range members {
				if _, err := run.Files.Content(member); err != nil {
					refuse("a file above 1 MiB stays outside the Clout; name the template's folder with --files", err)
				}
			}
		}
	}
}
