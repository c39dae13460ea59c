package compiler

import (
	"bytes"
	"context"
	"fmt"
	"maps"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/parser"
)

// carryImplementations puts the substitution templates among an archive's
// Other-Definitions into the Clout of its entry file, for tosca.substitute.
func (c *compilation) carryImplementations(ctx context.Context, root *data.Map, loader *source.Loader, entry *source.File, options parser.Options) {
	carried := data.MapAt(graph.Topology(root), graph.ImplementationsKey).Clone()
	for _, path := range entry.Others() {
		file, err := loader.Other(ctx, entry, path)
		// Archives also list files of types there, which need not be read twice.
		if err != nil || c.parsed.Sources[file.Name] != nil || !bytes.Contains(yamltree.Decode(file.Data), []byte("substitution_mappings")) {
			continue
		}
		if implementation := c.readImplementation(ctx, loader, file, options); implementation != nil {
			carried.Set(path, implementation)
		}
	}
	data.Put(graph.Topology(root), graph.ImplementationsKey, carried)
}

// readImplementation returns nil for a file that cannot serve as one. The entry file does not depend on it, so its errors are warnings.
func (c *compilation) readImplementation(ctx context.Context, loader *source.Loader, file *source.File, options parser.Options) *data.Map {
	parsed := parser.Parse(ctx, loader, file, options)
	maps.Copy(c.parsed.Sources, parsed.Sources)
	var root *data.Map
	problems := parsed.Problems
	if parsed.Template != nil {
		built, more := build(parsed.Template)
		root = eval.Allow(built, parsed.Allowed)
		problems = parsed.Independent(append(append(problems, more...), eval.CheckStatic(root)...))
	}
	isUsable := !problems.HasErrors() && graph.Vertex(root, graph.SubstitutionID) != nil
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			problem.Severity = diag.Warning
			problem.Notes = append(problem.Notes, diag.Note{Message: fmt.Sprintf("so %s is not an implementation", file.Display)})
		}
		c.problems = append(c.problems, problem)
	}
	if !isUsable {
		return nil
	}
	// The Clout that carries it has the scripts.
	root.Delete(graph.LibraryKey)
	return root
}
