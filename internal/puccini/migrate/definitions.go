package migrate

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// Puccini has no table of definitions. Each value carries a $meta, from which
// this file pieces the table together.

// define records what a value tells of its definition, under a section of holder.
func (m *migration) define(holder *data.Map, section, name string, datum any) {
	value := asMap(datum)
	if formOf(value) == "" || !value.Has(metaKey) {
		// An attribute that is not declared could not be read once it is left out.
		if section == "attributes" {
			within(holder, section, name)
		}
		return
	}
	m.learn(within(holder, section), name, data.MapAt(value, metaKey), value)
}

// learn adds one sighting of a value, which may be nil, to the definition under key.
func (m *migration) learn(holder *data.Map, key string, meta, value *data.Map) {
	if meta = metaOf(value, meta); meta == nil {
		return
	}
	isNew := !holder.Has(key)
	definition := within(holder, key)

	// The template may have refined the definition, so only what all sightings share holds.
	validators := m.validators(data.ListAt(meta, graph.ValidatorsKey))
	if !isNew {
		validators = slices.DeleteFunc(slices.Clone(data.ListAt(definition, graph.ValidatorsKey)), func(known any) bool {
			return !slices.ContainsFunc(validators, func(other any) bool { return sameValue(known, other) })
		})
		definition.Delete(graph.ValidatorsKey)
	}
	if name := graph.TypeName(meta); m.learnType(name, meta, value) && !definition.Has(graph.TypeKey) {
		definition.Set(graph.TypeKey, name)
	}
	data.Put(definition, graph.ValidatorsKey, validators)
	if isNew {
		data.Put(definition, graph.DescriptionKey, data.StringAt(meta, graph.DescriptionKey))
		metadata := keepRest(data.MapAt(meta, graph.MetadataKey).Clone(), data.MapAt(meta, "localMetadata"))
		data.Put(metadata, values.ConverterMetadata, graph.Name(data.MapAt(meta, "converter", graph.CallKey)))
		data.Put(definition, graph.MetadataKey, metadata)
	}
	m.learnContents(definition, meta, value)
}

func (m *migration) learnContents(definition, meta, value *data.Map) {
	if meta.Has("fields") {
		return
	}
	items, entries := data.ListAt(value, graph.ListKey), data.ListAt(value, graph.MapKey)
	if len(items)+len(entries) == 0 {
		m.learn(definition, "entry", data.MapAt(meta, "element"), nil)
		m.learn(definition, "key", data.MapAt(meta, graph.KeySchemaKey), nil)
		m.learn(definition, "entry", data.MapAt(meta, graph.ValueKey), nil)
	}
	for _, item := range items {
		m.learn(definition, "entry", data.MapAt(meta, "element"), asMap(item))
	}
	for _, entry := range entries {
		m.learn(definition, "key", data.MapAt(meta, graph.KeySchemaKey), data.MapAt(asMap(entry), graph.EntryKey))
		m.learn(definition, "entry", data.MapAt(meta, graph.ValueKey), asMap(entry))
	}
}

// learnType reports whether the named data type is known now. What a user's
// type derives from shows only in a literal of it.
func (m *migration) learnType(name string, meta, value *data.Map) bool {
	if name == "" || values.Builtin(name) != nil {
		return name != ""
	}
	known := data.MapAt(m.definitions, graph.DataKey, name)
	isRecord, base := meta.Has("fields") && value.Has(graph.MapKey), baseOf(meta, value)
	if !isRecord && base == "" {
		return known != nil
	}
	definition := within(m.definitions, "data", name)
	if known == nil {
		data.Put(definition, graph.DescriptionKey, data.StringAt(meta, "typeDescription"))
		data.Put(definition, graph.MetadataKey, data.MapAt(meta, "typeMetadata"))
	}
	if isRecord {
		m.learnFields(within(definition, "properties"), known == nil, meta, value)
	} else if known == nil || base == "float" {
		definition.Set(graph.ParentKey, base)
	}
	return true
}

// learnFields requires the fields that every value has. Such a field may have
// had a default, and a new input must not lose it unnoticed.
func (m *migration) learnFields(fields *data.Map, isFirst bool, meta, value *data.Map) {
	present := map[string]bool{}
	for _, item := range data.ListAt(value, graph.MapKey) {
		entry := asMap(item)
		name := fieldName(entry)
		present[name] = true
		m.learn(fields, name, entryMeta(meta, entry), entry)
		data.Put(within(fields, name), graph.RequiredKey, isFirst)
	}
	for name, field := range fields.All() {
		if !present[name] {
			asMap(field).Delete(graph.RequiredKey)
		}
	}
}

func baseOf(meta, value *data.Map) string {
	switch {
	case meta.Has("element"):
		return "list"
	case meta.Has(graph.ValueKey):
		return "map"
	}
	switch primitive := value.Get(graph.PrimitiveKey).(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "float"
	case *data.Map:
		if values.KindOf(primitive) == values.Range {
			return "range"
		}
		return objectType(primitive)
	}
	return ""
}

// sameValue compares two VALUEs, wherever their calls were written.
func sameValue(a, b any) bool {
	name, arguments, isCall := values.CallOf(asMap(a))
	if !isCall {
		return data.Equal(a, b)
	}
	otherName, otherArguments, _ := values.CallOf(asMap(b))
	return name == otherName && slices.EqualFunc(arguments, otherArguments, sameValue)
}

// typed starts a migrated entity with its name and types, and enters those in
// the table. It also returns the definition of the entity's own type.
func (m *migration) typed(old *data.Map, family string) (migrated, definition *data.Map) {
	migrated = &data.Map{}
	data.Put(migrated, graph.NameKey, old.Get(graph.NameKey))
	types := data.MapAt(old, graph.TypesKey)
	parentOf := func(name string) string { return data.StringAt(data.MapAt(types, name), graph.ParentKey) }
	names, isParent := types.Keys(), map[string]bool{}
	for _, name := range names {
		isParent[parentOf(name)] = true
	}
	own := slices.IndexFunc(names, func(name string) bool { return !isParent[name] })
	if own < 0 {
		return migrated, &data.Map{}
	}
	ancestry := &data.Map{}
	for name := names[own]; types.Has(name) && !ancestry.Has(name); name = parentOf(name) {
		data.Put(within(ancestry, name), graph.ParentKey, parentOf(name))
		keepRest(within(m.definitions, family, name), data.MapAt(types, name), "properties", "attributes", "capabilities", "interfaces")
	}
	migrated.Set(graph.TypeKey, names[own])
	migrated.Set(graph.TypesKey, ancestry)
	return migrated, within(m.definitions, family, names[own])
}
