package host

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
)

// The step of a path that fans out, and the one that ends it with the number of entries.
const everyEntry, entryCount = "*", "#"

// pluck reads one thing from many places in one crossing, and makes no views.
func (h *host) pluck(call goja.FunctionCall) goja.Value {
	p := &plucker{host: h}
	steps := h.steps(h.realm.Data(call.Argument(1)), "pluck")
	if !isAbsent(call.Argument(2)) {
		p.without = h.text(call.Argument(2), "pluck", "key to leave out")
	}
	if found := p.follow(h.realm.Data(call.Argument(0)), steps); found != nil {
		return found
	}
	return goja.Undefined()
}

// keysIn tells in one pass which keys of a list's maps are worth plucking.
func (h *host) keysIn(call goja.FunctionCall) goja.Value {
	var keys []any
	seen := map[string]bool{}
	for _, item := range h.list(call.Argument(0), "keysIn", "list") {
		entries, _ := item.(*data.Map)
		for key := range entries.All() {
			if !seen[key] {
				seen[key], keys = true, append(keys, key)
			}
		}
	}
	return h.vm.NewArray(keys...)
}

func (h *host) steps(path any, function string) []string {
	items, ok := path.([]any)
	if !ok {
		h.throw("%s: the path must be an array", function)
	}
	steps := make([]string, len(items))
	for i, item := range items {
		if steps[i], ok = item.(string); !ok {
			h.throw("%s: the path must hold strings", function)
		}
	}
	return steps
}

// columns reads a table: each row is visited once, and has no array of its own.
func (h *host) columns(call goja.FunctionCall) goja.Value {
	p := &plucker{host: h, counts: true}
	var paths [][]string
	for _, path := range h.list(call.Argument(2), "columns", "paths") {
		paths = append(paths, h.steps(path, "columns"))
	}
	rows := p.rowsAt(nil, h.realm.Data(call.Argument(0)), h.steps(h.realm.Data(call.Argument(1)), "columns"))
	cells := make([][]any, len(paths))
	for at, row := range rows {
		for i, path := range paths {
			if value := p.follow(row, path); value != nil {
				if cells[i] == nil {
					cells[i] = slices.Repeat([]any{goja.Undefined()}, len(rows))
				}
				cells[i][at] = value
			}
		}
	}
	arrays := make([]any, len(paths))
	for i, column := range cells {
		if column == nil {
			column = slices.Repeat([]any{goja.Undefined()}, len(rows))
		}
		arrays[i] = h.vm.NewArray(column...)
	}
	return h.vm.NewArray(arrays...)
}

type plucker struct {
	*host
	without string
	// counts is set if entryCount is more than a key.
	counts  bool
	visited int
}

// rowsAt appends all that a path leads to.
func (p *plucker) rowsAt(rows []any, datum any, path []string) []any {
	for i, step := range path {
		if step == everyEntry {
			count := p.enter(datum)
			rows = slices.Grow(rows, count)
			for at := range count {
				rows = p.rowsAt(rows, entryAt(datum, at), path[i+1:])
			}
			return rows
		}
		entries, _ := datum.(*data.Map)
		datum = entries.Get(step)
	}
	return append(rows, datum)
}

// follow returns nil for nothing.
func (p *plucker) follow(datum any, path []string) goja.Value {
	for i, step := range path {
		switch {
		case step == everyEntry:
			return p.fanOut(datum, path[i+1:])
		case step == entryCount && p.counts:
			return p.vm.ToValue(p.enter(datum))
		}
		entries, _ := datum.(*data.Map)
		datum = entries.Get(step)
	}
	switch datum.(type) {
	case nil:
		return nil
	case *data.Map, []any:
		return p.digest(datum, p.without)
	}
	return p.realm.Value(datum, nil)
}

// enter returns how many entries a map or a list has.
func (p *plucker) enter(datum any) int {
	items, _ := datum.([]any)
	entries, _ := datum.(*data.Map)
	if p.visited += len(items) + entries.Len(); p.visited > maxValues {
		p.throw("data holds more than %d values", maxValues)
	}
	return len(items) + entries.Len()
}

func entryAt(datum any, i int) any {
	if entries, ok := datum.(*data.Map); ok {
		_, entry := entries.At(i)
		return entry
	}
	return datum.([]any)[i]
}

func (p *plucker) fanOut(datum any, path []string) goja.Value {
	var found []any
	count := p.enter(datum)
	for i := range count {
		value := p.follow(entryAt(datum, i), path)
		if value == nil {
			continue
		}
		if found == nil {
			found = slices.Repeat([]any{goja.Undefined()}, count)
		}
		found[i] = value
	}
	if found == nil {
		return nil
	}
	return p.vm.NewArray(found...)
}
