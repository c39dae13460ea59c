// Package data is the plain, ordered data that a Clout is made of.
//
// A datum is one of: nil, bool, int64, uint64 (only above the int64 range),
// float64, string, []any and *Map. Data is shared freely, so whoever did not
// build a map or a list must copy it before changing it.
package data

import (
	"math"
	"slices"
)

// Map is an ordered map of data.
type Map = Ordered[any]

// NewMap returns a map of the given keys and values, in turn.
func NewMap(pairs ...any) *Map {
	m := NewOrdered[any](len(pairs) / 2)
	for i := 0; i < len(pairs); i += 2 {
		m.Set(pairs[i].(string), pairs[i+1])
	}
	return m
}

// MapAt returns the map at the end of path, or nil if there is none.
func MapAt(m *Map, path ...string) *Map {
	for _, key := range path {
		m, _ = m.Get(key).(*Map)
	}
	return m
}

// ListAt returns the list under key, or nil if there is none.
func ListAt(m *Map, key string) []any {
	list, _ := m.Get(key).([]any)
	return list
}

// StringAt returns the string under key, or "" if there is none.
func StringAt(m *Map, key string) string {
	text, _ := m.Get(key).(string)
	return text
}

// IntAt returns the integer under key, and whether there is one.
func IntAt(m *Map, key string) (int, bool) {
	number, ok := m.Get(key).(int64)
	return int(number), ok
}

// BoolAt reports whether the value under key is true.
func BoolAt(m *Map, key string) bool {
	flag, _ := m.Get(key).(bool)
	return flag
}

// With returns a copy of m that has value at the end of path. It shares all that is not on the path.
func With(m *Map, path []string, value any) *Map {
	if len(path) > 1 {
		value = With(MapAt(m, path[0]), path[1:], value)
	}
	changed := m.Clone()
	changed.Set(path[0], value)
	return changed
}

// Changed returns a map or a list with each member that change replaces, and whether there is any.
// Without one, or if datum is a scalar, it returns datum itself.
func Changed(datum any, change func(member any) (any, bool)) (_ any, isCopy bool) {
	switch members := datum.(type) {
	case *Map:
		for i := range members.Len() {
			_, member := members.At(i)
			if member, differs := change(member); differs {
				if !isCopy {
					members, isCopy = members.Clone(), true
				}
				members.entries[i].value = member
			}
		}
		return members, isCopy
	case []any:
		for i, member := range members {
			if member, differs := change(member); differs {
				if !isCopy {
					members, isCopy = slices.Clone(members), true
				}
				members[i] = member
			}
		}
		if isCopy {
			return members, true
		}
	}
	return datum, false
}

// List turns a typed slice into a datum.
func List[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Put sets key unless value is nil, false, "" or an empty collection: a Clout
// holds only what is set.
func Put(m *Map, key string, value any) {
	switch v := value.(type) {
	case nil:
		return
	case bool:
		if !v {
			return
		}
	case string:
		if v == "" {
			return
		}
	case []any:
		if len(v) == 0 {
			return
		}
	case *Map:
		if v.Len() == 0 {
			return
		}
	}
	m.Set(key, value)
}

// Equal reports whether a and b are the same data, in whatever order their
// keys are. 1 and 1.0 differ, and NaN equals itself.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case *Map:
		b, ok := b.(*Map)
		return ok && equalMaps(a, b)
	case []any:
		b, ok := b.([]any)
		if !ok || len(a) != len(b) {
			return false
		}
		for i := range a {
			if !Equal(a[i], b[i]) {
				return false
			}
		}
		return true
	case float64:
		b, ok := b.(float64)
		return ok && (a == b || math.IsNaN(a) && math.IsNaN(b))
	}
	return a == b
}

func equalMaps(a, b *Map) bool {
	if a == b {
		return true
	}
	if a.Len() != b.Len() {
		return false
	}
	for key, value := range a.All() {
		if other, ok := b.Lookup(key); !ok || !Equal(value, other) {
			return false
		}
	}
	return true
}
