package graph

import (
	"maps"

	"github.com/partitura/partitura/internal/base/data"
)

// Shape says what stands at one place of a Clout. The files shape_*.go hold
// the one description that Check, Schema and the scripts' views all follow.
// A nil *Shape stands for free data.
type Shape struct {
	kind kind
	// fields has the keys of a record. It is nil for a map of freely chosen names.
	fields fields
	// each is the shape of a list's items, or of a map's freely named entries.
	each *Shape
	// byKind gives the shape of the properties of a vertex or an edge.
	byKind fields
	// oneOf has keys of which a record has exactly one.
	oneOf []string
	// either has the shapes, each of another kind, of which one must fit.
	either []*Shape
	// rule returns what is wrong with a datum that has this shape, or "".
	rule func(c *checker, datum any) string
	// name is for a shape that recurs, or contains itself.
	name string

	needed bool
	// open lets a record have further keys.
	open bool
	// coercible makes it free data in a coerced Clout.
	coercible bool

	// The rest is for views, which take a shape that is unseen for free data.
	unseen  bool
	absence absence
}

type fields = map[string]*Shape

// absence says how a script reads a key that is left out.
type absence uint8

const (
	// undefined: it reads as undefined.
	undefined absence = iota
	// omitted: it reads as empty, and is left out when empty.
	omitted
	// written: it reads as empty, but is always written.
	written
	// refused: reading it is an error.
	refused
)

var (
	anything = &Shape{kind: anyKind, unseen: true}
	text     = &Shape{kind: textKind}
	flag     = &Shape{kind: flagKind, unseen: true}
	count    = &Shape{kind: countKind, unseen: true}
	integer  = &Shape{kind: integerKind, unseen: true}
	number   = &Shape{kind: numberKind, unseen: true}
)

// Record returns the shape of a map whose keys have the given shapes.
func Record(shapes map[string]*Shape) *Shape { return record(shapes) }

func record(parts ...fields) *Shape {
	s := &Shape{fields: fields{}}
	for _, part := range parts {
		maps.Copy(s.fields, part)
	}
	return s
}

// mapOf and listOf read as empty where they are left out, unless they are made plain.
func mapOf(each *Shape) *Shape  { return &Shape{absence: omitted, each: each} }
func listOf(each *Shape) *Shape { return &Shape{absence: omitted, each: each, kind: listKind} }

func either(shapes ...*Shape) *Shape { return &Shape{kind: anyKind, unseen: true, either: shapes} }

// with returns a changed copy, which shares the fields.
func (s *Shape) with(change func(*Shape)) *Shape {
	changed := *s
	change(&changed)
	return &changed
}

func (s *Shape) as(a absence) *Shape      { return s.with(func(s *Shape) { s.absence = a }) }
func (s *Shape) must() *Shape             { return s.with(func(s *Shape) { s.needed = true }) }
func (s *Shape) opened() *Shape           { return s.with(func(s *Shape) { s.open = true }) }
func (s *Shape) named(name string) *Shape { return s.with(func(s *Shape) { s.name = name }) }

// plain returns a shape that scripts see as it is stored: undefined if it is left out.
func (s *Shape) plain() *Shape { return s.with(func(s *Shape) { s.unseen = true }) }

func (s *Shape) ruled(rule func(c *checker, datum any) string) *Shape {
	return s.with(func(s *Shape) { s.rule = rule })
}

func (s *Shape) withOneOf(keys ...string) *Shape {
	return s.with(func(s *Shape) { s.oneOf = keys })
}

// all gives several fields one shape.
func all(shape *Shape, keys ...string) fields {
	named := make(fields, len(keys))
	for _, key := range keys {
		named[key] = shape
	}
	return named
}

func texts(keys ...string) fields     { return all(text, keys...) }
func textLists(keys ...string) fields { return all(listOf(text), keys...) }
func flags(keys ...string) fields     { return all(flag, keys...) }
func counts(keys ...string) fields    { return all(count, keys...) }
func freeMaps(keys ...string) fields  { return all(mapOf(nil), keys...) }

// needs names fields that must be there, and hold text.
func needs(keys ...string) fields { return all(text.as(refused).must(), keys...) }

// plainRecord is a record whose fields are all plain.
func plainRecord(parts ...fields) *Shape {
	s := record(parts...)
	for key, shape := range s.fields {
		s.fields[key] = shape.plain()
	}
	return s
}

// member returns the shape that the record gives to a key of entries, or nil.
func (s *Shape) member(key string, entries *data.Map) *Shape {
	if s.byKind != nil && key == PropertiesKey {
		if field := s.byKind[Kind(entries)]; field != nil {
			return field
		}
	}
	return s.fields[key]
}
