package values

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Value is a value as a Clout holds it before coercion: a map with one of the
// keys $primitive, $list, $map and $functionCall.
type Value = data.Map

// The prefixes of a call's name. A validation call takes the value under test
// as an unwritten first argument.
const (
	FunctionPrefix   = "tosca.function."
	ValidationPrefix = "tosca.validation."
)

// Invalid stands for a value whose fault has been reported, so that nothing
// which depends on it is reported again. It never reaches a written Clout.
var Invalid = data.NewMap(invalidKey, true)

const invalidKey = "$invalid"

// IsValue reports whether a map is a Value, and not plain data.
func IsValue(m *data.Map) bool {
	return m.Has(graph.PrimitiveKey) || m.Has(graph.CallKey) || m.Has(graph.ListKey) || m.Has(graph.MapKey) || m.Has(graph.SealedKey) || m == Invalid
}

// NewPrimitive returns the Value of a scalar, or of a quantity, timestamp,
// version or range in its object form.
func NewPrimitive(plain any) *Value {
	return data.NewMap(graph.PrimitiveKey, plain)
}

// NewList returns the Value of a list.
func NewList(items []*Value) *Value {
	return data.NewMap(graph.ListKey, data.List(items))
}

// NewEntry returns one entry for NewMap.
func NewEntry(key, value *Value) *Value {
	form, content := value.At(0)
	return data.NewMap(graph.EntryKey, key, form, content)
}

// NewMap returns the Value of a map or a record.
func NewMap(entries []*Value) *Value {
	return data.NewMap(graph.MapKey, data.List(entries))
}

// NewCall returns the Value of a call written at the given place.
func NewCall(name string, arguments []*Value, at diag.Range) *Value {
	call := data.NewOrdered[any](5)
	call.Set(graph.NameKey, name)
	call.Set(graph.ArgumentsKey, data.List(arguments))
	putLocation(call, at)
	return data.NewMap(graph.CallKey, call)
}

// CallOf returns the name and arguments of v, if it is a call.
func CallOf(v *Value) (name string, arguments []any, ok bool) {
	call := data.MapAt(v, graph.CallKey)
	return graph.Name(call), data.ListAt(call, graph.ArgumentsKey), call != nil
}

// NewLocation returns a place as a Clout holds it, or nil for no place.
func NewLocation(at diag.Range) *data.Map {
	if at.File == "" {
		return nil
	}
	location := data.NewOrdered[any](3)
	putLocation(location, at)
	return location
}

func putLocation(m *data.Map, at diag.Range) {
	if at.File != "" {
		m.Set(graph.URLKey, at.File)
		m.Set(graph.RowKey, int64(at.Line))
		m.Set(graph.ColumnKey, int64(at.Column))
	}
}
