package compiler

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
)

// scrub takes the secrets that templates and files of inputs spell out of the problems in those files.
func (c *compilation) scrub(problems diag.Problems) {
	if len(problems) == 0 {
		return
	}
	masker, files := secret.For(c.unbound), map[string]bool{}
	for _, problem := range problems {
		files[problem.Range.File] = true
		for _, note := range problem.Notes {
			files[note.Range.File] = true
		}
	}
	for name := range files {
		if file := c.parsed.Sources[name]; file != nil {
			masker.Scrub(problems, name, file.Data, c.trees, nil)
		}
	}
	// What stands under a misspelt name may be any input's value.
	declared := graph.Inputs(graph.Topology(c.unbound))
	mayBeSecret := func(name string) bool { return !declared.Has(name) || masker.HidesInput(name) }
	for _, document := range c.options.Inputs.Files {
		masker.Scrub(problems, document.File, document.Data, nil, mayBeSecret)
	}
}
