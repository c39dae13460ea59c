package host

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
)

// tableColumn holds the values of one key, by row.
type tableColumn struct {
	key    string
	cells  *goja.Object
	isList bool
}

// table is the inverse of columns: it makes many maps, and no object for any.
func (h *host) table(call goja.FunctionCall) goja.Value {
	rows, count := h.array(call.Argument(0), "table", "rows")
	bases, _ := h.array(call.Argument(1), "table", "bases")
	columns := h.tableColumns(call.Argument(2), h.list(call.Argument(3), "table", "keys of lists"))
	if count*len(columns) > maxValues {
		h.throw("data holds more than %d values", maxValues)
	}
	made, cells := make([]any, count), make([]any, len(columns))
	for at := range made {
		number := rows.GetIdx(int64(at))
		if number == nil || !goja.IsNumber(number) {
			h.throw("table: the rows must be numbers")
		}
		row := number.ToInteger()
		base := h.record(bases.GetIdx(row), "table", "base of a row")
		size := base.Len()
		for i, column := range columns {
			if cells[i] = h.tableCell(column, row); cells[i] != nil && !base.Has(column.key) {
				size++
			}
		}
		entries := data.NewOrdered[any](size)
		for key, datum := range base.All() {
			entries.Set(key, datum)
		}
		for i, cell := range cells {
			if cell != nil {
				entries.Set(columns[i].key, cell)
			}
		}
		made[at] = entries
	}
	return h.realm.Value(made, nil)
}

func (h *host) tableColumns(given goja.Value, listKeys []any) (columns []tableColumn) {
	object, ok := given.(*goja.Object)
	if !ok {
		h.throw("table: the columns must be an object")
	}
	for _, key := range object.Keys() {
		if column := object.Get(key); !isAbsent(column) {
			cells, _ := h.array(column, "table", "column")
			columns = append(columns, tableColumn{key, cells, slices.Contains(listKeys, any(key))})
		}
	}
	return columns
}

// tableCell returns nil for nothing.
func (h *host) tableCell(column tableColumn, row int64) any {
	datum := h.realm.Data(column.cells.GetIdx(row))
	if _, isList := datum.([]any); column.isList && !isList && datum != nil {
		return []any{datum}
	}
	return datum
}

// runs finds where the stretches of a list begin in which the maps agree on some keys.
func (h *host) runs(call goja.FunctionCall) goja.Value {
	items := h.list(call.Argument(0), "runs", "list")
	keys := h.steps(h.realm.Data(call.Argument(1)), "runs")
	if len(items)*len(keys) > maxValues {
		h.throw("data holds more than %d values", maxValues)
	}
	var starts []any
	latest := make([]any, len(keys))
	for at, item := range items {
		entries, _ := item.(*data.Map)
		isNew := at == 0
		for i, key := range keys {
			datum := entries.Get(key)
			// Two lists cannot be compared with ==.
			if _, isList := datum.([]any); isList || datum != latest[i] {
				isNew, latest[i] = true, datum
			}
		}
		if isNew {
			starts = append(starts, at)
		}
	}
	return h.vm.NewArray(append(starts, len(items))...)
}

// repeatsIn finds the texts that are not unique, with no table of all in the script.
func (h *host) repeatsIn(call goja.FunctionCall) goja.Value {
	list, length := h.array(call.Argument(0), "repeatsIn", "list")
	var repeats []any
	seen := make(map[string]bool, length)
	for at := range length {
		if item := list.GetIdx(int64(at)); !isAbsent(item) {
			known := len(seen)
			if seen[item.String()] = true; len(seen) == known {
				repeats = append(repeats, at)
			}
		}
	}
	return h.vm.NewArray(repeats...)
}
