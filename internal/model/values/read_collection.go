package values

import (
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
)

const unboundedWord = "UNBOUNDED"

func (w *walk) list(p part, s *Schema) *Value {
	if p.Kind != yamltree.List {
		return w.misfit(p, mismatch(p, List))
	}
	parts, schema := p.parts(), s.EntrySchema()
	items := make([]*Value, len(parts))
	for i, item := range parts {
		items[i] = w.valueAt(step{index: i}, item, schema)
	}
	return NewList(items)
}

func (w *walk) mapping(p part, s *Schema) *Value {
	if p.Kind != yamltree.Map {
		return w.misfit(p, mismatch(p, Map))
	}
	parts := p.parts()
	entries := make([]*Value, 0, len(parts)/2)
	// Keys that differ in YAML, such as 1 and "1", may be one key once read.
	seen := data.NewOrdered[part](len(parts) / 2)
	for i := 0; i < len(parts); i += 2 {
		written := parts[i]
		key, name := w.key(written, s.KeySchema()), written.Text
		if plain, ok := Plain(key); ok {
			name = Text(plain)
			if first, twice := seen.Lookup(name); twice {
				key = w.fail(written, newFault(diag.CodeDuplicateKey, "the key %s is there twice", Show(name)).withNote("the first is here", first.Range()))
			}
			seen.Set(name, written)
		} else if !written.IsScalar() {
			name = "…"
		}
		entries = append(entries, NewEntry(key, w.valueAt(step{-1, name}, parts[i+1], s.EntrySchema())))
	}
	return NewMap(entries)
}

// key reads a map's key. Without a schema a scalar key is its text. JSON and
// plain data have only strings for keys, so a string may spell any other key.
func (w *walk) key(p part, s *Schema) *Value {
	if call := w.call(p); call != nil {
		return call
	}
	switch {
	case s.untyped() && p.IsScalar():
		text := *p.Node
		text.Kind = yamltree.String
		p.Node = &text
	case p.Quoted && !takesText(s):
		if n, problems := yamltree.Parse("", []byte(p.Text)); n != nil && !problems.HasErrors() {
			p = part{Node: placedAt(n, p.Node)}
		}
	}
	outer := w.inKey
	w.inKey = true
	v := w.literal(p, s)
	w.inKey = outer
	return v
}

// bounds reads a range. One with a call for a bound stays a list, which
// Conform makes a range once it is evaluated.
func (w *walk) bounds(p part) *Value {
	parts := p.parts()
	if p.Kind != yamltree.List || len(parts) != 2 {
		return w.fail(p, mismatch(p, Range).withHint("a range is [LOWER, UPPER] or [LOWER, UNBOUNDED]"))
	}
	whole := &Schema{Type: Builtin("integer")}
	items := []*Value{w.valueAt(step{index: 0}, parts[0], whole), NewPrimitive(unboundedWord)}
	switch upper := parts[1]; {
	case upper.Text == unboundedWord:
	case w.Lenient && strings.EqualFold(upper.Text, unboundedWord):
		w.warn(upper, newFault(diag.CodeNonStandard, "%s should be in upper case", upper.show()).withHint("write "+unboundedWord))
	default:
		items[1] = w.valueAt(step{index: 1}, parts[1], whole)
	}
	lower, lowerOK := Plain(items[0])
	upper, upperOK := Plain(items[1])
	if !lowerOK || !upperOK {
		return NewList(items)
	}
	if upper == unboundedWord {
		upper = Unbounded
	}
	if order, _ := compareNumbers(lower, upper); order > 0 {
		return w.fail(p, newFault(diag.CodeInvalidValue, "the range %s has its upper bound below its lower one", p.show()))
	}
	return NewPrimitive(data.NewMap("lower", lower, "upper", upper))
}
