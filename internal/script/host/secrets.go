package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
)

// maskers are what a host has learnt of secrets.
type maskers struct {
	// ofValues is as fresh as the evaluator that it was made with.
	ofValues   *secret.Masker
	valuesFrom *eval.Evaluator
	// ofNames is kept over the many writes of a script, as long as the Clout has the same definitions.
	ofNames   *secret.Masker
	namesFrom *data.Map
}

// secretValues knows the texts of the secrets of the Clout, and of the Clouts among the documents.
func (h *host) secretValues() *secret.Masker {
	if evaluator := h.currentEvaluator(); h.maskers.valuesFrom != evaluator {
		h.maskers.ofValues, h.maskers.valuesFrom = &secret.Masker{}, evaluator
		h.maskers.ofValues.AddClout(h.current(), evaluator)
		for name := range h.documents.All() {
			if root, evaluator := h.documentClout(name); root != nil {
				h.maskers.ofValues.AddClout(root, evaluator)
			}
		}
	}
	return h.maskers.ofValues
}

// secretNames knows as little as a masking evaluation needs.
func (h *host) secretNames() *secret.Masker {
	roots := []*data.Map{h.current()}
	for name := range h.documents.All() {
		if root, _ := h.documentClout(name); root != nil {
			roots = append(roots, root)
		}
	}
	for _, root := range roots {
		if graph.IsCoerced(root) {
			return h.secretValues()
		}
	}
	if definitions := graph.Definitions(roots[0]); h.maskers.ofNames == nil || h.maskers.namesFrom != definitions {
		h.maskers.ofNames, h.maskers.namesFrom = secret.For(roots...), definitions
	}
	return h.maskers.ofNames
}

func (h *host) mask(call goja.FunctionCall) goja.Value {
	datum, options := h.realm.Data(call.Argument(0)), h.record(call.Argument(1), "mask", "options")
	h.checkSize(datum)
	switch section := data.StringAt(options, "section"); {
	case options.Get("search") != false:
		datum = h.secretValues().Data(datum)
	case section == "":
		datum = h.secretNames().Written(datum)
	default:
		datum = h.secretNames().Section(section, h.record(call.Argument(0), "mask", "data of a section"))
	}
	return h.realm.Value(datum, nil)
}

func (h *host) keyedDigest(call goja.FunctionCall) goja.Value {
	digest, problems := secret.Digest(h.text(call.Argument(0), "keyedDigest", "text"))
	for _, problem := range problems {
		h.report(problem)
	}
	return h.vm.ToValue(digest)
}
