package view

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
)

// deleted holds the place of an entry until the map is next read as data.
// Removing entries one by one would be quadratic.
type deleted struct{}

type mapView struct {
	node
	entries *data.Map
	// omitted are the empty views that stand for collections left out.
	omitted    []view
	hasDeleted bool
}

// find returns the position and datum of key, or -1.
func (m *mapView) find(key string) (int, any) {
	i := m.entries.Index(key)
	if i < 0 {
		return -1, nil
	}
	_, datum := m.entries.At(i)
	if datum == (deleted{}) {
		return -1, nil
	}
	return i, datum
}

func (m *mapView) Get(key string) goja.Value {
	i, datum := m.find(key)
	if i < 0 {
		return m.getOmitted(key)
	}
	if child := m.child(i); child != nil {
		return child.base().object
	}
	shape := m.shape.Field(key, m.entries)
	if datum == nil && m.shape.NamedField(key, m.entries) != nil {
		// Puccini writes null for what is not set.
		return cmp.Or(m.getOmitted(key), goja.Undefined())
	}
	if misfit := shape.Misfit(datum); misfit != "" {
		m.throwDamage(key, misfit)
	}
	if isCollection(datum) {
		child := m.realm.newView(datum, shape)
		child.base().key = key
		adopt(m, child, i, m.entries.Len())
		return child.base().object
	}
	return m.realm.scalar(datum)
}

func (m *mapView) getOmitted(key string) goja.Value {
	if i := m.findOmitted(key); i >= 0 {
		return m.omitted[i].base().object
	}
	shape := m.shape.NamedField(key, m.entries)
	empty, ok := shape.WhenAbsent()
	if !ok {
		m.throwDamage(key, "is missing")
	}
	if empty == nil {
		return nil
	}
	child := m.realm.newView(empty, shape)
	child.base().parent, child.base().key = m, key
	m.omitted = append(m.omitted, child)
	return child.base().object
}

func (m *mapView) findOmitted(key string) int {
	return slices.IndexFunc(m.omitted, func(v view) bool { return v.base().key == key })
}

func (m *mapView) releaseOmitted(key string) {
	if i := m.findOmitted(key); i >= 0 {
		m.omitted[i].base().parent = nil
		m.omitted = slices.Delete(m.omitted, i, i+1)
	}
}

func (m *mapView) Has(key string) bool {
	i, _ := m.find(key)
	return i >= 0
}

func (m *mapView) Keys() []string {
	keys := make([]string, 0, m.entries.Len())
	for key, datum := range m.entries.All() {
		if datum != (deleted{}) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (m *mapView) Set(key string, value goja.Value) bool {
	if value == nil || goja.IsUndefined(value) {
		return m.Delete(key)
	}
	if v := m.realm.viewOf(value); v != nil && v.base().parent == view(m) && v.base().key == key {
		return true
	}
	shape := m.shape.Field(key, m.entries)
	datum := m.realm.convert(value, shape, 0)
	if m.shape.Omits(key, shape, datum) {
		return m.Delete(key)
	}
	m.announceWrite()
	m.own()
	if i, old := m.find(key); i >= 0 {
		m.release(i)
		datum = keepFloat(old, datum)
	}
	m.releaseOmitted(key)
	m.put(key, datum)
	return true
}

func (m *mapView) put(key string, datum any) {
	// A key that comes back goes to the end.
	if m.hasDeleted && m.entries.Get(key) == (deleted{}) {
		m.tidy()
	}
	m.entries.Set(key, datum)
}

func (m *mapView) Delete(key string) bool {
	i, _ := m.find(key)
	if i < 0 {
		return true
	}
	m.announceWrite()
	m.own()
	m.release(i)
	m.entries.Set(key, deleted{})
	if !m.hasDeleted {
		m.hasDeleted = true
		if root := m.top(); root != nil {
			root.untidy = append(root.untidy, m)
		}
	}
	return true
}

// tidy removes the deleted entries.
func (m *mapView) tidy() {
	if !m.hasDeleted {
		return
	}
	kept := m.children[:0]
	for i, child := range m.children {
		if _, datum := m.entries.At(i); datum != (deleted{}) {
			kept = append(kept, child)
		}
	}
	m.children = kept
	m.entries.DeleteFunc(func(_ string, datum any) bool { return datum == (deleted{}) })
	m.hasDeleted = false
}

func (m *mapView) share() any {
	if m.owned {
		m.tidy()
		m.disown()
	}
	if m.entries == nil {
		return &data.Map{}
	}
	return m.entries
}

func (m *mapView) own() {
	if m.owned {
		return
	}
	m.entries, m.owned = m.entries.Clone(), true
	if m.parent != nil {
		m.parent.hold(m, m.entries)
	}
}

func (m *mapView) hold(child view, datum any) {
	m.own()
	key := child.base().key
	m.put(key, datum)
	if i := m.findOmitted(key); i >= 0 {
		m.omitted = slices.Delete(m.omitted, i, i+1)
		adopt(m, child, m.entries.Index(key), m.entries.Len())
	}
}

func (m *mapView) rebind(datum any) bool {
	entries, ok := datum.(*data.Map)
	if !ok || entries == m.entries {
		return ok
	}
	before := slices.Concat(m.children, m.omitted)
	m.entries, m.children, m.omitted = entries, nil, nil
	for _, child := range before {
		if child == nil {
			continue
		}
		if i, now := m.find(child.base().key); i >= 0 && child.rebind(now) {
			adopt(m, child, i, entries.Len())
		} else {
			child.base().parent = nil
		}
	}
	return true
}
