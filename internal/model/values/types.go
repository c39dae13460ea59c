package values

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
)

// String names the kind for a message, with its article.
func (k Kind) String() string {
	return [...]string{
		Record: "a map", String: "a string", Integer: "an integer", Float: "a float", Boolean: "a boolean",
		Null: "null", Bytes: "Base64 text", Timestamp: "a timestamp", Version: "a version", Range: "a range",
		Scalar: "a number with a unit", List: "a list", Map: "a map",
	}[k]
}

// DerivesFrom reports whether t is other or one of its descendants.
func (t *Type) DerivesFrom(other *Type) bool {
	for ; t != nil; t = t.Parent {
		if t == other {
			return true
		}
	}
	return false
}

// The keys of metadata that name a script.
const (
	ComparerMetadata  = "puccini.comparer"
	ConverterMetadata = "puccini.converter"
)

// Inherit gives a type its metadata, and all that its parent, which is complete, passes on.
func (t *Type) Inherit(metadata *data.Map) {
	parent := cmp.Or(t.Parent, &Type{})
	t.Fields, t.Key, t.Entry, t.Validators, t.Units = parent.Fields, parent.Key, parent.Entry, parent.Validators, parent.Units
	t.Metadata = metadata
	t.Comparer = cmp.Or(data.StringAt(metadata, ComparerMetadata), parent.Comparer)
	t.Converter = cmp.Or(data.StringAt(metadata, ConverterMetadata), parent.Converter)
}

// AddValidators returns the inherited validators and then own. The first to add
// to a list gets the room behind it, so a line of types takes linear time.
func AddValidators(inherited, own []*Value) []*Value {
	if spare := inherited[len(inherited):cap(inherited)]; len(spare) > 0 && spare[0] != nil {
		inherited = slices.Clip(inherited)
	}
	return append(inherited, own...)
}

// KeySchema returns the schema of a map's keys, or nil.
func (s *Schema) KeySchema() *Schema {
	switch {
	case s == nil:
		return nil
	case s.Key == nil && s.Type != nil:
		return s.Type.Key
	}
	return s.Key
}

// EntrySchema returns the schema of a list's items or a map's values, or nil.
func (s *Schema) EntrySchema() *Schema {
	switch {
	case s == nil:
		return nil
	case s.Entry == nil && s.Type != nil:
		return s.Type.Entry
	}
	return s.Entry
}

func (s *Schema) untyped() bool {
	return s == nil || s.Type == nil
}

// Assignable reports whether Conform could accept a value of from as one of
// to. It looks at types alone, not at validators.
func Assignable(from, to *Schema) bool {
	return assignments{}.possible(from, to)
}

// assignments holds the pairs of schemas met so far, as types may be recursive.
// One pair that does not fit decides the whole, so a pair met again can pass.
type assignments map[[2]*Schema]bool

func (seen assignments) possible(from, to *Schema) bool {
	if from.untyped() || to.untyped() || to.Type.isJSON() {
		return true
	}
	source, target := from.Type.Kind, to.Type.Kind
	switch target {
	case String:
		return source != Record && source != List && source != Map && source != Range && source != Null
	case Float:
		return source == Float || source == Integer
	case Bytes, Timestamp:
		return source == target || source == String
	case Version:
		return source == Version || source == String || source == Integer
	case Scalar:
		return source == String || source == Scalar && convertible(from.Type.Units, to.Type.Units)
	case Range:
		return source == Range || source == List
	case List:
		return source == List && seen.contentsFit(from, to)
	case Map, Record:
		return (source == Map || source == Record) && seen.contentsFit(from, to)
	default:
		return source == target
	}
}

func convertible(from, to *Units) bool {
	return from == nil || to == nil || to.Multipliers.Has(from.Canonical)
}

func (seen assignments) contentsFit(from, to *Schema) bool {
	pair := [2]*Schema{from, to}
	if seen[pair] {
		return true
	}
	seen[pair] = true
	if from.Type.Kind != Record || to.Type.Kind != Record {
		return seen.possible(from.EntrySchema(), to.EntrySchema())
	}
	if from.Type.DerivesFrom(to.Type) {
		return true
	}
	for name, wanted := range to.Type.Fields.All() {
		given := from.Type.Fields.Get(name)
		switch {
		case given == nil && wanted.Required && wanted.Default == nil:
			return false
		case given != nil && given.Required && !seen.possible(&given.Schema, &wanted.Schema):
			return false
		}
	}
	for name, given := range from.Type.Fields.All() {
		if given.Required && !to.Type.Fields.Has(name) {
			return false
		}
	}
	return true
}
