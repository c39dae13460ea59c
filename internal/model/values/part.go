package values

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// part is a piece of the value being read. It lets one set of rules serve both
// YAML and plain data: for the latter, Node is made up and has no Items.
type part struct {
	*yamltree.Node
	plain   any
	isPlain bool
}

func plainPart(plain any) part {
	n := &yamltree.Node{Kind: yamltree.Map}
	switch plain.(type) {
	case nil:
		n.Kind = yamltree.Null
	case bool:
		n.Kind = yamltree.Bool
	case int64, uint64:
		n.Kind = yamltree.Int
	case float64:
		n.Kind = yamltree.Float
	case string:
		n.Kind, n.Quoted = yamltree.String, true
	case []any:
		n.Kind = yamltree.List
	}
	if n.IsScalar() {
		n.Text = Text(plain)
	}
	return part{Node: n, plain: plain, isPlain: true}
}

// parts returns a list's items, or a map's keys and values in turn.
func (p part) parts() []part {
	parts := make([]part, 0, len(p.Items))
	for _, item := range p.Items {
		parts = append(parts, part{Node: item})
	}
	switch plain := p.plain.(type) {
	case []any:
		for _, item := range plain {
			parts = append(parts, plainPart(item))
		}
	case *data.Map:
		for key, value := range plain.All() {
			parts = append(parts, plainPart(key), plainPart(value))
		}
	}
	return parts
}

// spelledFor turns a quantity, timestamp, version or range back into what a
// user would write for a value of type t. A map or record takes it as the map
// that it may well be.
func (p part) spelledFor(t *Type) part {
	object, ok := p.plain.(*data.Map)
	if !ok || t.Kind == Map || t.Kind == Record {
		return p
	}
	switch kind := kindOfMap(object); {
	case kind == Range && t.Kind == Range:
		return plainPart(boundsList(object))
	case kind == Scalar && t.Units != nil && !sameUnit(object, t.Units):
		return plainPart(object.Get(StringKey))
	case kind.IsSpelled() && (t.Kind == kind || t.Kind == String):
		return plainPart(object.Get(OriginalKey))
	}
	return p
}

// sameUnit reports whether the unit that a quantity was written in means the
// same in units: "m" may be minutes in one type and metres in another.
func sameUnit(object *data.Map, units *Units) bool {
	return canonicalUnit(object) == units.Canonical && units.Multipliers.Has(data.StringAt(object, "unit"))
}

// show returns the part for a message.
func (p part) show() string {
	switch {
	case p.isPlain:
		return Show(p.plain)
	case p.Kind == yamltree.String:
		return Show(p.Text)
	case p.Kind == yamltree.Null:
		return "null"
	case p.IsScalar():
		return shorten(p.Text, shownLength)
	}
	plain, _ := yamltree.Data(p.Node)
	return Show(plain)
}

// describe returns the part and its kind for a message: `the string "two"`.
func (p part) describe() string {
	kinds := [...]string{
		yamltree.Bool: "the boolean ", yamltree.Int: "the integer ", yamltree.Float: "the float ",
		yamltree.String: "the string ", yamltree.List: "the list ", yamltree.Map: "the map ",
	}
	if p.isPlain && p.Kind == yamltree.Map && KindOf(p.plain) != Map {
		return p.show()
	}
	return kinds[p.Kind] + p.show()
}
