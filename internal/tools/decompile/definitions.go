package decompile

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// A Clout holds each definition merged with what it inherits. A template
// must not repeat that, as constraints add up, so this file writes the difference.

// lookup finds the definition of a name, or nil.
type lookup func(name string) *data.Map

// inType looks under path in a type and its ancestors.
func (w *writer) inType(family, typeName string, path ...string) lookup {
	return func(name string) *data.Map {
		return graph.Inherited(w.definitions, family, typeName, append(path[:len(path):len(path)], name)...)
	}
}

// under looks under path in one map.
func under(m *data.Map, path ...string) lookup {
	return func(name string) *data.Map { return data.MapAt(data.MapAt(m, path...), name) }
}

func firstOf(lookups ...lookup) lookup {
	return func(name string) *data.Map {
		for _, find := range lookups {
			if found := find(name); found != nil {
				return found
			}
		}
		return nil
	}
}

// joined returns an inherited definition with the validators that a narrower type adds to it.
func joined(inherited, ofType *data.Map) *data.Map {
	if inherited == nil || !ofType.Has(graph.ValidatorsKey) {
		return cmp.Or(inherited, ofType)
	}
	own := data.ListAt(inherited, graph.ValidatorsKey)
	isOwn := func(validator any) bool {
		return slices.ContainsFunc(own, func(other any) bool { return same(validator, other) })
	}
	both := inherited.Clone()
	both.Set(graph.ValidatorsKey, slices.Concat(own, slices.DeleteFunc(slices.Clone(data.ListAt(ofType, graph.ValidatorsKey)), isOwn)))
	return both
}

// added returns the validators of own that follow the inherited ones.
func added(own, inherited *data.Map) []any {
	all, before := data.ListAt(own, graph.ValidatorsKey), data.ListAt(inherited, graph.ValidatorsKey)
	if len(before) <= len(all) && same(all[:len(before)], before) {
		return all[len(before):]
	}
	return all
}

func (w *writer) schema(s, inherited *data.Map) *data.Map {
	m := w.putType(&data.Map{}, "type", "data", s, "type")
	if !same(s.Get(graph.DescriptionKey), inherited.Get(graph.DescriptionKey)) {
		copyKeys(m, s, "description")
	}
	w.putSchemas(m, s, inherited, graph.TypeName(s))
	w.putValidators(m, added(s, inherited))
	return m
}

// putSchemas writes the schemas of keys and entries, which refine the inherited ones or else those of a data type.
func (w *writer) putSchemas(m, s, inherited *data.Map, typeName string) {
	for _, key := range []string{"key", "entry"} {
		own := data.MapAt(s, key)
		if own.Len() > 0 && !same(own, inherited.Get(key)) {
			m.Set(key+"_schema", w.schema(own, joined(data.MapAt(inherited, key), w.inType("data", typeName)(key))))
		}
	}
}

// role is what a definition declares.
type role string

const (
	property  role = "properties"
	attribute role = "attributes"
	input     role = "inputs"
	output    role = "outputs"
)

func (w *writer) definition(d, inherited *data.Map, r role) *data.Map {
	m := w.schema(d, inherited)
	isRequired := data.BoolAt(d, graph.RequiredKey)
	if r != attribute && isRequired != (inherited == nil || data.BoolAt(inherited, graph.RequiredKey)) {
		m.Set("required", isRequired)
	}
	switch isFixed := data.BoolAt(d, graph.FixedKey); {
	case isFixed && !data.BoolAt(inherited, graph.FixedKey):
		if r == property && inherited == nil {
			w.needs(v20, "a new property with a fixed value")
		}
		w.putValue(m, "value", d, "default")
	case !same(d.Get(graph.DefaultKey), inherited.Get(graph.DefaultKey)):
		w.putValue(m, "default", d, "default")
	}
	if !same(d.Get(graph.StatusKey), inherited.Get(graph.StatusKey)) {
		w.putBetterIn(v13, m, "status", d.Get(graph.StatusKey))
	}
	if metadata := data.MapAt(d, graph.MetadataKey); !same(metadata, data.MapAt(inherited, graph.MetadataKey)) {
		if r == attribute {
			w.putIn(v20, m, "metadata", metadata)
		} else {
			data.Put(m, "metadata", w.metadata(metadata))
		}
	}
	return m
}

// definitionsOf writes the definitions that owner has in a role.
func (w *writer) definitionsOf(owner *data.Map, r role, inherited lookup) *data.Map {
	written := &data.Map{}
	for name, d := range members(owner, string(r)) {
		key := name
		if r == property || r == attribute {
			key = w.escape(name)
		}
		written.Set(key, w.definition(d, inherited(name), r))
	}
	return written
}
