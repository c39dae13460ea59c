package view

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
)

// Change has a view show what change makes of its data, which must be of the same kind.
// The views inside it keep their places. It reports false if value is not a view.
func (r *Realm) Change(value goja.Value, change func(datum any) (any, bool)) bool {
	v := r.viewOf(value)
	if v == nil {
		return false
	}
	if datum, differs := change(v.share()); differs {
		n := v.base()
		n.announceWrite()
		// change may have run a script that wrote to the view.
		v.share()
		if v.rebind(datum); n.parent != nil {
			n.parent.hold(v, datum)
		}
	}
	return true
}

// EditEach returns datum after edit has had a view of each map in it that has key, inner ones first.
// No view is made on the way to them. The caller makes sure that datum is of a size that can be walked.
func (r *Realm) EditEach(datum any, key string, edit func(*goja.Object)) (any, bool) {
	if !isCollection(datum) {
		return datum, false
	}
	entries, _ := datum.(*data.Map)
	if sought, known := r.barren.Lookup(entries); known && sought == key {
		return datum, false
	}
	edits := r.edits
	datum, differs := data.Changed(datum, func(member any) (any, bool) { return r.EditEach(member, key, edit) })
	if entries.Has(key) {
		r.edits++
		v := r.newView(datum, nil)
		edit(v.base().object)
		edited := v.share()
		return edited, differs || edited != datum
	}
	if entries != nil && r.edits == edits {
		r.barren.Store(entries, key)
	}
	return datum, differs
}
