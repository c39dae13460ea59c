package eval

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
)

// step leads from a map to the entry under a key or, if inList, to an item of that entry.
type step struct {
	key    string
	item   int
	inList bool
}

func steps(keys ...string) []step {
	path := make([]step, len(keys))
	for i, key := range keys {
		path[i].key = key
	}
	return path
}

// from returns the map that the step leads to, or nil.
func (s step) from(m *data.Map) *data.Map {
	if !s.inList {
		return data.MapAt(m, s.key)
	}
	return asValue(data.ListAt(m, s.key)[s.item])
}

// editor changes a copy of shared data, copying only the way to each change.
// What differs from the original at its place is such a copy. The lists on a
// path must exist, and its last step is a key.
type editor struct {
	original, edited *data.Map
}

func newEditor(root *data.Map) editor {
	return editor{original: root, edited: root.Clone()}
}

func (d editor) get(path []step) *data.Map {
	at := d.edited
	for _, s := range path {
		at = s.from(at)
	}
	return at
}

func (d editor) set(path []step, value any) {
	d.holderOf(path).Set(path[len(path)-1].key, value)
}

func (d editor) remove(path []step) {
	d.holderOf(path).Delete(path[len(path)-1].key)
}

func (d editor) holderOf(path []step) *data.Map {
	at, original := d.edited, d.original
	for _, s := range path[:len(path)-1] {
		next, nextOriginal := s.from(at), s.from(original)
		if next == nextOriginal {
			next = next.Clone()
			if s.inList {
				ownList(at, original, s.key)[s.item] = next
			} else {
				at.Set(s.key, next)
			}
		}
		at, original = next, nextOriginal
	}
	return at
}

func ownList(at, original *data.Map, key string) []any {
	list := data.ListAt(at, key)
	if &list[0] == &data.ListAt(original, key)[0] {
		list = slices.Clone(list)
		at.Set(key, list)
	}
	return list
}
