package eval

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// lift returns a datum as a VALUE. It may be one already, or be the plain data
// of a coerced Clout, with calls left inside.
func lift(datum any) *values.Value {
	if v := liftCalls(datum); v != nil {
		return v
	}
	return values.NewPrimitive(datum)
}

// liftCalls returns nil for data that is plain throughout.
func liftCalls(datum any) *values.Value {
	var parts []*values.Value
	lifted := false
	liftPart := func(part any) *values.Value {
		if v := liftCalls(part); v != nil {
			lifted = true
			return v
		}
		return values.NewPrimitive(part)
	}
	switch datum := datum.(type) {
	case []any:
		for _, item := range datum {
			parts = append(parts, liftPart(item))
		}
		if lifted {
			return values.NewList(parts)
		}
	case *data.Map:
		if values.IsValue(datum) {
			return datum
		}
		for key, item := range datum.All() {
			parts = append(parts, values.NewEntry(values.NewPrimitive(key), liftPart(item)))
		}
		if lifted {
			return values.NewMap(parts)
		}
	}
	return nil
}

type memberKey struct {
	holder *data.Map
	name   string
}

// valueIn returns a member as a VALUE, the same one each time, or nil if it is absent.
func (e *Evaluator) valueIn(holder *data.Map, name string) *values.Value {
	datum, ok := holder.Lookup(name)
	if !ok {
		return nil
	}
	if v := asValue(datum); values.IsValue(v) {
		return e.opened(v)
	}
	if v := e.lifted[memberKey{holder, name}]; v != nil {
		return v
	}
	return remember(&e.lifted, memberKey{holder, name}, lift(datum))
}
