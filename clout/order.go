package clout

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"slices"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// In memory, the maps of a Clout have the order of the source. Other tools do
// not keep the order of keys, so a file states it under the key "order": for
// the vertexes, for each set of keys, and for the maps that differ from others
// with the same keys. It also lists the floats that a tool may print as
// integers, and the integers that it may round. This file writes that down and restores it.

var keySeed = maphash.MakeSeed()

// keySet stands for some keys, in whatever order.
type keySet uint64

func (s keySet) with(key string) keySet {
	return s + keySet(maphash.String(keySeed, key))
}

func keySetOf(m *data.Map) (set keySet) {
	for key := range m.All() {
		set = set.with(key)
	}
	return set
}

func hasOrder(m *data.Map, keys []string) bool {
	for i := range min(m.Len(), len(keys)) {
		if key, _ := m.At(i); key != keys[i] {
			return false
		}
	}
	return m.Len() == len(keys)
}

// inOrder returns m with the given keys first, and the others sorted.
func inOrder(m *data.Map, keys []string) *data.Map {
	if hasOrder(m, keys) || keys == nil && slices.IsSorted(m.Keys()) {
		return m
	}
	ordered := data.NewOrdered[any](m.Len())
	for _, key := range slices.Concat(keys, slices.Sorted(slices.Values(m.Keys()))) {
		if value, ok := m.Lookup(key); ok {
			ordered.Set(key, value)
		}
	}
	return ordered
}

// graphFirst is how a Clout begins.
var graphFirst = []string{graph.VersionKey, graph.MetadataKey, graph.VertexesKey, graph.PropertiesKey}

// withOrder returns root as a file holds it.
func withOrder(root *data.Map) *data.Map {
	file := inOrder(root, graphFirst).Clone()
	file.Delete(graph.LibraryKey)
	file.Delete(graph.OrderKey)
	// The graph goes first, so that what recurs in it sets the rule.
	r := &recorder{first: map[keySet][]string{}, path: []step{{key: graph.VertexesKey}}}
	r.recordMembers(graph.AllVertexes(root))
	r.path = nil
	for key, datum := range file.All() {
		if key != graph.VertexesKey {
			r.recordAt(step{key: key}, datum)
		}
	}
	order := data.NewMap(graph.VertexesKey, data.List(graph.AllVertexes(root).Keys()))
	data.Put(order, graph.KeysKey, r.lists)
	data.Put(order, graph.ExceptKey, r.exceptions)
	data.Put(order, graph.FloatsKey, r.floats)
	data.Put(order, graph.IntegersKey, r.integers)
	file.Set(graph.OrderKey, order)
	// Without a library of its own, a Clout runs the program's.
	library := cmp.Or(data.MapAt(root, graph.LibraryKey), graph.Library())
	file.Set(graph.LibraryKey, inOrder(library, []string{graph.PackedKey, graph.DigestKey}))
	return file
}

type recorder struct {
	path []step
	// first has the order in which each set of keys was first met.
	first                               map[keySet][]string
	lists, exceptions, floats, integers []any
	// regular holds shared maps that have no place in them to record.
	regular data.Memo[struct{}]
}

func (r *recorder) places() int {
	return len(r.exceptions) + len(r.floats) + len(r.integers)
}

func (r *recorder) record(datum any) {
	switch datum := datum.(type) {
	case float64:
		if datum == math.Trunc(datum) {
			r.floats = append(r.floats, r.here())
		}
	case int64, uint64:
		if mayBeRounded(datum) {
			r.integers = append(r.integers, data.NewMap(graph.PathKey, r.here(), graph.DigitsKey, fmt.Sprint(datum)))
		}
	case []any:
		for i, item := range datum {
			r.recordAt(step{index: i, inList: true}, item)
		}
	case *data.Map:
		if _, isRegular := r.regular.Lookup(datum); isRegular {
			return
		}
		before := r.places()
		r.recordKeys(datum)
		if r.recordMembers(datum); r.places() == before {
			r.regular.Store(datum, struct{}{})
		}
	}
}

func (r *recorder) recordMembers(m *data.Map) {
	for key, value := range m.All() {
		if !needsNoRecord(m, key, value) {
			r.recordAt(step{key: key}, value)
		}
	}
}

func (r *recorder) recordAt(s step, datum any) {
	// What is nested deeper cannot be written, and may contain itself.
	if len(r.path) < codec.MaxDepth {
		r.path = append(r.path, s)
		r.record(datum)
		r.path = r.path[:len(r.path)-1]
	}
}

