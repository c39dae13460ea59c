package data

import "reflect"

const (
	memoBits = 11
	// A short walk is over before a table would pay for itself.
	memoWarmUp = 200
)

// Memo holds what a walk has learnt about the maps that it met lately. Most of
// a Clout is a few maps that are shared many times, so a small table that
// forgets saves most of the work, and stays in the processor's cache. It is good
// only while the maps do not change. The zero value is empty.
type Memo[V any] struct {
	slots  *[1 << memoBits]memoSlot[V]
	stored int
}

type memoSlot[V any] struct {
	key   *Map
	value V
}

func (m *Memo[V]) slot(key *Map) *memoSlot[V] {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &m.slots[uint64(reflect.ValueOf(key).Pointer())*goldenRatio>>(64-memoBits)]
}

// Lookup returns what was last stored for this very map, unless that is forgotten.
func (m *Memo[V]) Lookup(key *Map) (value V, ok bool) {
	if m.slots != nil && key != nil {
		if slot := m.slot(key); slot.key == key {
			return slot.value, true
		}
	}
	return value, false
}

// Store notes value for key, and returns it.
func (m *Memo[V]) Store(key *Map, value V) V {
	if m.slots == nil {
		if m.stored++; m.stored < memoWarmUp {
			return value
		}
		m.slots = new([1 << memoBits]memoSlot[V])
	}
	*m.slot(key) = memoSlot[V]{key, value}
	return value
}
