// Package view shows plain data to JavaScript without converting it.
//
// A view is made when a script first reads a map or a list, and stays with its
// parent, so reading it again gives the same object. The first write to a view
// copies its data and that of each view above it: the view then owns its data.
// Assigning a view elsewhere shares its data, and so ends that ownership. Data
// that no view owns is never changed.
package view

import (
	"math/big"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Beyond this a JavaScript number cannot hold every integer.
const maxSafeInteger = 1 << 53

// Realm makes the views of one JavaScript runtime.
type Realm struct {
	vm *goja.Runtime
	// A map's prototype has no string keys, so that any name is a plain key.
	mapPrototype, listPrototype *goja.Object
	// The prototypes of maps with the shape Ordinary, and of object literals.
	ordinaryPrototype, objectPrototype *goja.Object
	// barren holds maps, each with a key that has been sought in it in vain.
	barren data.Memo[string]
	// edits counts the maps that EditEach has found.
	edits int
}

// NewRealm prepares vm for views.
func NewRealm(vm *goja.Runtime) *Realm {
	r := &Realm{vm: vm, mapPrototype: vm.CreateObject(nil), ordinaryPrototype: vm.NewObject()}
	r.objectPrototype = r.ordinaryPrototype.Prototype()
	asText := func(goja.FunctionCall) goja.Value { return vm.ToValue("[object Object]") }
	_ = r.mapPrototype.SetSymbol(goja.SymToPrimitive, asText)
	r.listPrototype = r.newListPrototype()
	return r
}

// Value returns a datum as a script sees it. The shape may be nil.
func (r *Realm) Value(datum any, shape *graph.Shape) goja.Value {
	if v := r.newView(datum, shape); v != nil {
		return v.base().object
	}
	return r.scalar(datum)
}

// Copy returns a view of the same data as value, which changes on its own.
func (r *Realm) Copy(value goja.Value) goja.Value {
	var shape *graph.Shape
	if v := r.viewOf(value); v != nil {
		shape = v.base().shape
	}
	return r.Value(r.Data(value), shape)
}

func (r *Realm) scalar(datum any) goja.Value {
	switch number := datum.(type) {
	case int64:
		if number > maxSafeInteger || number < -maxSafeInteger {
			return r.vm.ToValue(big.NewInt(number))
		}
	case uint64:
		return r.vm.ToValue(new(big.Int).SetUint64(number))
	}
	return r.vm.ToValue(datum)
}

// newView returns nil for a scalar.
func (r *Realm) newView(datum any, shape *graph.Shape) view {
	switch datum := datum.(type) {
	case *data.Map:
		v := &mapView{node: node{realm: r, shape: shape}, entries: datum}
		v.object = r.vm.NewDynamicObject(v)
		if shape == graph.Ordinary {
			_ = v.object.SetPrototype(r.ordinaryPrototype)
		} else {
			_ = v.object.SetPrototype(r.mapPrototype)
		}
		return v
	case []any:
		v := &listView{node: node{realm: r, shape: shape}, items: datum}
		v.object = r.vm.NewDynamicArray(v)
		_ = v.object.SetPrototype(r.listPrototype)
		return v
	}
	return nil
}

// viewOf returns nil if value is not a view.
func (r *Realm) viewOf(value goja.Value) view {
	object, ok := value.(*goja.Object)
	if !ok {
		return nil
	}
	if p := object.Prototype(); p != r.mapPrototype && p != r.listPrototype && p != r.ordinaryPrototype {
		return nil
	}
	v, _ := object.Export().(view)
	return v
}

type view interface {
	base() *node
	// share returns the data, which from now on is copied before any change.
	share() any
	// own makes the data safe to change in place.
	own()
	// hold stores the data that a child has come to own.
	hold(child view, datum any)
	// rebind shows other data, and reports whether it is of the view's kind.
	rebind(datum any) bool
}

// node is what maps and lists have in common.
type node struct {
	realm  *Realm
	object *goja.Object
	shape  *graph.Shape
	// parent is nil for a view that stands alone or has been replaced.
	parent view
	root   *Root
	// children holds the views made so far, by position. It may be short.
	children []view
	// key or index is the place in the parent.
	key   string
	index int32
	// owned implies that the parent is owned too.
	owned bool
}

func (n *node) base() *node { return n }

func (n *node) child(i int) view {
	if i < len(n.children) {
		return n.children[i]
	}
	return nil
}

// adopt puts child at position i of parent, which has size positions.
func adopt(parent, child view, i, size int) {
	n := parent.base()
	if i >= len(n.children) {
		n.children = append(n.children, make([]view, size-len(n.children))...)
	}
	n.children[i] = child
	child.base().parent = parent
}

// release cuts off the view at position i, whose data is being replaced.
func (n *node) release(i int) {
	if child := n.child(i); child != nil {
		child.base().parent = nil
		n.children[i] = nil
	}
}

func (n *node) disown() {
	n.owned = false
	for _, child := range n.children {
		if child != nil && child.base().owned {
			child.share()
		}
	}
}

// top returns the Root that the view belongs to, or nil.
func (n *node) top() *Root {
	for n.parent != nil {
		n = n.parent.base()
	}
	return n.root
}

// announceWrite must come before each change.
func (n *node) announceWrite() {
	root := n.top()
	if root == nil {
		return
	}
	if root.Locked != "" {
		panic(n.realm.vm.NewTypeError("%s", root.Locked))
	}
	root.writes++
}

// Root is a view whose data the host reads while a script changes it.
type Root struct {
	// Locked, if set, is the message with which writes are refused.
	Locked string

	view   *mapView
	writes int
	// untidy are the maps with deleted entries still in them.
	untidy []*mapView
}

// NewRoot returns a view of entries.
func (r *Realm) NewRoot(entries *data.Map, shape *graph.Shape) *Root {
	root := &Root{view: r.newView(entries, shape).(*mapView)}
	root.view.root = root
	return root
}

// Object returns the view as a script sees it.
func (r *Root) Object() *goja.Object { return r.view.object }

// Writes counts the changes so far.
func (r *Root) Writes() int { return r.writes }

// Current returns the data, which is only good until the next write.
func (r *Root) Current() *data.Map {
	for _, m := range r.untidy {
		m.tidy()
	}
	r.untidy = nil
	return r.view.entries
}

// Replace shows other data. Views keep their places where those still exist.
func (r *Root) Replace(entries *data.Map) {
	r.view.announceWrite()
	r.view.share()
	r.view.rebind(entries)
}
