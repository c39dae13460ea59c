package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
)

// This file changes many places of a view in one crossing, without views of all that lies on the way.

func (h *host) editEach(call goja.FunctionCall) goja.Value {
	key := h.text(call.Argument(1), "editEach", "key")
	edit, ok := goja.AssertFunction(call.Argument(2))
	if !ok {
		h.throw("editEach: the edit must be a function")
	}
	return h.change(call.Argument(0), "editEach", func(datum any) (any, bool) {
		h.checkSize(datum)
		return h.realm.EditEach(datum, key, func(found *goja.Object) {
			if _, err := edit(goja.Undefined(), found); err != nil {
				panic(err)
			}
		})
	})
}

// setColumns is the inverse of columns.
func (h *host) setColumns(call goja.FunctionCall) goja.Value {
	s := &columnSetter{plucker: plucker{host: h}}
	rows := h.steps(h.realm.Data(call.Argument(1)), "setColumns")
	columns, _ := h.array(call.Argument(3), "setColumns", "columns")
	for i, path := range h.list(call.Argument(2), "setColumns", "paths") {
		cells, _ := h.array(columns.GetIdx(int64(i)), "setColumns", "column of each path")
		if s.columns = append(s.columns, settableColumn{h.steps(path, "setColumns"), cells}); len(s.columns[i].path) == 0 {
			h.throw("setColumns: a path needs a key")
		}
	}
	return h.change(call.Argument(0), "setColumns", func(datum any) (any, bool) { return s.setRowsAt(datum, rows) })
}

func (h *host) change(view goja.Value, function string, change func(any) (any, bool)) goja.Value {
	if !h.realm.Change(view, change) {
		h.throw("%s: the data must be a view", function)
	}
	return goja.Undefined()
}

type settableColumn struct {
	path  []string
	cells *goja.Object
}

type columnSetter struct {
	plucker
	columns []settableColumn
	row     int64
}

// setRowsAt counts the rows as rowsAt does.
func (s *columnSetter) setRowsAt(datum any, path []string) (any, bool) {
	if len(path) == 0 {
		return s.setRow(datum)
	}
	if path[0] == everyEntry {
		s.enter(datum)
		return data.Changed(datum, func(member any) (any, bool) { return s.setRowsAt(member, path[1:]) })
	}
	entries, _ := datum.(*data.Map)
	if member, differs := s.setRowsAt(entries.Get(path[0]), path[1:]); differs {
		return data.With(s.writable(datum), path[:1], member), true
	}
	return datum, false
}

func (s *columnSetter) setRow(datum any) (any, bool) {
	var changed *data.Map
	for _, c := range s.columns {
		cell := c.cells.GetIdx(s.row)
		if cell == nil || goja.IsUndefined(cell) {
			continue
		}
		if changed == nil {
			changed = s.writable(datum).Clone()
		}
		value := s.realm.Data(cell)
		if len(c.path) > 1 {
			value = data.With(data.MapAt(changed, c.path[0]), c.path[1:], value)
		}
		changed.Set(c.path[0], value)
	}
	if s.row++; changed == nil {
		return datum, false
	}
	return changed, true
}

// writable returns a datum that is to get a key. One that is absent counts as an empty map.
func (s *columnSetter) writable(datum any) *data.Map {
	entries, isMap := datum.(*data.Map)
	if !isMap && datum != nil {
		s.throw("setColumns: only a map can be given a key")
	}
	return entries
}
