package graph

import "github.com/partitura/partitura/internal/base/data"

// Ordinary is free data whose maps have, in a script, the methods of ordinary objects.
var Ordinary = &Shape{kind: anyKind}

func (s *Shape) seen() *Shape {
	if s != nil && s.unseen {
		return nil
	}
	return s
}

// Item returns the shape that a script sees for a list's items.
func (s *Shape) Item() *Shape {
	if s == nil || s == Ordinary {
		return s
	}
	return s.each.seen()
}

// Field returns the shape that a script sees for a key of entries, which has the shape s.
func (s *Shape) Field(key string, entries *data.Map) *Shape {
	if field := s.NamedField(key, entries); field != nil {
		return field
	}
	return s.Item()
}

// NamedField is like Field, but is nil for a freely chosen name.
func (s *Shape) NamedField(key string, entries *data.Map) *Shape {
	if s == nil {
		return nil
	}
	return s.member(key, entries).seen()
}

// Misfit says how datum is of the wrong kind for the shape, or is "".
func (s *Shape) Misfit(datum any) string {
	if s == nil || s.kind.fits(datum) {
		return ""
	}
	return mustBe(datum, s.kind.String())
}

// WhenAbsent returns the empty collection that a script reads for a field that
// is left out, or nil for undefined. It is not ok if the field must be there.
func (s *Shape) WhenAbsent() (empty any, ok bool) {
	switch {
	case s == nil || s.absence == undefined || s.absence == refused:
		return nil, s == nil || s.absence == undefined
	case s.kind == listKind:
		return []any(nil), true
	}
	return (*data.Map)(nil), true
}

// Omits reports whether datum, under key, reads the same when it is left out.
func (s *Shape) Omits(key string, field *Shape, datum any) bool {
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
