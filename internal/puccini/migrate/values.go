package migrate

import (
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

const metaKey = "$meta"

// formOf returns the key that makes m a VALUE, or "" for plain data.
func formOf(m *data.Map) string {
	for _, key := range [...]string{graph.PrimitiveKey, graph.ListKey, graph.MapKey, graph.CallKey} {
		if m.Has(key) {
			return key
		}
	}
	return ""
}

// isUnset recognizes the null that Puccini writes for an attribute with no value.
func isUnset(datum any) bool {
	primitive, ok := asMap(datum).Lookup(graph.PrimitiveKey)
	return datum == nil || ok && primitive == nil
}

// value migrates a VALUE, or the plain data of a coerced one. meta is what the
// value around it says of it.
func (m *migration) value(datum any, meta *data.Map) any {
	if formOf(asMap(datum)) == "" {
		if m.coerced {
			return plainData(datum)
		}
		return values.FromPlain(plainData(datum))
	}
	value := m.expression(asMap(datum), meta)
	if m.coerced {
		if plain, ok := values.Plain(value); ok {
			return plain
		}
	}
	return value
}

func (m *migration) expression(old, meta *data.Map) *values.Value {
	meta = metaOf(old, meta)
	var parts []*values.Value
	switch formOf(old) {
	case graph.CallKey:
		return m.call(data.MapAt(old, graph.CallKey))
	case graph.ListKey:
		for _, item := range data.ListAt(old, graph.ListKey) {
			parts = append(parts, m.expression(asMap(item), data.MapAt(meta, "element")))
		}
		return values.NewList(parts)
	case graph.MapKey:
		for _, item := range data.ListAt(old, graph.MapKey) {
			entry := asMap(item)
			key := m.expression(data.MapAt(entry, graph.EntryKey), data.MapAt(meta, graph.KeySchemaKey))
			parts = append(parts, values.NewEntry(key, m.expression(entry, entryMeta(meta, entry))))
		}
		return values.NewMap(parts)
	}
	primitive := plainData(old.Get(graph.PrimitiveKey))
	// Puccini writes 1.0 as 1.
	if whole, ok := primitive.(int64); ok && graph.TypeName(meta) == "float" {
		primitive = float64(whole)
	}
	return values.NewPrimitive(primitive)
}

func metaOf(value, inherited *data.Map) *data.Map {
	if own := data.MapAt(value, metaKey); own != nil {
		return own
	}
	return inherited
}

func fieldName(entry *data.Map) string {
	return data.StringAt(data.MapAt(entry, graph.EntryKey), graph.PrimitiveKey)
}

func entryMeta(meta, entry *data.Map) *data.Map {
	if meta.Has("fields") {
		return data.MapAt(meta, "fields", fieldName(entry))
	}
	return data.MapAt(meta, graph.ValueKey)
}

// splitFunction returns our prefix, and the bare name, for a script that is a function or a constraint.
func splitFunction(script string) (prefix, name string, ok bool) {
	if name, ok = strings.CutPrefix(script, "tosca.constraint."); ok {
		return values.ValidationPrefix, name, true
	}
	for _, prefix := range []string{values.FunctionPrefix, values.ValidationPrefix} {
		if name, ok = strings.CutPrefix(script, prefix); ok {
			if bare := strings.TrimPrefix(name, "$"); eval.IsFunction(bare) {
				name = bare
			}
			return prefix, name, true
		}
	}
	return "", script, false
}

func (m *migration) call(old *data.Map) *values.Value {
	prefix, name, _ := splitFunction(graph.Name(old))
	if name == "node_index" {
		return values.NewPrimitive(m.nodeIndex)
	}
	var arguments []*values.Value
	for _, argument := range data.ListAt(old, graph.ArgumentsKey) {
		arguments = append(arguments, m.expression(asMap(argument), nil))
	}
	return values.NewCall(prefix+name, arguments, graph.RangeOf(old))
}

func (m *migration) validators(old []any) []any {
	migrated := make([]any, len(old))
	for i, validator := range old {
		migrated[i] = m.expression(asMap(validator), nil)
	}
	return migrated
}

// plainData gives quantities, timestamps and versions our keys.
func plainData(datum any) any {
	switch datum := datum.(type) {
	case []any:
		items := make([]any, len(datum))
		for i, item := range datum {
			items[i] = plainData(item)
		}
		return items
	case *data.Map:
		if name := objectType(datum); name != "" {
			schema := &values.Schema{Type: values.Builtin(name)}
			if object, err := values.Conform(data.StringAt(datum, values.OriginalKey), schema, nil); err == nil {
				return object
			}
		}
		entries := data.NewOrdered[any](datum.Len())
		for key, item := range datum.All() {
			entries.Set(key, plainData(item))
		}
		return entries
	}
	return datum
}

// objectType returns the built-in type of an object that was read from a string, or "".
func objectType(object *data.Map) string {
	switch {
	case !object.Has(values.OriginalKey):
		return ""
	case object.Has("major"):
		return "version"
	case object.Has("year"):
		return "timestamp"
	}
	switch _, unit, _ := strings.Cut(data.StringAt(object, values.StringKey), " "); unit {
	case "B":
		return "scalar-unit.size"
	case "s":
		return "scalar-unit.time"
	case "Hz":
		return "scalar-unit.frequency"
	case "bps":
		return "scalar-unit.bitrate"
	}
	return ""
}
