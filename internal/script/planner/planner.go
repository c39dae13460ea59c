// Package planner is how the commands call the scripts that plan a workflow and compare two Clouts.
package planner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/script/host"
)

// The scripts, and the workflow that leads from an old Clout to a new one.
const (
	PlanScript    = "tosca.plan"
	DiffScript    = "tosca.diff"
	OperateScript = "tosca.operate"
	Update        = "update"
)

// Plan returns the Clout with the plan of a workflow, or nil if there are
// errors. old is the Clout that is deployed, or nil.
func Plan(ctx context.Context, root *data.Map, workflow string, old *host.Document, options host.Options) (*data.Map, diag.Problems) {
	given := options.Arguments
	options.Arguments = map[string]string{}
	maps.Copy(options.Arguments, given)
	options.Arguments["workflow"] = workflow
	result, problems := runAgainst(ctx, root, PlanScript, old, options)
	if result == nil {
		return nil, problems
	}
	plan := planOf(result.Root, workflow)
	if plan == nil {
		return nil, append(problems, faultOfOwn(PlanScript, "makes no plan"))
	}
	if problems = append(problems, UnknownArguments(given, plan)...); problems.HasErrors() {
		return nil, problems
	}
	return result.Root, problems
}

func planOf(root *data.Map, workflow string) *data.Map {
	return graph.Properties(graph.Vertex(root, graph.PlanID(workflow)))
}

// Preview is like Plan, but returns the plan alone, with its secrets masked and without what only a run needs.
func Preview(ctx context.Context, root *data.Map, workflow string, old *host.Document, options host.Options) (*data.Map, diag.Problems) {
	timeout := options.Timeout
	root, problems := Plan(ctx, root, workflow, old, options)
	if root == nil {
		return nil, problems
	}
	plan := planOf(root, workflow).Clone()
	previous := data.MapAt(plan, graph.PreviousKey)
	plan.Delete(graph.PreviousKey)
	plan.Delete(graph.OptionsKey)
	return secret.Plan(plan, sync.OnceValue(func() *secret.Masker {
		masker := &secret.Masker{}
		for _, source := range []*data.Map{root, previous} {
			masker.AddClout(source, eval.New(source, eval.Options{Scripts: host.NewScripts(ctx, source, timeout)}))
		}
		return masker
	})), problems
}

// Diff returns what differs between two Clouts, or nil if there are errors.
func Diff(ctx context.Context, old host.Document, root *data.Map, options host.Options) (*data.Map, diag.Problems) {
	result, problems := runAgainst(ctx, root, DiffScript, &old, options)
	if result == nil {
		return nil, problems
	}
	changes, isMap := result.Output.(*data.Map)
	if !isMap {
		problems = append(problems, faultOfOwn(DiffScript, "does not output a map of changes"))
	}
	return changes, problems
}

// Differs reports whether the output of a diff has any change.
func Differs(changes *data.Map) bool {
	return slices.ContainsFunc(changes.Keys(), func(section string) bool { return len(data.ListAt(changes, section)) > 0 })
}

// Operate plans from the record of a deployment, which is among the documents. It returns the Clout
// as it is then resolved and allocated, and the plan or the changes. Both are nil if there are errors.
func Operate(ctx context.Context, root *data.Map, options host.Options) (resolved, output *data.Map, _ diag.Problems) {
	result, problems := host.Run(ctx, root, OperateScript, options)
	if result == nil {
		return nil, nil, problems
	}
	output, isMap := result.Output.(*data.Map)
	if !isMap {
		return nil, nil, append(problems, faultOfOwn(OperateScript, "outputs no map"))
	}
	if graph.HasOldLibrary(root) && !options.Builtin {
		problems = append(problems, diag.Problem{
			Severity: diag.Warning, Code: diag.CodeIgnored,
			Message: "this plan is made without your changes to the Clout's scripts, as scripts of format 1 cannot read a deployment's record",
			Hint:    "compile the template again, and make your changes to the current scripts",
		})
	}
	return result.Root, output, problems
}

func faultOfOwn(script, fault string) diag.Problem {
	return diag.Problem{Code: diag.CodeScriptError, Message: "the Clout's own " + script + " " + fault, Hint: "use --builtin"}
}

// UnknownArguments reports those that are neither the planner's nor inputs of the workflow.
func UnknownArguments(given map[string]string, plan *data.Map) (problems diag.Problems) {
	workflow := graph.Name(plan)
	known := append([]string{"concurrent", "connects", "cleanup"}, graph.Inputs(plan).Keys()...)
	if workflow == Update {
		known = append(known, "batch", "surge", "patience")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if slices.Contains(known, name) {
			continue
		}
		hint := spell.Hint(name, known)
		if hint == "" {
			hint = "it takes " + strings.Join(known, ", ") + "; the topology's inputs are set with -i"
		}
		problems = append(problems, diag.Problem{Code: diag.CodeInvalidArgument, Message: fmt.Sprintf("workflow %q has no argument %q", workflow, name), Hint: hint})
	}
	return problems
}
