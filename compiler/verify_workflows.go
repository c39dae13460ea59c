package compiler

import (
	"context"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

// verifyWorkflows plans the written workflows of a resolved Clout, for their problems alone.
func (c *compilation) verifyWorkflows(ctx context.Context, resolved *clout.Clout) {
	root := (*data.Map)(resolved)
	if !graph.HasStage(root, graph.Resolve) || !hasWrittenWorkflow(root) {
		return
	}
	_, problems := js.Run(ctx, resolved, "tosca.verify", js.Options{Timeout: c.options.Timeout})
	for _, problem := range problems {
		if problem.Code == diag.CodeUnboundInput {
			problem.Severity = diag.Warning
			problem.Notes = append(problem.Notes, diag.Note{Message: "the workflow was not verified"})
		}
		c.problems = append(c.problems, problem)
	}
}

// hasWrittenWorkflow looks in the topology and in the types of its nodes and relationships.
func hasWrittenWorkflow(root *data.Map) bool {
	for range graph.Vertexes(root, graph.Workflow) {
		return true
	}
	for _, family := range []string{graph.NodesKey, graph.RelationshipsKey} {
		for _, definition := range data.MapAt(graph.Definitions(root), family).All() {
			if definition, _ := definition.(*data.Map); definition.Has(graph.WorkflowsKey) {
				return true
			}
		}
	}
	for _, vertex := range graph.Vertexes(root, graph.NodeTemplate) {
		if graph.Properties(vertex).Has(graph.WorkflowsKey) {
			return true
		}
		for edge := range graph.Edges(vertex, graph.Relationship) {
			if graph.Properties(edge).Has(graph.WorkflowsKey) {
				return true
			}
		}
	}
	return false
}
