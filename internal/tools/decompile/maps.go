package decompile

import (
	"iter"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
)

// Shorthands for reading and building data. None changes a map of the Clout.

func isSet(value any) bool {
	var probe data.Map
	data.Put(&probe, "", value)
	return probe.Len() > 0
}

func copyKeys(to, from *data.Map, keys ...string) *data.Map {
	for _, key := range keys {
		data.Put(to, key, from.Get(key))
	}
	return to
}

func asMap(v any) *data.Map {
	m, _ := v.(*data.Map)
	return m
}

func asString(v any) string {
	text, _ := v.(string)
	return text
}

// members yields the maps in the map under key.
func members(m *data.Map, key string) iter.Seq2[string, *data.Map] {
	return func(yield func(string, *data.Map) bool) {
		for name, member := range data.MapAt(m, key).All() {
			if !yield(name, asMap(member)) {
				return
			}
		}
	}
}

// byName writes each member under key. A nil result leaves the member out.
func byName(m *data.Map, key string, write func(name string, member *data.Map) *data.Map) *data.Map {
	written := &data.Map{}
	for name, member := range members(m, key) {
		if result := write(name, member); result != nil {
			written.Set(name, result)
		}
	}
	return written
}

// each writes each map of the list under key.
func each(m *data.Map, key string, write func(*data.Map) any) []any {
	items := data.ListAt(m, key)
	written := make([]any, len(items))
	for i, item := range items {
		written[i] = write(asMap(item))
	}
	return written
}

func orNil(m *data.Map) *data.Map {
	if m.Len() == 0 {
		return nil
	}
	return m
}

func without(m *data.Map, keys ...string) *data.Map {
	m = m.Clone()
	m.DeleteFunc(func(key string, _ any) bool { return slices.Contains(keys, key) })
	return m
}

func with(m *data.Map, key string, value any) *data.Map {
	m = m.Clone()
	m.Set(key, value)
	return m
}
