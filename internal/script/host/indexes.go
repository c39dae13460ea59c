package host

import "github.com/dop251/goja"

// indexesIn looks many texts up at once, several times sooner than a script's Map does.
func (h *host) indexesIn(call goja.FunctionCall) goja.Value {
	list, length := h.array(call.Argument(0), "indexesIn", "list")
	positions := make(map[string]int, length)
	for at := length - 1; at >= 0; at-- {
		if item := list.GetIdx(int64(at)); !isAbsent(item) {
			positions[item.String()] = at
		}
	}
	wanted, count := h.array(call.Argument(1), "indexesIn", "wanted texts")
	found := make([]any, count)
	for at := range found {
		found[at] = -1
		if item := wanted.GetIdx(int64(at)); !isAbsent(item) {
			if position, ok := positions[item.String()]; ok {
				found[at] = position
			}
		}
	}
	return h.vm.NewArray(found...)
}

// array returns an argument that must be an array, and its length. Unlike list, it converts no item.
func (h *host) array(value goja.Value, function, what string) (*goja.Object, int) {
	array, ok := value.(*goja.Object)
	if !ok || array.ClassName() != "Array" {
		h.throw("%s: the %s must be an array", function, what)
	}
	length := array.Get("length").ToInteger()
	if length > maxRows {
		h.throw("%s: a list has more than %d items", function, maxRows)
	}
	return array, int(length)
}
