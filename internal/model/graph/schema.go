package graph

import (
	"maps"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
)

// Schema returns the JSON Schema of a Clout's file. It has all that Check
// tests but for references, and knows nothing of a user's own keys.
func Schema() *data.Map {
	definitions := &data.Map{}
	compiled, coerced := schemaWriter{definitions, false}, schemaWriter{definitions, true}
	clout := data.NewMap("if", having(true, MetadataKey, PartituraKey, CoercedKey), "then", coerced.inside(CloutShape()), "else", compiled.inside(CloutShape()))
	definitions.Set(cloutName, clout)
	return data.NewMap(
		"$schema", "https://json-schema.org/draft/2020-12/schema",
		"title", "A Clout of Partitura",
		"allOf", []any{reference(cloutName), having(int64(Format), MetadataKey, PartituraKey, FormatKey)},
		"required", []any{OrderKey, LibraryKey},
		"$defs", definitions,
	)
}

// having returns the schema of a map with a value at the end of a path.
func having(value any, path ...string) *data.Map {
	if len(path) == 0 {
		return data.NewMap("const", value)
	}
	return data.NewMap("required", []any{path[0]}, "properties", data.NewMap(path[0], having(value, path[1:]...)))
}

func reference(name string) *data.Map {
	return data.NewMap("$ref", "#/$defs/"+name)
}

type schemaWriter struct {
	definitions *data.Map
	coerced     bool
}

func (w schemaWriter) schema(s *Shape) any {
	switch {
	case s == nil || s == anything || s.coercible && w.coerced:
		return true
	case s.name == "":
		return w.inside(s)
	case s.name == cloutName:
		return reference(cloutName)
	}
	name := s.name
	if w.coerced {
		name = "coerced-" + name
	}
	if !w.definitions.Has(name) {
		// The shape may contain itself.
		w.definitions.Set(name, nil)
		w.definitions.Set(name, w.inside(s))
	}
	return reference(name)
}

func (w schemaWriter) inside(s *Shape) *data.Map {
	m := &data.Map{}
	data.Put(m, "type", [...]string{"object", "array", "string", "boolean", "integer", "integer", "number", ""}[s.kind])
	switch {
	case s.kind == countKind:
		m.Set("minimum", int64(0))
	case s.kind == listKind:
		m.Set("items", w.schema(s.each))
	case s.fields != nil:
		w.putRecord(m, s)
	case s.kind == mapKind:
		m.Set("additionalProperties", w.schema(s.each))
	}
	for _, other := range s.either {
		m.Set("anyOf", append(data.ListAt(m, "anyOf"), w.schema(other)))
	}
	return m
}

func (w schemaWriter) putRecord(m *data.Map, s *Shape) {
	properties := &data.Map{}
	var required, forms, kinds []any
	for _, key := range slices.Sorted(maps.Keys(s.fields)) {
		if properties.Set(key, w.schema(s.fields[key])); s.fields[key].needed {
			required = append(required, key)
		}
	}
	for _, key := range s.oneOf {
		forms = append(forms, data.NewMap("required", []any{key}))
	}
	for _, kind := range slices.Sorted(maps.Keys(s.byKind)) {
		then := data.NewMap("properties", data.NewMap(PropertiesKey, w.schema(s.byKind[kind])))
		kinds = append(kinds, data.NewMap("if", having(kind, MetadataKey, PucciniKey, KindKey), "then", then))
	}
	data.Put(m, "properties", properties)
	data.Put(m, "required", required)
	data.Put(m, "oneOf", forms)
	data.Put(m, "allOf", kinds)
	if !s.open {
		m.Set("additionalProperties", false)
	}
}
