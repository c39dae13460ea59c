package view

import (
	"math"
	"math/big"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

const (
	// MaxDepth is how deeply a script's data may nest.
	MaxDepth = codec.MaxDepth
	// MaxListLength is needed as a script makes a sparse array of any length for nothing.
	MaxListLength = 1 << 24
)

// Data returns a script's value as data that will never change. Undefined is
// nil. Like all conversions, it throws a TypeError for what is not data.
func (r *Realm) Data(value goja.Value) any {
	return r.convert(value, nil, 0)
}

func (r *Realm) convert(value goja.Value, shape *graph.Shape, depth int) any {
	object, ok := value.(*goja.Object)
	if !ok {
		return r.convertScalar(value)
	}
	if v := r.viewOf(object); v != nil {
		return v.share()
	}
	if depth >= MaxDepth {
		panic(r.vm.NewTypeError("data contains itself, or is nested more than %d deep", MaxDepth))
	}
	switch class := object.ClassName(); {
	case class == "Array":
		return r.convertArray(object, shape, depth+1)
	case object.Prototype() == r.objectPrototype:
	case r.isInstance(object, "Map"):
		return r.convertMap(object, shape, depth+1)
	case class != "Object":
		panic(r.vm.NewTypeError("a value of the class %s is not data", class))
	case r.isInstance(object, "Set"):
		panic(r.vm.NewTypeError("a value of the class Set is not data"))
	}
	return r.convertObject(object, shape, depth+1)
}

func (r *Realm) isInstance(object *goja.Object, class string) bool {
	constructor, ok := r.vm.Get(class).(*goja.Object)
	return ok && r.vm.InstanceOf(object, constructor)
}

func (r *Realm) convertScalar(value goja.Value) any {
	if value == nil {
		return nil
	}
	if _, ok := value.(*goja.Symbol); ok {
		panic(r.vm.NewTypeError("a symbol is not data"))
	}
	switch datum := value.Export().(type) {
	case float64:
		if whole, ok := wholeNumber(datum); ok {
			return whole
		}
		return datum
	case *big.Int:
		switch {
		case datum.IsInt64():
			return datum.Int64()
		case datum.IsUint64():
			return datum.Uint64()
		}
		panic(r.vm.NewTypeError("an integer does not fit in 64 bits"))
	default:
		return datum
	}
}

func (r *Realm) checkLength(length int64) {
	if length > MaxListLength {
		panic(r.vm.NewTypeError("a list has more than %d items", MaxListLength))
	}
}

func (r *Realm) convertArray(array *goja.Object, shape *graph.Shape, depth int) []any {
	length := array.Get("length").ToInteger()
	r.checkLength(length)
	items := make([]any, length)
	for i := range items {
		items[i] = r.convert(array.GetIdx(int64(i)), shape.Item(), depth)
	}
	return items
}

func (r *Realm) convertObject(object *goja.Object, shape *graph.Shape, depth int) *data.Map {
	keys := object.Keys()
	entries := data.NewOrdered[any](len(keys))
	for _, key := range keys {
		r.convertEntry(entries, key, object.Get(key), shape, depth)
	}
	return entries
}

// convertMap takes a JavaScript Map, which unlike an object keeps "10" in its place.
func (r *Realm) convertMap(object *goja.Object, shape *graph.Shape, depth int) *data.Map {
	entries := &data.Map{}
	r.vm.ForOf(object, func(value goja.Value) bool {
		pair := value.ToObject(r.vm)
		r.convertEntry(entries, pair.GetIdx(0).String(), pair.GetIdx(1), shape, depth)
		return true
	})
	return entries
}

func (r *Realm) convertEntry(entries *data.Map, key string, value goja.Value, shape *graph.Shape, depth int) {
	if value == nil || goja.IsUndefined(value) {
		return
	}
	field := shape.Field(key, entries)
	if datum := r.convert(value, field, depth); !shape.Omits(key, field, datum) {
		entries.Set(key, datum)
	}
}

// wholeNumber returns the integer that a script would take datum for.
func wholeNumber(datum any) (int64, bool) {
	switch number := datum.(type) {
	case int64:
		return number, true
	case float64:
		return int64(number), number == math.Trunc(number) && math.Abs(number) <= maxSafeInteger
	}
	return 0, false
}

// keepFloat lets 1.0 stay a float when a script writes back what it read.
func keepFloat(old, datum any) any {
	if whole, ok := wholeNumber(old); ok && datum == any(whole) {
		return old
	}
	return datum
}
