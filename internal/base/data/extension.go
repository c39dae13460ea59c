package data

import (
	"iter"
	"slices"
	"sort"
)

// extension is what a map knows of the line of maps, each extending the one
// before, with which it shares its entries.
type extension[V any] struct {
	// base is the map before it, whose entries it borrows.
	base *Ordered[V]
	// generation counts the maps before it.
	generation int
	// replaced has the positions of the borrowed entries to which this map gave other values.
	replaced []int
	// replacements has those values for the whole line, by position, in order of generation.
	replacements map[int][]replacement[V]
}

type replacement[V any] struct {
	generation int
	value      V
}

// valueAt returns the value that the map has in place of first, which its line began with.
func (e *extension[V]) valueAt(position int, first V) V {
	all := e.replacements[position]
	count := sort.Search(len(all), func(i int) bool { return all[i].generation > e.generation })
	if count == 0 {
		return first
	}
	return all[count-1].value
}

func (e *extension[V]) replace(position int, value V) {
	if e.replacements == nil {
		e.replacements = map[int][]replacement[V]{}
	}
	earlier := e.replacements[position]
	if len(earlier) == 0 || earlier[len(earlier)-1].generation != e.generation {
		e.replaced = append(e.replaced, position)
	}
	e.replacements[position] = append(earlier, replacement[V]{e.generation, value})
}

func (m *Ordered[V]) isExtension() bool {
	return m != nil && m.index != nil && m.index.extension != nil
}

// borrowed counts the first entries, which belong to the map that m extends.
func (m *Ordered[V]) borrowed() int {
	if !m.isExtension() {
		return 0
	}
	return m.index.extension.base.Len()
}

// Extend is like Clone, for a map that is never changed again and that no other
// goroutine reads. The first map to extend it pays only for what it sets, so a
// line of types that each add or refine a member takes linear time.
func (m *Ordered[V]) Extend() *Ordered[V] {
	if m == nil || m.index == nil || m.index.isExtended {
		return m.Clone()
	}
	m.index.isExtended = true
	next := &extension[V]{base: m, generation: 1}
	if last := m.index.extension; last != nil {
		next.generation, next.replacements = last.generation+1, last.replacements
	}
	return &Ordered[V]{entries: m.entries, index: &index[V]{positions: m.index.positions, extension: next}}
}

// Own yields the entries of m in order, but for those that it still shares with the map that it extends.
func (m *Ordered[V]) Own(extended *Ordered[V]) iter.Seq2[string, V] {
	if m == extended {
		return m.from(m.Len())
	}
	if !m.isExtension() || m.index.extension.base != extended {
		return m.All()
	}
	return func(yield func(string, V) bool) {
		for _, position := range slices.Sorted(slices.Values(m.index.extension.replaced)) {
			if !yield(m.At(position)) {
				return
			}
		}
		m.from(m.borrowed())(yield)
	}
}
