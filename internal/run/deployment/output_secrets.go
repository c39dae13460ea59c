package deployment

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/flow"
)

// outputName matches what a script may give as the name of an output, in a line, in JSON or in YAML.
var outputName = lazy.Regexp(`([A-Za-z_][\w.-]*)\\?["']?\s*(?:=|:|<<)`)

// MayReturnSecret reports whether a step has a secret among its declared outputs, or
// its files write outputs and assign to a secret's name that is not one of its inputs.
func (r *Run) MayReturnSecret(i int) bool {
	step := &r.Plan.Steps[i]
	if r.moduleAction(step) != "" {
		// Package tofu holds back by itself what it must.
		return false
	}
	o := r.topologyOf(step.Data).operationOf(step.Data)
	mappings := data.MapAt(o.data, graph.OutputsKey)
	for name := range mappings.All() {
		if r.Masker.Hides(name) || slices.ContainsFunc(data.ListAt(mappings, name), r.hidesName) {
			return true
		}
	}
	if step.Action == flow.Task {
		return slices.ContainsFunc(data.ListAt(o.data, graph.WritesKey), r.hidesName)
	}
	outline, _ := r.outline(step)
	files, _ := r.Files.Plain(outline.Files)
	inputs := o.inputs(step.Data)
	for _, file := range files {
		text, _ := r.Files.Embedded(file.Digest)
		if !strings.Contains(text, "TOSCA_OUTPUTS") && !strings.Contains(text, "set_stats") {
			continue
		}
		for _, match := range outputName().FindAllStringSubmatch(text, -1) {
			if r.Masker.Hides(match[1]) && !inputs.Has(match[1]) {
				return true
			}
		}
	}
	return false
}

func (r *Run) hidesName(name any) bool {
	return r.Masker.Hides(values.Text(name))
}
