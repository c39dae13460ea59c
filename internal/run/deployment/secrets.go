package deployment

import "github.com/partitura/partitura/internal/data"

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
