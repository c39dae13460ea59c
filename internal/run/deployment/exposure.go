package deployment

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/executor"
)

// This file follows secrets to the instances whose operations get or make them, and on to those that store their outputs.

func (e Entity) isOfNode() bool {
	return strings.HasPrefix(e.Vertex, graph.NodeID(""))
}

func (r *Run) expose(e Entity) {
	if !r.isExposed(e) {
		r.State.Facts.edit(e.Node().anywhere()).Exposed = true
	}
}

func (r *Run) isExposed(e Entity) bool {
	fact, _ := r.State.Facts.Get(e.Node().anywhere())
	return fact.Exposed || !e.isOfNode()
}

// IsExposed is part of eval.Runtime.
func (t *topology) IsExposed(of eval.Entity) bool {
	return t.run.isExposed(t.entity(of))
}

// ShownResults returns attributes or outputs of an entity with the secrets masked.
func (r *Run) ShownResults(of Entity, results *data.Map) *data.Map {
	shown, _ := r.Masker.Result(results, r.isExposed(of)).(*data.Map)
	return shown
}

func (r *Run) noteSecretInputs(step int, self Entity, inputs []executor.Input) {
	// The search for the text saves most inputs a second evaluation.
	if slices.ContainsFunc(inputs, func(input executor.Input) bool {
		return r.Masker.IsIn(input.Text) && secret.HoldsMask(r.ShownInput(step, input))
	}) {
		r.expose(self)
	}
}

func (r *Run) noteSecretOutputs(t *topology, self Entity, outputs *data.Map, assignments []eval.Assignment) {
	isSecret := func(a eval.Assignment) bool { return r.Masker.Hides(a.Name) }
	if r.isExposed(self) || slices.ContainsFunc(assignments, isSecret) || secret.HoldsMask(r.Masker.Written(outputs)) {
		r.expose(self)
		for _, assignment := range assignments {
			r.expose(t.entity(assignment.Of))
		}
	}
}
