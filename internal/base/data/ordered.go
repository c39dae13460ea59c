package data

import (
	"iter"
	"maps"
	"slices"
)

// Most maps have a handful of keys, where a scan beats a hash table.
const indexAbove = 12

type entry[V any] struct {
	key   string
	value V
}

// Ordered is a map that remembers the order of its keys. The zero value is
// empty, and a nil *Ordered can be read.
type Ordered[V any] struct {
	entries []entry[V]
	// index is nil in a small map.
	index *index[V]
}

// index is what only a large map has.
type index[V any] struct {
	// positions may also hold the later keys of a map that extends this one.
	positions  map[string]int
	isExtended bool
	// extension is nil unless this map extends another.
	extension *extension[V]
}

// NewOrdered returns an empty map with room for size keys.
func NewOrdered[V any](size int) *Ordered[V] {
	switch size {
	case 1:
		return withRoom(func(room *[1]entry[V]) []entry[V] { return room[:0] })
	case 2:
		return withRoom(func(room *[2]entry[V]) []entry[V] { return room[:0] })
	case 3:
		return withRoom(func(room *[3]entry[V]) []entry[V] { return room[:0] })
	case 4:
		return withRoom(func(room *[4]entry[V]) []entry[V] { return room[:0] })
	case 5:
		return withRoom(func(room *[5]entry[V]) []entry[V] { return room[:0] })
	case 6:
		return withRoom(func(room *[6]entry[V]) []entry[V] { return room[:0] })
	}
	return &Ordered[V]{entries: make([]entry[V], 0, size)}
}

// withRoom allocates a map and an array for its entries as one object, which
// halves the collector's work and the cache misses of a walk.
func withRoom[V, Array any](slice func(*Array) []entry[V]) *Ordered[V] {
	both := &struct {
		Ordered[V]
		room Array
	}{}
	both.entries = slice(&both.room)
	return &both.Ordered
}

// Len returns the number of keys.
func (m *Ordered[V]) Len() int {
	if m == nil {
		return 0
	}
	return len(m.entries)
}

// Index returns the position of key, or -1.
func (m *Ordered[V]) Index(key string) int {
	if m == nil {
		return -1
	}
	if m.index != nil {
		if i, ok := m.index.positions[key]; ok && i < len(m.entries) {
			return i
		}
		return -1
	}
	for i := range m.entries {
		if m.entries[i].key == key {
			return i
		}
	}
	return -1
}

// At returns the key and value at position i.
func (m *Ordered[V]) At(i int) (string, V) {
	if m.isExtension() {
		return m.entries[i].key, m.index.extension.valueAt(i, m.entries[i].value)
	}
	return m.entries[i].key, m.entries[i].value
}

// Lookup returns the value of key, and whether the key is present.
func (m *Ordered[V]) Lookup(key string) (value V, ok bool) {
	i := m.Index(key)
	switch {
	case i < 0:
		return value, false
	case m.isExtension():
		return m.index.extension.valueAt(i, m.entries[i].value), true
	}
	return m.entries[i].value, true
}

// Get returns the value of key, or the zero value.
func (m *Ordered[V]) Get(key string) V {
	value, _ := m.Lookup(key)
	return value
}

// Has reports whether key is present.
func (m *Ordered[V]) Has(key string) bool {
	return m.Index(key) >= 0
}

// Set gives key a value. A key that is present keeps its position.
func (m *Ordered[V]) Set(key string, value V) {
	if i := m.Index(key); i >= 0 {
		if i < m.borrowed() {
			m.index.extension.replace(i, value)
		} else {
			m.entries[i].value = value
		}
		return
	}
	m.entries = append(m.entries, entry[V]{key, value})
	switch {
	case m.index != nil:
		m.index.positions[key] = len(m.entries) - 1
	case len(m.entries) > indexAbove:
		m.reindex()
	}
}

// Delete removes key. It takes time in proportion to the keys after it, so
// remove many keys with DeleteFunc.
func (m *Ordered[V]) Delete(key string) {
	i := m.Index(key)
	if i < 0 {
		return
	}
	if m.isExtension() {
		*m = *m.Clone()
	}
	m.entries = slices.Delete(m.entries, i, i+1)
	if m.index != nil {
		delete(m.index.positions, key)
		for ; i < len(m.entries); i++ {
			m.index.positions[m.entries[i].key] = i
		}
	}
}

// DeleteFunc removes every entry for which drop returns true.
func (m *Ordered[V]) DeleteFunc(drop func(key string, value V) bool) {
	if m.isExtension() {
		*m = *m.Clone()
	}
	m.entries = slices.DeleteFunc(m.entries, func(e entry[V]) bool { return drop(e.key, e.value) })
	if m.index != nil {
		m.reindex()
	}
}

func (m *Ordered[V]) reindex() {
	m.index = &index[V]{positions: make(map[string]int, cap(m.entries))}
	for i, e := range m.entries {
		m.index.positions[e.key] = i
	}
}

// All yields the entries in order.
func (m *Ordered[V]) All() iter.Seq2[string, V] {
	return m.from(0)
}

func (m *Ordered[V]) from(start int) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for i, end := start, m.Len(); i < end; i++ {
			if !yield(m.At(i)) {
				return
			}
		}
	}
}

// Keys returns the keys in order.
func (m *Ordered[V]) Keys() []string {
	keys := make([]string, m.Len())
	for i := range keys {
		keys[i] = m.entries[i].key
	}
	return keys
}

// Clone returns a shallow copy, which is never nil.
func (m *Ordered[V]) Clone() *Ordered[V] {
	if m == nil {
		return &Ordered[V]{}
	}
	clone := NewOrdered[V](len(m.entries))
	clone.entries = append(clone.entries, m.entries...)
	for i := range m.borrowed() {
		_, clone.entries[i].value = m.At(i)
	}
	switch {
	case m.index == nil:
	case len(m.index.positions) > len(m.entries):
		clone.reindex()
	default:
		clone.index = &index[V]{positions: maps.Clone(m.index.positions)}
	}
	return clone
}
