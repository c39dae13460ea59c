package eval

import (
	"slices"

	"github.com/partitura/partitura/internal/data"
)

// editor changes a copy of shared data, copying only the way to each change.
// A path's steps are keys, and positions in lists that exist.
type editor struct {
	edited *data.Map
	// owned holds the maps, and the first items of the lists, that are copies.
	owned map[any]bool
}

func newEditor(root *data.Map) editor {
	return editor{edited: root.Clone(), owned: map[any]bool{}}
}

// set gives the key at the end of a path a value.
func (d editor) set(path []any, value any) {
	d.holderOf(path).Set(path[len(path)-1].(string), value)
}

func (d editor) remove(path []any) {
	d.holderOf(path).Delete(path[len(path)-1].(string))
}

func (d editor) holderOf(path []any) *data.Map {
	at := d.edited
	for i := 0; i < len(path)-1; i++ {
		key := path[i].(string)
		position, inList := path[i+1].(int)
		if !inList {
			next := d.own(at.Get(key))
			at.Set(key, next)
			at = next
			continue
		}
		list := data.ListAt(at, key)
		if !d.owned[&list[0]] {
			list = slices.Clone(list)
			d.owned[&list[0]] = true
			at.Set(key, list)
		}
		at = d.own(list[position])
		list[position] = at
		i++
	}
	return at
}

func (d editor) own(datum any) *data.Map {
	m, _ := datum.(*data.Map)
	if !d.owned[m] {
		m = m.Clone()
		d.owned[m] = true
	}
	return m
}
