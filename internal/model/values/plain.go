package values

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Deferred stands in plain data for a call that cannot be evaluated yet.
type Deferred struct {
	Call *Value
}

// Plain returns the plain data of v. It is not ok if v holds a call or
// Invalid, or is no Value at all. The keys of maps become their Text.
func Plain(v *Value) (plain any, ok bool) {
	return unwrap(v, false)
}

// unwrap is Plain, which with keepCalls turns each call into a Deferred.
func unwrap(v *Value, keepCalls bool) (plain any, ok bool) {
	for form, content := range v.All() {
		switch form {
		case graph.PrimitiveKey:
			if !keepCalls && HoldsDeferred(content) {
				return nil, false
			}
			return content, true
		case graph.ListKey:
			items, _ := content.([]any)
			return unwrapList(items, keepCalls)
		case graph.MapKey:
			entries, _ := content.([]any)
			return unwrapMap(entries, keepCalls)
		case graph.CallKey:
			if keepCalls {
				return &Deferred{Call: data.NewMap(graph.CallKey, content)}, true
			}
		}
	}
	return nil, false
}

// HoldsDeferred reports whether plain data is, or has inside it, a Deferred.
func HoldsDeferred(plain any) bool {
	switch plain := plain.(type) {
	case *Deferred:
		return true
	case []any:
		return slices.ContainsFunc(plain, HoldsDeferred)
	case *data.Map:
		for _, value := range plain.All() {
			if HoldsDeferred(value) {
				return true
			}
		}
	}
	return false
}

func unwrapList(items []any, keepCalls bool) (plain any, ok bool) {
	list := make([]any, len(items))
	for i, item := range items {
		value, _ := item.(*Value)
		if list[i], ok = unwrap(value, keepCalls); !ok {
			return nil, false
		}
	}
	return list, true
}

func unwrapMap(entries []any, keepCalls bool) (plain any, ok bool) {
	m := data.NewOrdered[any](len(entries))
	for _, item := range entries {
		entry, _ := item.(*Value)
		key, ok := unwrap(data.MapAt(entry, graph.EntryKey), keepCalls)
		if HoldsDeferred(key) {
			// Plain data has no place for a call as a key, so the whole map waits.
			return &Deferred{Call: data.NewMap(graph.MapKey, entries)}, true
		}
		value, valueOK := unwrap(entry, keepCalls)
		if !ok || !valueOK {
			return nil, false
		}
		m.Set(Text(key), value)
	}
	return m, true
}

// FromPlain returns the Value of plain data. A Deferred becomes its call.
func FromPlain(plain any) *Value {
	switch plain := plain.(type) {
	case *Deferred:
		return plain.Call
	case []any:
		items := make([]*Value, len(plain))
		for i, item := range plain {
			items[i] = FromPlain(item)
		}
		return NewList(items)
	case *data.Map:
		if kindOfMap(plain) != Map {
			break
		}
		entries := make([]*Value, 0, plain.Len())
		for key, value := range plain.All() {
			entries = append(entries, NewEntry(NewPrimitive(key), FromPlain(value)))
		}
		return NewMap(entries)
	}
	return NewPrimitive(plain)
}
