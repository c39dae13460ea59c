package values

import (
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// Defaults may hold records with defaults of their own, so a few small types
// can describe an enormous value.
const mostFilledParts = 1_000_000

// record keeps the fields in the order written, and puts defaults after them.
func (w *walk) record(p part, t *Type) *Value {
	if p.Kind != yamltree.Map {
		return w.misfit(p, newFault(diag.CodeWrongType, "%s is not a map of the properties of %s", p.describe(), t.Name))
	}
	parts := p.parts()
	entries := make([]*Value, 0, t.Fields.Len())
	// settled marks the fields that need neither a default nor a report.
	settled := make([]bool, t.Fields.Len())
	for i := 0; i < len(parts); i += 2 {
		key, content := parts[i], parts[i+1]
		name := w.text(key)
		index := t.Fields.Index(name)
		if index < 0 || !key.IsScalar() {
			kept := Invalid
			if w.unknownField(key, content, t) && key.IsScalar() {
				kept = w.valueAt(step{-1, name}, content, nil)
			} else if meant := t.Fields.Index(spell.Nearest(key.Text, t.Fields.Keys())); meant >= 0 {
				settled[meant] = true
			}
			entries = append(entries, NewEntry(NewPrimitive(name), kept))
			continue
		}
		if _, field := t.Fields.At(index); !w.leavesUnset(content, field) {
			settled[index] = true
			entries = append(entries, NewEntry(NewPrimitive(name), w.field(name, content, field)))
		}
	}
	for i, done := range settled {
		if done {
			continue
		}
		name, field := t.Fields.At(i)
		if v := w.absentField(p, t, name, field); v != nil {
			entries = append(entries, NewEntry(NewPrimitive(name), v))
		}
	}
	return NewMap(entries)
}

// unknownField reports a key, and whether that is forgiven.
func (w *walk) unknownField(key, content part, t *Type) bool {
	shown, hint := key.show(), spell.Hint(key.Text, t.Fields.Keys())
	if content.Kind == yamltree.Null && hint == "" && !strings.ContainsAny(key.Text, ":=") {
		// It may be a value whose key is left out.
		shown = w.schema.show(shown)
	}
	return w.forgives(key, newFault(diag.CodeUnknownProperty, "%s has no property %s", t.Name, shown).withHint(hint))
}

// leavesUnset reports whether p is a blank that counts as leaving the field out.
func (w *walk) leavesUnset(p part, field *Definition) bool {
	return w.Lenient && IsBlank(p.Node, &field.Schema) && (!field.Required || field.Default != nil)
}

func (w *walk) field(name string, p part, field *Definition) *Value {
	if w.Given != nil {
		w.Given(field)
	}
	v := w.valueAt(step{-1, name}, p, &field.Schema)
	if !field.Fixed || field.Default == nil {
		return v
	}
	// What a call gives is tested by Conform, once it is known.
	given, givenOK := Plain(v)
	fixed, fixedOK := Plain(field.Default())
	if givenOK && fixedOK && !Equal(given, fixed, nil) {
		f := newFault(diag.CodeFixedValue, "the property %q is fixed at %s, and cannot be %s", name, Show(fixed), Show(given))
		return w.fail(p, f.withNote("it is fixed here", field.Range))
	}
	return v
}

// absentField returns the value of a field that is not written, or nil.
func (w *walk) absentField(p part, t *Type, name string, field *Definition) *Value {
	var v *Value
	if field.Default != nil {
		v = field.Default()
	}
	switch {
	case v == nil && field.Required:
		if w.forgives(p, newFault(diag.CodeMissingProperty, "the required property %q of %s is missing", name, t.Name).withNote("it is defined here", field.Range)) {
			return nil
		}
		return Invalid
	case v.Len() == 0:
		return nil
	case w.filled > mostFilledParts:
		return Invalid
	}
	if w.count(v) > yamltree.MaxDepth {
		return w.fail(p, newFault(diag.CodeLimit, "the defaults of %s exceed the limit of %d levels of nesting", t.Name, yamltree.MaxDepth))
	}
	if w.filled > mostFilledParts {
		return w.fail(p, newFault(diag.CodeLimit, "the defaults of %s exceed the limit of %d parts in one value", t.Name, mostFilledParts))
	}
	return v
}

// count adds the parts of a default to filled, up to the limit, and returns how deep they nest.
func (w *walk) count(v *Value) (depth int) {
	w.filled++
	for _, form := range [...]string{graph.ListKey, graph.MapKey} {
		for _, item := range data.ListAt(v, form) {
			if inner, ok := item.(*Value); ok && w.filled <= mostFilledParts {
				depth = max(depth, w.count(inner)+1)
			}
		}
	}
	return depth
}
