package host

import (
	"context"
	"fmt"
	"time"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

// NewScripts returns the users' functions, constraints, converters and
// comparers of root, for an evaluator outside any script. The timeout, where
// zero picks a default, is for each call. It is not safe for concurrent use,
// and costs nothing until the first call.
func NewScripts(ctx context.Context, root *data.Map, timeout time.Duration) eval.Scripts {
	h := newHost(ctx, root, Options{Timeout: timeout})
	if containing {
		return &containedScripts{host: h}
	}
	return h
}

// Has reports whether the Clout has a script of that name.
func (h *host) Has(script string) bool {
	return graph.HasScript(h.current(), script)
}

// Call calls a function that one of the Clout's scripts exports.
func (h *host) Call(script, function string, site eval.Site, arguments []any) (any, error) {
	var result any
	problem := h.limited(script, func() {
		// An evaluator is reading the Clout.
		defer func(before string) { h.root.Locked = before }(h.root.Locked)
		h.root.Locked = "a script cannot change the Clout while it computes a value"

		call := h.export(script, function)
		given := make([]goja.Value, len(arguments))
		for i, argument := range arguments {
			given[i] = h.realm.Value(argument, graph.Ordinary)
		}
		value, err := call(h.receiver(script, site), given...)
		if err != nil {
			panic(err)
		}
		result = h.realm.Data(value)
		h.checkSize(result)
	})
	if problem != nil {
		return nil, *problem
	}
	return result, nil
}

func (h *host) export(script, function string) goja.Callable {
	source, ok := graph.Script(h.current(), script)
	if !ok {
		h.throwProblem(h.unknownScript(script))
	}
	if h.functions == nil {
		h.functions = h.newSession(nil)
	}
	exports := h.functions.load(module{name: script, source: source})
	if object, ok := exports.(*goja.Object); ok {
		if call, ok := goja.AssertFunction(object.Get(function)); ok {
			return call
		}
	}
	h.throwProblem(diag.Problem{
		Code:    diag.CodeScriptError,
		Message: fmt.Sprintf("script %q does not export the function %s", script, function),
		Hint:    fmt.Sprintf("write exports.%s = function (…) { … }", function),
	})
	return nil
}

// receiver returns the `this` of a user's function. It also serves as a Site.
func (h *host) receiver(script string, site eval.Site) goja.Value {
	this := h.object("vertex", site.Vertex, "index", site.Index)
	if site.Inputs != nil {
		_ = this.Set("inputs", h.realm.Value(site.Inputs, nil))
	}
	if site.Edge != nil {
		_ = this.Set("edge", h.realm.Value(site.Edge, graph.EdgeShape()))
	}
	if !h.functions.usesAPI[script] {
		_ = this.SetPrototype(h.puccini().Receiver())
		return this
	}
	if site.Edge == nil {
		_ = this.Set("site", h.vertexView(site.Vertex))
		return this
	}
	_ = this.Set("site", this.Get(graph.EdgeKey))
	_ = this.Set("source", h.vertexView(site.Vertex))
	_ = this.Set("target", h.vertexView(graph.TargetID(site.Edge)))
	return this
}

func (h *host) vertexView(id string) goja.Value {
	if vertexes, ok := h.root.Object().Get(graph.VertexesKey).(*goja.Object); ok {
		if vertex := vertexes.Get(id); vertex != nil {
			return vertex
		}
	}
	return goja.Undefined()
}
