package view

import "github.com/partitura/partitura/internal/base/data"

// absence says what it means that a key is left out.
type absence uint8

const (
	// undefined: it reads as undefined when it is left out.
	undefined absence = iota
	// omitted: it reads as empty when it is left out, and is left out when empty.
	omitted
	// written: it reads as empty when it is left out, but is always written.
	written
	// refused: the Clout is damaged if it is left out.
	refused
)

// Shape knows what stands at one place of a format, and what may be left out
// there. A nil *Shape stands for free data.
type Shape struct {
	absence absence
	kind    kind
	fields  fields
	// each is the shape of a list's items, or of a map's freely named entries.
	each *Shape
	// byKind gives the shape of the properties of a vertex or an edge.
	byKind fields

	// The rest is for Check alone: views pass over a shape that is unseen.
	unseen, needed bool
	// rule returns what is wrong with a datum, or "". It replaces the test of the kind.
	rule func(c *checker, datum any) string
}

type fields = map[string]*Shape

// Ordinary is free data whose maps have the methods of ordinary objects.
var Ordinary = &Shape{}

func (s *Shape) item() *Shape {
	if s == nil || s == Ordinary {
		return s
	}
	return s.each.seen()
}

func (s *Shape) seen() *Shape {
	if s != nil && s.unseen {
		return nil
	}
	return s
}

// field returns the shape of the entry key of a map that has the shape s.
func (s *Shape) field(key string, entries *data.Map) *Shape {
	if field := s.namedField(key, entries); field != nil {
		return field
	}
	return s.item()
}

func (s *Shape) namedField(key string, entries *data.Map) *Shape {
	if s == nil {
		return nil
	}
	if s.byKind != nil && key == "properties" {
		if field := s.byKind[data.StringAt(data.MapAt(entries, "metadata", "puccini"), "kind")]; field != nil {
			return field
		}
	}
	return s.fields[key].seen()
}

// omits reports whether datum, under key, reads the same when it is left out.
func (s *Shape) omits(key string, field *Shape, datum any) bool {
	if field == nil || field.absence != omitted || s.fields[key] == nil {
		return false
	}
	switch datum := datum.(type) {
	case *data.Map:
		return field.kind == mapKind && datum.Len() == 0
	case []any:
		return field.kind == listKind && len(datum) == 0
	}
	return false
}

// Record returns the shape of a map whose keys have the given shapes.
func Record(shapes map[string]*Shape) *Shape { return record(shapes) }

func record(parts ...fields) *Shape {
	s := &Shape{fields: fields{}}
	for _, part := range parts {
		for key, field := range part {
			s.fields[key] = field
		}
	}
	return s
}

func mapOf(each *Shape) *Shape  { return &Shape{absence: omitted, each: each} }
func listOf(each *Shape) *Shape { return &Shape{absence: omitted, each: each, kind: listKind} }

func (s *Shape) as(absence absence) *Shape {
	changed := *s
	changed.absence = absence
	return &changed
}

// checked returns a shape that only Check knows of.
func (s *Shape) checked() *Shape {
	changed := *s
	changed.unseen = true
	return &changed
}

// must returns a shape whose absence Check reports.
func (s *Shape) must() *Shape {
	changed := *s
	changed.needed = true
	return &changed
}

// maps names fields that hold maps of free data.
func maps(keys ...string) fields { return all(mapOf(nil), keys...) }

var text = &Shape{kind: textKind}

func texts(keys ...string) fields     { return all(text, keys...) }
func textLists(keys ...string) fields { return all(listOf(text), keys...) }

// needs names fields that must be there, and hold text.
func needs(keys ...string) fields { return all(text.as(refused), keys...) }

// all gives several fields one shape.
func all(shape *Shape, keys ...string) fields {
	named := make(fields, len(keys))
	for _, key := range keys {
		named[key] = shape
	}
	return named
}
