package view

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
)

// Find returns each map in a view that has key, outer ones first. Views are
// made only on the way to those maps. It reports false if value is not a view.
// The caller makes sure that the data is of a size that can be walked.
func (r *Realm) Find(value goja.Value, key string) ([]any, bool) {
	v := r.viewOf(value)
	if v == nil {
		return nil, false
	}
	f := finder{key: key, start: v.base().object, barren: &r.barren}
	f.walk(v.share())
	return f.found, true
}

type finder struct {
	key    string
	start  *goja.Object
	path   []findStep
	found  []any
	barren *data.Memo[string]
}

func (f *finder) walk(datum any) {
	switch datum := datum.(type) {
	case *data.Map:
		if key, known := f.barren.Lookup(datum); known && key == f.key {
			return
		}
		before := len(f.found)
		if datum.Has(f.key) {
			f.found = append(f.found, f.follow())
		}
		for i := range datum.Len() {
			if key, value := datum.At(i); isCollection(value) {
				f.enter(findStep{key: key, item: -1}, value)
			}
		}
		if len(f.found) == before {
			f.barren.Store(datum, f.key)
		}
	case []any:
		for i, item := range datum {
			if isCollection(item) {
				f.enter(findStep{item: i}, item)
			}
		}
	}
}

// findStep is a position in a list or, if that is -1, a key.
type findStep struct {
	key  string
	item int
}

func (f *finder) enter(step findStep, datum any) {
	f.path = append(f.path, step)
	f.walk(datum)
	f.path = f.path[:len(f.path)-1]
}

func (f *finder) follow() *goja.Object {
	object := f.start
	for _, step := range f.path {
		if step.item < 0 {
			object = object.Get(step.key).(*goja.Object)
		} else {
			object = object.GetIdx(int64(step.item)).(*goja.Object)
		}
	}
	return object
}

func isCollection(datum any) bool {
	switch datum.(type) {
	case *data.Map, []any:
		return true
	}
	return false
}
