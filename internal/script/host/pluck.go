package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
)

// everyEntry is the step of a path that fans out.
const everyEntry = "*"

// pluck reads one thing from many places in one crossing, and makes no views.
func (h *host) pluck(call goja.FunctionCall) goja.Value {
	p := &plucker{host: h}
	path := h.list(call.Argument(1), "pluck", "path")
	if !isAbsent(call.Argument(2)) {
		p.without = h.text(call.Argument(2), "pluck", "key to leave out")
	}
	steps := make([]string, len(path))
	for i, step := range path {
		text, ok := step.(string)
		if !ok {
			h.throw("pluck: the path must hold strings")
		}
		steps[i] = text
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

type plucker struct {
	*host
	without string
	visited int
}

// follow returns nil for nothing.
func (p *plucker) follow(datum any, path []string) goja.Value {
	for i, step := range path {
		if step == everyEntry {
			return p.fanOut(datum, path[i+1:])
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

func (p *plucker) fanOut(datum any, path []string) goja.Value {
	items, _ := datum.([]any)
	entries, _ := datum.(*data.Map)
	if p.visited += len(items) + entries.Len(); p.visited > maxValues {
		p.throw("data holds more than %d values", maxValues)
	}
	var found []any
	for i := range len(items) + entries.Len() {
		var item any
		if entries != nil {
			_, item = entries.At(i)
		} else {
			item = items[i]
		}
		value := p.follow(item, path)
		if value == nil {
			continue
		}
		if found == nil {
			found = make([]any, len(items)+entries.Len())
			for j := range found {
				found[j] = goja.Undefined()
			}
		}
		found[i] = value
	}
	if found == nil {
		return nil
	}
	return p.vm.NewArray(found...)
}
