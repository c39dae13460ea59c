package deployment

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
)

func (r *Run) learnSecrets() {
	for _, t := range r.topologies() {
		r.Masker.AddClout(t.root, t.evaluator)
	}
	r.Masker.Learn("", r.State.Run.Inputs.Map)
	for _, fact := range r.State.Facts.All() {
		r.Masker.Learn(fact.Of.Variable, fact.Attributes.Map)
		r.Masker.Learn("", fact.Outputs.Map)
		if fact.Module != nil {
			for _, value := range fact.Module.Secrets.All() {
				r.Masker.Add(value)
			}
		}
	}
}

// learnOutputs takes an output for a secret by its own name, or by its attribute's.
func (r *Run) learnOutputs(step *flow.Step, outputs *data.Map) {
	r.Masker.Learn("", outputs)
	mappings := graph.Outputs(r.topologyOf(step.Data).operationOf(step.Data).data)
	for name, output := range outputs.All() {
		if path := data.ListAt(mappings, name); len(path) > 0 {
			r.Masker.Learn(values.Text(path[len(path)-1]), output)
		}
	}
}

// withGivenSecrets returns a recorded Clout with this run's values for the secrets that have been renewed, or whose key is lost.
func (r *Run) withGivenSecrets(root *data.Map) *data.Map {
	for name := range graph.Inputs(graph.Topology(root)).All() {
		recorded, given := data.MapAt(graph.Inputs(graph.Topology(root)), name), data.MapAt(graph.Inputs(graph.Topology(r.current.root)), name)
		if !recorded.Has(graph.SealedKey) || !given.Has(graph.SealedKey) {
			continue
		}
		if _, lost := secret.Open(recorded); lost != nil || r.renews(name) {
			root = data.With(root, []string{graph.PropertiesKey, graph.ToscaKey, graph.InputsKey, name}, given)
		}
	}
	return root
}

// renews reports whether this is an uninstall that has its own value for a secret input, as a credential may have expired since the install.
func (r *Run) renews(input string) bool {
	given := data.MapAt(r.State.Run.Given.Map, input, GivenKey)
	return r.State.Run.Workflow == Uninstall && given.Has(graph.SealedKey) && !data.Equal(given, data.MapAt(r.State.Inputs.Map, input, GivenKey))
}

// OpenedSecrets returns the sealed inputs of the run's Clouts in the clear, for workers that have no key.
func (r *Run) OpenedSecrets() secret.Opened {
	opened := secret.Opened{}
	for _, t := range r.topologies() {
		opened.Add(t.root)
	}
	return opened
}

// ShownInput returns the text of one of a step's inputs with its secrets masked.
func (r *Run) ShownInput(i int, input executor.Input) string {
	step := &r.Plan.Steps[i]
	if r.Masker.Hides(input.Name) {
		return secret.Mask
	}
	visible, err := r.visibleInputs(step)
	if err != nil || step.Action != flow.Operation {
		return r.Masker.Text(input.Text)
	}
	t := r.topologyOf(step.Data)
	o, site := t.operationOf(step.Data), t.focus(step.Data, visible)
	written := o.inputs(step.Data).Get(input.Name)
	shown := r.Masker.Written(t.evaluator.Masked(func() eval.Result { return t.evaluator.Evaluate(written, site) }).Value)
	if secret.HoldsMask(shown) {
		return inputOf(input.Name, shown).Text
	}
	return input.Text
}

// ShownOutputs is Outputs with the secrets masked, unless they are asked for.
func (r *Run) ShownOutputs(showSecrets bool) (outputs *data.Map, warnings diag.Problems) {
	if showSecrets {
		return r.Outputs()
	}
	r.current.evaluator.Masked(func() eval.Result {
		outputs, warnings = r.Outputs()
		return eval.Result{}
	})
	return r.Masker.Section(graph.OutputsKey, outputs), warnings
}

// ShownInputs returns some of the topology's inputs with the secrets masked.
func (r *Run) ShownInputs(names []string) *data.Map {
	t, shown := r.current, &data.Map{}
	for _, name := range names {
		if written, ok := graph.Inputs(graph.Topology(t.root)).Lookup(name); ok {
			site := t.focus(nil, nil)
			shown.Set(name, Simplified(t.evaluator.Masked(func() eval.Result { return t.evaluator.Evaluate(written, site) }).Value))
		}
	}
	return r.Masker.Section(graph.InputsKey, shown)
}
