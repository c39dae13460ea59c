package values

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// ReadText reads the TEXT of `-i name=TEXT`. For a type that is written as a
// string, and so for a version too, it is that text whatever it looks like.
// Otherwise it is YAML; with no type, text that is not YAML is a string. The
// problems have no place.
func (r *Reader) ReadText(text string, s *Schema, what string) *Value {
	asString := &yamltree.Node{Kind: yamltree.String, Text: text}
	if takesText(s) || s.untyped() && text == "" {
		return r.Read(asString, s, what)
	}
	n, problems := yamltree.Parse("", []byte(text))
	if n != nil && !problems.HasErrors() {
		if s.untyped() && n.IsScalar() && !n.Quoted && n.Text != text {
			// YAML would drop something, as it does from "a #1" and "&a b".
			n = asString
		}
		return r.Read(placedAt(n, asString), s, what)
	}
	if s.untyped() {
		return r.Read(asString, s, what)
	}
	f := newFault(diag.CodeInvalidValue, "%s is not %s in YAML", s.show(Show(text)), s.Type.Kind)
	if len(problems) > 0 {
		f.Message += ": " + problems[0].Message
	}
	w := walk{Reader: r, what: what}
	return w.fail(part{Node: asString}, f)
}

// takesText reports whether the values of s are written as strings.
func takesText(s *Schema) bool {
	return !s.untyped() && (s.Type.Kind == String || s.Type.Kind == Bytes || s.Type.Kind.IsSpelled())
}

// placedAt copies a tree that was parsed from a string, and gives every node
// the place of that string.
func placedAt(n, place *yamltree.Node) *yamltree.Node {
	placed := *n
	placed.File, placed.Line, placed.Column = place.File, place.Line, place.Column
	placed.Items = make([]*yamltree.Node, len(n.Items))
	for i, item := range n.Items {
		placed.Items[i] = placedAt(item, place)
	}
	return &placed
}
