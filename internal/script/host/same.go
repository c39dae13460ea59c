package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

// same compares the properties of two vertexes, or of an edge of each, in one crossing, and makes no views.
func (h *host) same(call goja.FunctionCall) goja.Value {
	c := comparison{host: h}
	var properties [2]*data.Map
	for i := range c.sides {
		given, side := call.Argument(2+i), &c.sides[i]
		side.evaluator, side.site = h.evaluatorAt(given), h.site(given, "same")
		owner := data.MapAt(h.record(call.Argument(i), "same", "vertexes"), side.site.Vertex)
		if owner == nil {
			h.throw("same: there is no vertex %q", side.site.Vertex)
		}
		if position := given.ToObject(h.vm).Get("position"); !isAbsent(position) {
			owner = h.edgeAt(owner, position.ToInteger())
			side.site.Edge = owner
		}
		properties[i] = graph.Properties(owner)
	}
	return h.vm.ToValue(c.alike(properties[0], properties[1], ""))
}

func (h *host) edgeAt(vertex *data.Map, position int64) *data.Map {
	edges := graph.EdgesOut(vertex)
	if position < 0 || position >= int64(len(edges)) {
		h.throw("same: the vertex has no edge at position %d", position)
	}
	edge, _ := edges[position].(*data.Map)
	return edge
}

type comparison struct {
	*host
	sides [2]struct {
		evaluator *eval.Evaluator
		site      eval.Site
	}
	// calls counts those met so far, and values all that was compared.
	calls, values int
	// isInCall is set among a call's arguments, which only its result needs.
	isInCall bool
}

// alike compares two data that stand under the key `under`.
func (c *comparison) alike(a, b any, under string) bool {
	if c.values++; c.values > maxValues {
		c.throw("data holds more than %d values", maxValues)
	}
	switch a := a.(type) {
	case *data.Map:
		b, ok := b.(*data.Map)
		return ok && c.alikeMaps(a, b, under)
	case []any:
		b, ok := b.([]any)
		for i := 0; ok && len(a) == len(b) && i < len(a); i++ {
			ok = c.alike(a[i], b[i], "")
		}
		return ok && len(a) == len(b)
	}
	return a == b
}

func (c *comparison) alikeMaps(a, b *data.Map, under string) bool {
	if twin, _ := c.twins.Lookup(a); twin == b {
		return true
	}
	calls, wasInCall, isCall := c.calls, c.isInCall, a.Has(graph.CallKey)
	isAlike := a.Len() == b.Len()
	for i := 0; isAlike && i < a.Len(); i++ {
		key, own := a.At(i)
		other, ok := b.Lookup(key)
		c.isInCall = wasInCall || key == graph.CallKey
		isAlike = ok && (isPlace(a, under, key) && isPlace(b, under, key) || c.alike(own, other, key))
	}
	if c.isInCall = wasInCall; isCall {
		c.calls++
		return isAlike && (wasInCall || c.agree(a, b))
	}
	if isAlike && c.calls == calls && under != graph.CallKey {
		c.twins.Store(a, b)
	}
	return isAlike
}

// agree reports whether two calls have results, and equal ones.
func (c *comparison) agree(a, b *data.Map) bool {
	first, second := c.sides[0].evaluator.Evaluate(a, c.sides[0].site), c.sides[1].evaluator.Evaluate(b, c.sides[1].site)
	isKnown := first.Unknown == nil && first.Problem == nil && second.Unknown == nil && second.Problem == nil
	return isKnown && data.Equal(first.Value, second.Value)
}
