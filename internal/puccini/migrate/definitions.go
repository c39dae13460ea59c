package migrate

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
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
	validators := m.validators(data.ListAt(meta, "validators"))
	if !isNew {
		validators = slices.DeleteFunc(slices.Clone(data.ListAt(definition, "validators")), func(known any) bool {
			return !slices.ContainsFunc(validators, func(other any) bool { return sameValue(known, other) })
		})
		definition.Delete("validators")
	}
	if name := data.StringAt(meta, "type"); m.learnType(name, meta, value) && !definition.Has("type") {
		definition.Set("type", name)
	}
	data.Put(definition, "validators", validators)
	if isNew {
		data.Put(definition, "description", data.StringAt(meta, "description"))
		metadata := keepRest(data.MapAt(meta, "metadata").Clone(), data.MapAt(meta, "localMetadata"))
		data.Put(metadata, values.ConverterMetadata, data.StringAt(data.MapAt(meta, "converter", values.CallKey), "name"))
		data.Put(definition, "metadata", metadata)
	}
	m.learnContents(definition, meta, value)
}

func (m *migration) learnContents(definition, meta, value *data.Map) {
	if meta.Has("fields") {
		return
	}
	items, entries := data.ListAt(value, values.ListKey), data.ListAt(value, values.MapKey)
	if len(items)+len(entries) == 0 {
		m.learn(definition, "entry", data.MapAt(meta, "element"), nil)
		m.learn(definition, "key", data.MapAt(meta, "key"), nil)
		m.learn(definition, "entry", data.MapAt(meta, "value"), nil)
	}
	for _, item := range items {
		m.learn(definition, "entry", data.MapAt(meta, "element"), asMap(item))
	}
	for _, entry := range entries {
		m.learn(definition, "key", data.MapAt(meta, "key"), data.MapAt(asMap(entry), values.EntryKey))
		m.learn(definition, "entry", data.MapAt(meta, "value"), asMap(entry))
	}
}

// learnType reports whether the named data type is known now. What a user's
// type derives from shows only in a literal of it.
func (m *migration) learnType(name string, meta, value *data.Map) bool {
	if name == "" || values.Builtin(name) != nil {
		return name != ""
	}
	known := data.MapAt(m.definitions, "data", name)
	isRecord, base := meta.Has("fields") && value.Has(values.MapKey), baseOf(meta, value)
	if !isRecord && base == "" {
		return known != nil
	}
	definition := within(m.definitions, "data", name)
	if known == nil {
		data.Put(definition, "description", data.StringAt(meta, "typeDescription"))
		data.Put(definition, "metadata", data.MapAt(meta, "typeMetadata"))
	}
	if isRecord {
		m.learnFields(within(definition, "properties"), known == nil, meta, value)
	} else if known == nil || base == "float" {
		definition.Set("parent", base)
	}
	return true
}

// learnFields requires the fields that every value has. Such a field may have
// had a default, and a new input must not lose it unnoticed.
func (m *migration) learnFields(fields *data.Map, isFirst bool, meta, value *data.Map) {
	present := map[string]bool{}
	for _, item := range data.ListAt(value, values.MapKey) {
		entry := asMap(item)
		name := fieldName(entry)
		present[name] = true
		m.learn(fields, name, entryMeta(meta, entry), entry)
		data.Put(within(fields, name), "required", isFirst)
	}
	for name, field := range fields.All() {
		if !present[name] {
			asMap(field).Delete("required")
		}
	}
}

func baseOf(meta, value *data.Map) string {
	switch {
	case meta.Has("element"):
		return "list"
	case meta.Has("value"):
		return "map"
	}
	switch primitive := value.Get(values.PrimitiveKey).(type) {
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
	data.Put(migrated, "name", old.Get("name"))
	types := data.MapAt(old, "types")
	parentOf := func(name string) string { return data.StringAt(data.MapAt(types, name), "parent") }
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
		data.Put(within(ancestry, name), "parent", parentOf(name))
		keepRest(within(m.definitions, family, name), data.MapAt(types, name), "properties", "attributes", "capabilities", "interfaces")
	}
	migrated.Set("type", names[own])
	migrated.Set("types", ancestry)
	return migrated, within(m.definitions, family, names[own])
}
