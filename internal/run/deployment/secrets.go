package deployment

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/flow"
)

func (r *Run) learnSecrets() {
	r.Masker.AddClout(r.current.root, r.current.evaluator)
	if r.old != r.current {
		r.Masker.AddClout(r.old.root, r.old.evaluator)
	}
	r.learn("", r.State.Run.Inputs.Map)
	for _, fact := range r.State.Facts.All() {
		r.learn(fact.Of.Variable, fact.Attributes.Map)
		r.learn("", fact.Outputs.Map)
	}
}

// learnOutputs takes an output for a secret by its own name, or by its attribute's.
func (r *Run) learnOutputs(step *flow.Step, outputs *data.Map) {
	r.learn("", outputs)
	mappings := graph.Outputs(r.topologyOf(step.Data).operationOf(step.Data).data)
	for name, output := range outputs.All() {
		if path := data.ListAt(mappings, name); len(path) > 0 {
			r.learn(values.Text(path[len(path)-1]), output)
		}
	}
}

// learn notes the secrets in a value that stands under a name.
func (r *Run) learn(name string, plain any) {
	if r.Masker.Hides(name) {
		r.Masker.Add(plain)
		return
	}
	switch plain := plain.(type) {
	case []any:
		for _, item := range plain {
			r.learn("", item)
		}
	case *data.Map:
		for key, item := range plain.All() {
			r.learn(key, item)
		}
	}
}
