package compiler

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

// This file warns of what compiles, and a plan or a run would then refuse.

// warnOfUnplannable plans the installation. A written one has been verified already.
func (c *compilation) warnOfUnplannable(ctx context.Context, resolved *clout.Clout) {
	if !graph.HasStage((*data.Map)(resolved), graph.Resolve) || c.problems.HasErrors() {
		return
	}
	_, problems := js.Run(ctx, resolved, "tosca.plan", js.Options{Arguments: map[string]string{"workflow": "install"}, Timeout: c.options.Timeout})
	for _, problem := range problems {
		if problem.Severity == diag.Error && problem.Code != diag.CodeUnboundInput {
			problem.Severity = diag.Warning
			problem.Notes = append(problem.Notes, diag.Note{Message: `"clout plan install" would refuse this`})
			c.problems = append(c.problems, problem)
		}
	}
}

// warnOfAbsentScripts looks at the operations of all nodes and their relationships.
func (c *compilation) warnOfAbsentScripts(root *data.Map) {
	seen := map[*data.Map]bool{nil: true}
	check := func(owner *data.Map) {
		if interfaces := graph.Interfaces(owner); !seen[interfaces] {
			seen[interfaces] = true
			for _, i := range interfaces.All() {
				for _, operation := range data.MapAt(asMap(i), graph.OperationsKey).All() {
					c.warnOfAbsentFiles(asMap(operation))
				}
			}
		}
	}
	for _, vertex := range graph.Vertexes(root, graph.NodeTemplate) {
		check(graph.Properties(vertex))
		for _, requirement := range graph.Requirements(graph.Properties(vertex)) {
			check(data.MapAt(asMap(requirement), graph.RelationshipKey))
		}
	}
}

func (c *compilation) warnOfAbsentFiles(operation *data.Map) {
	for name, file := range data.MapAt(operation, graph.FilesKey).All() {
		file, message := asMap(file), fmt.Sprintf("cannot find the file %q", name)
		source := data.StringAt(file, graph.SourcePathKey)
		isElsewhere := source == "" || path.IsAbs(source) || strings.Contains(source, "://") || file.Has(graph.RepositoryKey)
		if file.Has(graph.DigestKey) || isElsewhere || strings.Contains(graph.TypeName(file), "Image") {
			continue
		}
		// The parser has told of one that has a near name.
		if !slices.ContainsFunc(c.parsed.Problems, func(p diag.Problem) bool { return p.Message == message }) {
			c.problems = append(c.problems, diag.Problem{
				Severity: diag.Warning, Code: diag.CodeUnreadable, Message: message, Range: graph.Location(operation),
				Notes: []diag.Note{{Message: `"clout run" would refuse this operation`}},
			})
		}
	}
}

func asMap(datum any) *data.Map {
	m, _ := datum.(*data.Map)
	return m
}
