package decompile

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

// runner runs the Clout's scripts.
type runner func(root *data.Map, script string, arguments map[string]string) (*js.Result, diag.Problems)

// newRunner calls stop when a script runs out of time. Most failures only leave something
// out of the archive or of its check, and neither may depend on how busy the machine is.
func newRunner(ctx context.Context, stop context.CancelCauseFunc, options Options) runner {
	return func(root *data.Map, script string, arguments map[string]string) (*js.Result, diag.Problems) {
		result, problems := js.Run(ctx, (*clout.Clout)(root), script, js.Options{Arguments: arguments, Timeout: options.Timeout, Allow: options.Allow})
		if at := slices.IndexFunc(problems, func(problem diag.Problem) bool { return problem.Code == diag.CodeScriptTimeout }); at >= 0 {
			stop(problems[at : at+1])
		}
		return result, problems
	}
}

// plan returns a workflow's plan and the Clout that stores it, or else the first error.
func (run runner) plan(root *data.Map, name string) (plan, planned *data.Map, fault string) {
	result, problems := run(root, "tosca.plan", map[string]string{"workflow": name})
	if result == nil {
		return nil, nil, firstError(problems).Message
	}
	planned = (*data.Map)(result.Clout)
	return graph.Properties(graph.Vertex(planned, graph.PlanID(name))), planned, ""
}

func planName(workflow string) string {
	return strings.TrimPrefix(graph.PlanID(workflow), "plan:")
}

// plannedWorkflow is a workflow of the Clout, with its plan.
type plannedWorkflow struct {
	name string
	plan *data.Map
	// bpmn is the plan's export, and bpmnPath its place in the archive.
	bpmn     []byte
	bpmnPath string
	// isInexact is set where it has none, as that would differ from the plan.
	isInexact bool
	// unsayable names a step that no TOSCA workflow can have. The BPMN then stands for the workflow.
	unsayable string
}

// workflowNames lists the workflows, each with whether it must be written from
// its plan: one that the template of a flat Clout could not generate or say.
func workflowNames(root *data.Map) *data.Ordered[bool] {
	names := &data.Ordered[bool]{}
	composition := data.MapAt(graph.Topology(root), graph.CompositionKey)
	for _, name := range []string{"install", "uninstall"} {
		names.Set(name, false)
	}
	for _, t := range members(graph.Definitions(root), "nodes") {
		for name := range members(t, "workflows") {
			names.Set(name, false)
		}
	}
	for _, vertex := range graph.Vertexes(root, graph.NodeTemplate) {
		for name := range members(graph.Properties(vertex), "workflows") {
			names.Set(name, false)
		}
	}
	for id, vertex := range graph.Vertexes(root, graph.Workflow) {
		names.Set(planName(nameOf(root, id)), graph.Properties(vertex).Has(graph.ProcessKey) || composition != nil && leansOnParts(root, vertex))
	}
	for name := range members(composition, "choreographies") {
		names.Set(planName(name), true)
	}
	for _, name := range names.Keys() {
		kind := name[strings.LastIndexByte(name, '/')+1:]
		isLifecycle := kind == "install" || kind == "uninstall"
		if composition != nil && isLifecycle && kind != name && graph.Vertex(root, graph.WorkflowID(kind)) == nil {
			// The whole is consolidated from what a part wrote.
			names.Set(kind, true)
		}
	}
	return names
}

// leansOnParts reports whether a written workflow means what it does only in a Clout that has parts.
func leansOnParts(root, workflow *data.Map) bool {
	hasPart := graph.Properties(workflow).Has(graph.PartKey)
	for toStep := range graph.Edges(workflow, graph.WorkflowStep) {
		step := graph.Vertex(root, graph.TargetID(toStep))
		searches := graph.Properties(step).Has(graph.SubsetKey)
		for _, edge := range graph.EdgesOut(step) {
			target := graph.Vertex(root, graph.TargetID(asMap(edge)))
			inlinesGenerated := graph.Properties(target).Has(graph.InlineKey) && len(graph.EdgesOut(target)) == 0
			if graph.Kind(target) == graph.SubstitutedNode || hasStandIn(root, target) || inlinesGenerated {
				return true
			}
			searches = searches && graph.Kind(target) != graph.NodeTemplate && graph.Kind(target) != graph.Group
		}
		if searches && hasPart {
			return true
		}
	}
	return hasPart && data.BoolAt(graph.Properties(workflow), graph.PartialKey)
}

// hasStandIn reports whether a group has a member that is bound to a node of another part.
func hasStandIn(root, group *data.Map) bool {
	return graph.Kind(group) == graph.Group && slices.ContainsFunc(graph.EdgesOut(group), func(edge any) bool {
		return graph.Properties(graph.Vertex(root, graph.TargetID(asMap(edge)))).Has(graph.SelectedKey)
	})
}

// planAll plans and exports each workflow. It fails on one that can neither be written as it is nor planned.
func (p *packer) planAll(root *data.Map, names *data.Ordered[bool]) (failures diag.Problems) {
	for name, isFromPlan := range names.All() {
		plan, planned, fault := p.run.plan(root, name)
		if plan == nil && isFromPlan {
			failures = append(failures, refusal(diag.Range{}, "workflow %q can only be packaged as a plan, and has none: %s", name, fault))
		} else if plan == nil {
			p.warnings.add(diag.CodeUnsupported, diag.Range{}, "the archive has no BPMN for workflow %q, which cannot be planned: %s", name, fault)
		}
		if plan == nil {
			continue
		}
		workflow := &plannedWorkflow{name: name, plan: plan}
		p.export(workflow, planned)
		if p.plans = append(p.plans, workflow); !isFromPlan {
			continue
		}
		p.fromPlans = append(p.fromPlans, workflow)
		if workflow.unsayable = unsayable(plan); workflow.unsayable == "" {
			continue
		}
		message := fmt.Sprintf("workflow %q has %s, which a TOSCA workflow cannot express", name, workflow.unsayable)
		if workflow.bpmn == nil {
			failure := refusal(graph.Location(plan), "%s", message)
			if workflow.isInexact {
				failure.Hint = "--allow inexact-export --allow inexact-package puts its BPMN in its place, though that differs from it"
			}
			failures = append(failures, failure)
		} else {
			p.warnings.add(diag.CodeInexactPackage, graph.Location(plan), "%s, so its implementation is the file %s", message, workflow.bpmnPath)
		}
	}
	return failures
}

func (p *packer) export(workflow *plannedWorkflow, planned *data.Map) {
	if len(graph.Steps(workflow.plan)) == 0 {
		return
	}
	result, problems := p.run(planned, "tosca.bpmn", map[string]string{"workflow": workflow.name})
	var text bytes.Buffer
	if result == nil || result.Write(&text, clout.YAML) != nil {
		p.warnings.add(diag.CodeUnsupported, diag.Range{}, "the archive has no BPMN for workflow %q: %s", workflow.name, firstError(problems).Message)
		workflow.isInexact = firstError(problems).Code == diag.CodeInexactExport
		return
	}
	for _, problem := range problems {
		if problem.Code == diag.CodeInexactExport {
			p.warnings.add(problem.Code, problem.Range, "%s", problem.Message)
		}
	}
	parts := strings.Split(workflow.name, "/")
	if slices.ContainsFunc(parts, func(part string) bool { return part == "" || strings.ContainsAny(part, `.\:%`) }) {
		parts = []string{url.QueryEscape(workflow.name)}
	}
	workflow.bpmn, workflow.bpmnPath = text.Bytes(), "Plans/"+strings.Join(parts, "/")+".bpmn"
}