func (r *recorder) recordKeys(m *data.Map) {
	if m.Len() < 2 {
		return
	}
	set := keySetOf(m)
	switch keys, met := r.first[set]; {
	case !met:
		if r.first[set] = m.Keys(); !slices.IsSorted(r.first[set]) {
			r.lists = append(r.lists, data.List(r.first[set]))
		}
	case !hasOrder(m, keys):
		r.exceptions = append(r.exceptions, data.NewMap(graph.PathKey, r.here(), graph.KeysKey, data.List(m.Keys())))
	}
}

func (r *recorder) here() []any {
	path := make([]any, len(r.path))
	for i, s := range r.path {
		if path[i] = s.key; s.inList {
			path[i] = int64(s.index)
		}
	}
	return path
}

// step is a key, or a position in a list.
type step struct {
	key    string
	index  int
	inList bool
}

// exception has what is recorded of one place, and the exceptions below it.
type exception struct {
	isFloat bool
	digits  string
	keys    []string
	below   map[step]*exception
}

func (e *exception) at(s step) *exception {
	if e == nil {
		return nil
	}
	return e.below[s]
}

func (e *exception) add(path []any) *exception {
	for _, item := range path {
		key, isKey := item.(string)
		index, _ := item.(int64)
		s := step{key, int(index), !isKey}
		if e.below == nil {
			e.below = map[step]*exception{}
		}
		if e.below[s] == nil {
			e.below[s] = &exception{}
		}
		e = e.below[s]
	}
	return e
}

type restorer struct {
	lists    map[keySet][]string
	restored data.Memo[*data.Map]
}

// withoutOrder returns a checked file as memory holds it.
func withoutOrder(file *data.Map) (*data.Map, []graph.Flaw) {
	order, root := data.MapAt(file, graph.OrderKey), file.Clone()
	root.Delete(graph.OrderKey)
	ids := texts(order.Get(graph.VertexesKey))
	for i, id := range ids {
		if !graph.AllVertexes(root).Has(id) {
			return nil, []graph.Flaw{graph.NewFlaw(codec.Path{graph.OrderKey, graph.VertexesKey, i},
				fmt.Sprintf("is %.80q, but no vertex has that ID", id), "if you mean to remove the vertex, remove it from this list too")}
		}
	}
	r, exceptions := &restorer{lists: map[keySet][]string{}}, &exception{keys: graphFirst}
	for _, list := range data.ListAt(order, graph.KeysKey) {
		var set keySet
		for _, key := range texts(list) {
			set = set.with(key)
		}
		r.lists[set] = texts(list)
	}
	for _, item := range data.ListAt(order, graph.ExceptKey) {
		exceptions.add(data.ListAt(item.(*data.Map), graph.PathKey)).keys = texts(item.(*data.Map).Get(graph.KeysKey))
	}
	for _, path := range data.ListAt(order, graph.FloatsKey) {
		exceptions.add(path.([]any)).isFloat = true
	}
	for _, item := range data.ListAt(order, graph.IntegersKey) {
		exceptions.add(data.ListAt(item.(*data.Map), graph.PathKey)).digits = data.StringAt(item.(*data.Map), graph.DigitsKey)
	}
	exceptions.add([]any{graph.VertexesKey}).keys = ids
	return r.restoreMap(root, exceptions), nil
}

func texts(list any) []string {
	names := make([]string, len(list.([]any)))
	for i, item := range list.([]any) {
		names[i] = item.(string)
	}
	return names
}

// restore copies only what it changes, as parts of the data are shared.
func (r *restorer) restore(datum any, special *exception) (restored any, changed bool) {
	switch v := datum.(type) {
	case int64, uint64, float64:
		if special != nil {
			return special.number(v), true
		}
	case []any:
		for i, item := range v {
			if item, differs := r.restore(item, special.at(step{index: i, inList: true})); differs {
				if !changed {
					v, changed = slices.Clone(v), true
				}
				v[i] = item
			}
		}
		if changed {
			return v, true
		}
	case *data.Map:
		m, known := r.restored.Lookup(v)
		if special != nil {
			m = r.restoreMap(v, special)
		} else if !known {
			m = r.restored.Store(v, r.restoreMap(v, nil))
		}
		return m, m != v
	}
	return datum, false
}

func (r *restorer) restoreMap(given *data.Map, special *exception) *data.Map {
	m := unrounded(given)
	if special != nil && special.keys != nil {
		m = inOrder(m, special.keys)
	} else if m.Len() > 1 {
		m = inOrder(m, r.lists[keySetOf(m)])
	}
	for key, value := range m.All() {
		if value, changed := r.restore(value, special.at(step{key: key})); changed {
			if m == given {
				m = m.Clone()
			}
			m.Set(key, value)
		}
	}
	return m
}
