package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/model/secret"
)

func (h *host) mask(call goja.FunctionCall) goja.Value {
	datum := h.realm.Data(call.Argument(0))
	h.checkSize(datum)
	if evaluator := h.currentEvaluator(); h.maskedWith != evaluator {
		h.masker, h.maskedWith = &secret.Masker{}, evaluator
		h.masker.AddClout(h.current(), evaluator)
		for name := range h.documents.All() {
			if root, evaluator := h.documentClout(name); root != nil {
				h.masker.AddClout(root, evaluator)
			}
		}
	}
	return h.realm.Value(h.masker.Data(datum), nil)
}
