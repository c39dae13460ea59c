package eval

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// role says what a value in a Clout is for.
type role uint8

const (
	// ordinary values are checked and coerced.
	ordinary role = iota
	// provisional values, such as a requirement's, have a final form elsewhere,
	// so coercion leaves what it cannot work out.
	provisional
	// superseded values are provisional ones whose final form is there to be checked.
	superseded
	// filter and condition values are tests, which stay as they are.
	filter
	condition
)

// slot is one value in a Clout.
type slot struct {
	context
	role       role
	value      *values.Value
	noun, name string
	// define looks the definition up, which most literals never need.
	define func(name string) *data.Map
	// path leads from the root to the value. It is valid during the visit only.
	path []step
}

func (e *Evaluator) cellOfSlot(s slot) (cell, *values.Definition) {
	var definition *values.Definition
	if s.define != nil {
		definition = e.types.Definition(s.define(s.name))
	}
	if definition == nil && s.noun == "attribute" {
		definition = e.attributeDefinition(s.self, s.name)
	}
	c := e.cellOf(s.self, s.noun, s.name, s.value, definition)
	c.context = s.context
	return c, definition
}

// place is a map on the way to values.
type place struct {
	context
	role role
	data *data.Map
	path []step
}

// at shares its path's array with siblings, which is safe in a depth-first walk.
func (p place) at(key string) place {
	p.data, p.path = data.MapAt(p.data, key), append(p.path, step{key: key})
	return p
}

func (p place) item(key string, i int) place {
	p.data, p.path = asValue(data.ListAt(p.data, key)[i]), append(p.path, step{key: key, item: i, inList: true})
	return p
}

func (p place) entries(key string, visit func(name string, entry place)) {
	p = p.at(key)
	for name := range p.data.All() {
		visit(name, p.at(name))
	}
}

func (p place) items(key string, visit func(item place)) {
	for i := range data.ListAt(p.data, key) {
		visit(p.item(key, i))
	}
}

func (p place) as(r role) place {
	p.role = r
	return p
}

func (e *Evaluator) rootPlace() place {
	return place{data: e.root, path: make([]step, 0, 16)}
}
