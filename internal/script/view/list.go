package view

import (
	"slices"

	"github.com/dop251/goja"
)

type listView struct {
	node
	items []any
}

func (l *listView) Len() int { return len(l.items) }

func (l *listView) Get(i int) goja.Value {
	if i < 0 || i >= len(l.items) {
		return nil
	}
	child := l.child(i)
	if child == nil {
		if misfit := l.shape.Item().Misfit(l.items[i]); misfit != "" {
			l.throwDamage(i, misfit)
		}
		if child = l.realm.newView(l.items[i], l.shape.Item()); child == nil {
			return l.realm.scalar(l.items[i])
		}
		l.place(child, i)
	}
	return child.base().object
}

func (l *listView) place(child view, i int) {
	child.base().index = int32(i)
	adopt(l, child, i, len(l.items))
}

func (l *listView) Set(i int, value goja.Value) bool {
	if i < 0 {
		return false
	}
	if child := l.child(i); child != nil && child == l.realm.viewOf(value) {
		return true
	}
	datum := l.realm.convert(value, l.shape.Item(), 0)
	l.resize(max(len(l.items), i+1))
	l.release(i)
	l.items[i] = keepFloat(l.items[i], datum)
	return true
}

func (l *listView) SetLen(length int) bool {
	if length >= 0 && length != len(l.items) {
		l.resize(length)
	}
	return length >= 0
}

// resize leaves the list owned, at that length.
func (l *listView) resize(length int) {
	l.realm.checkLength(int64(length))
	l.announceWrite()
	l.own()
	switch {
	case length == len(l.items):
		return
	case length > len(l.items):
		l.items = append(l.items, make([]any, length-len(l.items))...)
	default:
		for i := length; i < len(l.children); i++ {
			l.release(i)
		}
		l.items, l.children = l.items[:length], l.children[:min(length, len(l.children))]
	}
	l.publish()
}

// publish gives the parent the slice, which changes with the list's length.
func (l *listView) publish() {
	if l.parent != nil {
		l.parent.hold(l, l.items)
	}
}

func (l *listView) share() any {
	if l.owned {
		l.disown()
	}
	if l.items == nil {
		return []any{}
	}
	return slices.Clip(l.items)
}

func (l *listView) own() {
	if !l.owned {
		l.items, l.owned = append(make([]any, 0, len(l.items)+1), l.items...), true
		l.publish()
	}
}

func (l *listView) hold(child view, datum any) {
	l.own()
	l.items[child.base().index] = datum
}

func (l *listView) rebind(datum any) bool {
	items, ok := datum.([]any)
	if !ok {
		return false
	}
	l.items = items
	for i, child := range l.children {
		if child != nil && (i >= len(items) || !child.rebind(items[i])) {
			l.release(i)
		}
	}
	l.children = l.children[:min(len(items), len(l.children))]
	return true
}

// newListPrototype overrides the methods that move items. The built-in ones
// assign item by item, which would copy each and cut off its view.
func (r *Realm) newListPrototype() *goja.Object {
	arrayPrototype := r.vm.NewArray().Prototype()
	prototype := r.vm.CreateObject(arrayPrototype)
	for _, name := range [...]string{"reverse", "shift", "sort", "splice", "unshift"} {
		method := func(call goja.FunctionCall) goja.Value {
			list, ok := r.viewOf(call.This).(*listView)
			builtin, callable := goja.AssertFunction(arrayPrototype.Get(name))
			if !ok || !callable {
				panic(r.vm.NewTypeError("%s needs a list", name))
			}
			return list.rearrange(builtin, call.Arguments)
		}
		_ = prototype.DefineDataProperty(name, r.vm.ToValue(method), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	}
	return prototype
}

// rearrange applies an Array method to a plain array, and takes over the outcome.
func (l *listView) rearrange(method goja.Callable, arguments []goja.Value) goja.Value {
	values := make([]any, len(l.items))
	for i := range values {
		values[i] = l.Get(i)
	}
	array := l.realm.vm.NewArray(values...)
	result, err := method(array, arguments...)
	if err != nil {
		panic(err)
	}
	if length := int(array.Get("length").ToInteger()); length > 0 || len(l.items) > 0 {
		l.takeOver(array, length)
	}
	if result == goja.Value(array) {
		return l.object
	}
	return result
}

func (l *listView) takeOver(array *goja.Object, length int) {
	// JavaScript cannot tell 1 from 1.0, so each takes the place of its like.
	numbers := map[any][]any{}
	for _, item := range l.items {
		if whole, ok := wholeNumber(item); ok {
			numbers[whole] = append(numbers[whole], item)
		}
	}
	items, moved := make([]any, length), make([]view, length)
	taken := make([]bool, len(l.items))
	for i := range items {
		value := array.GetIdx(int64(i))
		items[i] = l.realm.convert(value, l.shape.Item(), 0)
		if v := l.realm.viewOf(value); v != nil && v.base().parent == view(l) && !taken[v.base().index] {
			moved[i], taken[v.base().index] = v, true
		} else if whole, ok := items[i].(int64); ok && len(numbers[whole]) > 0 {
			items[i], numbers[whole] = numbers[whole][0], numbers[whole][1:]
		}
	}

	l.announceWrite()
	for i := range l.children {
		l.release(i)
	}
	l.items, l.children, l.owned = items, nil, true
	for i, child := range moved {
		if child != nil {
			l.place(child, i)
		}
	}
	l.publish()
}
