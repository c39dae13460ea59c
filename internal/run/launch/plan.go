package launch

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/script/host"
	"github.com/partitura/partitura/internal/script/planner"
)

// plan replaces the Clout with one that has the workflow's plan. The planner
// allocates from an inventory's providers, and keeps the choices of "old".
func (l *launcher) plan(source string) bool {
	deployed := l.state.Deployed
	options := l.Script
	options.Inputs = host.Inputs{}
	var old *host.Document
	isUpdate := l.Workflow == deployment.Update
	switch {
	case isUpdate && deployed.Clout == "":
		return l.refuse("run install first", "nothing is installed, so there is nothing to update")
	case deployed.Source == source && !isUpdate:
		// It has the hosts that were chosen.
		if l.Root, l.rebound = l.stored(deployed.Clout), false; l.Root == nil {
			return false
		}
	case deployed.Clout != "":
		if !isUpdate && l.Workflow != deployment.Install {
			l.report(diag.Problem{Severity: diag.Warning, Code: diag.CodeStateConflict, Message: "this is not the Clout that is deployed, or it has other inputs"})
		}
		old = &host.Document{File: "the deployed Clout", Data: l.clouts(deployed.Clout)}
	}
	if l.rebound {
		result, problems := host.Run(l.ctx, l.Root, "tosca.resolve", host.Options{Documents: options.Documents, Builtin: options.Builtin, Timeout: options.Timeout})
		if !l.report(problems...) {
			return false
		}
		l.Root = result.Root
	}
	root, problems := planner.Plan(l.ctx, l.Root, l.Workflow, old, options)
	l.Root = root
	return l.report(problems...)
}
