package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
)

// currentEvaluator keeps an evaluator, and what it has cached, until the Clout changes.
func (h *host) currentEvaluator() *eval.Evaluator {
	if h.evaluator == nil || h.evaluatedAt != h.root.Writes() {
		h.evaluator = eval.New(h.current(), eval.Options{Scripts: h, Secrets: h.secretNames})
		h.evaluatedAt = h.root.Writes()
	}
	return h.evaluator
}

// evaluatorAt returns the evaluator of the Clout that a site lies in.
func (h *host) evaluatorAt(site goja.Value) *eval.Evaluator {
	object, ok := site.(*goja.Object)
	if !ok || isAbsent(object.Get("document")) {
		return h.currentEvaluator()
	}
	name := h.text(object.Get("document"), "evaluate", "site's document")
	root, evaluator := h.documentClout(name)
	if root == nil {
		h.throw("evaluate: the document %q is not a Clout", name)
	}
	return evaluator
}

// documentClout returns a document as it was given, and its evaluator, or nil if it is no Clout.
func (h *host) documentClout(name string) (*data.Map, *eval.Evaluator) {
	document := h.documents.Get(name)
	if document == nil || document.shape == nil {
		return nil, nil
	}
	root, _ := document.datum.(*data.Map)
	if document.evaluator == nil {
		document.evaluator = eval.New(root, eval.Options{Scripts: NewScripts(h.ctx, root, h.options.Timeout), Secrets: h.secretNames})
	}
	return root, document.evaluator
}

func (h *host) site(value goja.Value, function string) (site eval.Site) {
	if isAbsent(value) {
		return site
	}
	object, ok := value.(*goja.Object)
	if !ok {
		h.throw("%s: the site must be an object", function)
	}
	if vertex := object.Get("vertex"); !isAbsent(vertex) {
		site.Vertex = h.text(vertex, function, "site's vertex")
	}
	if index := object.Get("index"); !isAbsent(index) {
		site.Index = int(index.ToInteger())
	}
	site.Edge = h.record(object.Get("edge"), function, "site's edge")
	site.Inputs = h.record(object.Get("inputs"), function, "site's inputs")
	return site
}

func (h *host) evaluate(call goja.FunctionCall) goja.Value {
	value, site := h.realm.Data(call.Argument(0)), h.site(call.Argument(1), "evaluate")
	evaluator := h.evaluatorAt(call.Argument(1))
	evaluate := func() eval.Result { return evaluator.Evaluate(value, site) }
	var result eval.Result
	if object, ok := call.Argument(1).(*goja.Object); ok && !isAbsent(object.Get("masked")) && object.Get("masked").ToBoolean() {
		result = evaluator.Masked(evaluate)
	} else {
		result = evaluate()
	}
	switch {
	case result.Problem != nil:
		return h.object("problem", h.problemObject(result.Problem))
	case result.Unknown != nil:
		return h.object("unknown", h.unknownObject(result.Unknown))
	default:
		return h.object("value", h.realm.Value(result.Value, nil))
	}
}

func (h *host) validate(call goja.FunctionCall) goja.Value {
	validators, site := h.list(call.Argument(0), "validate", "validators"), h.site(call.Argument(1), "validate")
	subject, subjectSite := h.realm.Data(call.Argument(2)), site
	if !isAbsent(call.Argument(3)) {
		subjectSite = h.site(call.Argument(3), "validate")
	}
	switch verdict := h.currentEvaluator().Validate(validators, site, subject, subjectSite); {
	case verdict.Problem != nil:
		return h.object("problem", h.problemObject(verdict.Problem))
	case verdict.Unknown != nil:
		return h.object("unknown", h.unknownObject(verdict.Unknown))
	default:
		return h.object("needs", verdict.Needs, "actual", verdict.Actual)
	}
}

func (h *host) unknownObject(unknown *eval.Unknown) *goja.Object {
	object := h.object("reason", unknown.Reason, "vertex", unknown.Vertex, "sealed", unknown.Sealed)
	_ = object.Set("name", unknown.Name)
	if unknown.Vertex != "" {
		_ = object.Set("index", unknown.Index)
	}
	return object
}

func (h *host) check(goja.FunctionCall) goja.Value {
	h.report(h.currentEvaluator().Check()...)
	return goja.Undefined()
}

func (h *host) coerce(goja.FunctionCall) goja.Value {
	coerced, problems := h.currentEvaluator().Coerce()
	if h.report(problems...); coerced != nil {
		h.root.Replace(coerced)
	}
	return goja.Undefined()
}

func (h *host) outputs(goja.FunctionCall) goja.Value {
	outputs, problems := h.currentEvaluator().Outputs()
	if h.report(problems...); outputs == nil {
		outputs = &data.Map{}
	}
	return h.realm.Value(outputs, nil)
}
