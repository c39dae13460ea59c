package launch

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/script/host"
	"github.com/partitura/partitura/internal/script/planner"
)

// scriptOptions returns those of the command, whose inputs are in the Clout by now.
func (l *launcher) scriptOptions() host.Options {
	options := l.Script
	options.Inputs, options.Documents = host.Inputs{}, slices.Clip(options.Documents)
	return options
}

func (l *launcher) resolve() bool {
	if !l.rebound {
		return true
	}
	options := l.scriptOptions()
	options.Arguments = nil
	result, problems := host.Run(l.ctx, l.Root, "tosca.resolve", options)
	if !l.report(problems...) {
		return false
	}
	l.Root, l.rebound = result.Root, false
	return true
}

// plan replaces the Clout with one that has the workflow's plan.
func (l *launcher) plan() bool {
	switch {
	case l.Workflow == deployment.Update:
		return l.judgeResources() && l.takePlan(l.planFromRecord(l.Workflow))
	case l.Workflow == deployment.Uninstall && l.state.IsDeployed():
		return l.planUninstall()
	}
	// The planner allocates from an inventory's providers, and keeps the choices of "old".
	var old *host.Document
	switch deployed := l.state.Deployed.Clout; {
	case deployed == "":
	case l.state.Deployed.Source == l.version.Source:
		// It has the hosts that were chosen.
		if l.Root, l.rebound = l.stored(deployed), false; l.Root == nil {
			return false
		}
	default:
		if l.Workflow != deployment.Install && !l.isDeployedClout() {
			l.report(diag.Problem{Severity: diag.Warning, Code: diag.CodeStateConflict, Message: "this is not the Clout that is deployed, or it has other inputs"})
		}
		old = &host.Document{File: "the deployed Clout", Data: l.clouts(deployed)}
	}
	if !l.resolve() {
		return false
	}
	root, problems := planner.Plan(l.ctx, l.Root, l.Workflow, old, l.scriptOptions())
	l.Root = root
	return l.report(problems...)
}

// planFromRecord returns what the planner makes of the record and the orders, or nil after reporting why not.
// It leaves the Clout resolved and allocated, and can be called again.
func (l *launcher) planFromRecord(command string) *data.Map {
	options, ok := l.withRecord(command)
	if !ok || !l.resolve() {
		return nil
	}
	root, output, problems := planner.Operate(l.ctx, l.Root, options)
	if !l.report(problems...) {
		return nil
	}
	l.Root = root
	return output
}

func withPlan(root *data.Map, workflow string, plan *data.Map) *data.Map {
	return data.With(root, []string{graph.VertexesKey, graph.PlanID(workflow)}, data.NewMap(graph.PropertiesKey, plan))
}

func (l *launcher) takePlan(plan *data.Map) bool {
	if plan == nil || !l.report(planner.UnknownArguments(l.Script.Arguments, plan)...) {
		return false
	}
	l.Root = withPlan(l.Root, l.Workflow, plan)
	return true
}

// planUninstall covers the record whichever Clout is given. That can mend the scripts of what it has, and a
// written uninstall; one that is not of this deployment gives way to the deployed one.
func (l *launcher) planUninstall() bool {
	if l.Restart {
		l.giveUpDeletions()
	}
	digest := l.state.RecordedClouts()[0]
	deployed := l.stored(digest)
	if deployed == nil {
		return false
	}
	lacks := func(id string) bool { return graph.Vertex(deployed, id) != nil && graph.Vertex(l.Root, id) == nil }
	ids := []string{graph.WorkflowID("uninstall"), graph.WorkflowID("undeploy")}
	for _, name := range l.deployedNodes() {
		ids = append(ids, graph.NodeID(name))
	}
	if known := len(l.problems); !slices.ContainsFunc(ids, lacks) {
		if plan := l.planFromRecord(l.Workflow); plan != nil {
			return l.takePlan(plan)
		}
		l.problems = l.problems[:known]
	}
	l.Root, l.rebound = deployed, false
	l.launch.Notices = append(l.launch.Notices, "the Clout does not describe what is deployed, so the deployed one is uninstalled")
	return l.takePlan(l.planFromRecord(l.Workflow))
}

// giveUpDeletions forgets the instances whose deletion has failed.
func (l *launcher) giveUpDeletions() {
	for _, fact := range l.state.Facts.Deployed() {
		if fact.Deployed.Stage == deployment.Deleting && fact.Deployed.Fault != "" && l.state.Facts.Workspace(fact.Of) == nil {
			l.state.Facts.Forget(fact.Of)
			l.launch.Notices = append(l.launch.Notices, "the deletion of "+l.nameOf(fact.Of)+" has failed, and is given up")
		}
	}
}

// isDeployedClout reports whether the Clout, under its inputs, says the same as the one that is deployed.
func (l *launcher) isDeployedClout() bool {
	deployed := l.state.Deployed
	if deployed.Source == l.version.Source || deployed.Clout == "" || !l.resolve() {
		return deployed.Source == l.version.Source
	}
	// Another release may have compiled it, so only its meaning can tell.
	changes, _ := planner.Diff(l.ctx, host.Document{File: "the deployed Clout", Data: l.clouts(deployed.Clout)}, l.Root, l.scriptOptions())
	return changes != nil && !planner.Differs(changes)
}
