package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

// same compares two parts of Clouts in one crossing, and makes no views.
func (h *host) same(call goja.FunctionCall) goja.Value {
	c := comparison{host: h}
	for i := range c.sides {
		site := call.Argument(2 + i)
		c.sides[i].evaluator, c.sides[i].site = h.evaluatorAt(site), h.site(site, "same")
	}
	return h.vm.ToValue(c.alike(h.realm.Data(call.Argument(0)), h.realm.Data(call.Argument(1)), ""))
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
