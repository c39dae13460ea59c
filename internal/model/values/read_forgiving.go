package values

import (
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// This file reads what is not as its type demands, and yet has a plain meaning.

// forgives reports a fault that the reader can recover from, and whether it is to do so.
func (w *walk) forgives(p part, f *fault) bool {
	problem := w.problem(p, f, diag.Error)
	if w.Judge != nil {
		problem = w.Judge(problem)
	}
	w.tell(problem)
	return problem.Severity == diag.Warning
}

// misfit reports a value of another kind than its type's. If that is forgiven, it is kept as written.
func (w *walk) misfit(p part, f *fault) *Value {
	if !w.forgives(p, f) {
		return Invalid
	}
	w.misfits++
	if bare, ok := p.unquoted(); ok {
		p = bare
	}
	return w.untyped(p, nil)
}

// unquoted returns the number or boolean that stands in quotes, if there is one.
func (p part) unquoted() (part, bool) {
	if p.Kind != yamltree.String || !p.Quoted || p.isPlain {
		return p, false
	}
	bare := *p.Node
	bare.Kind, bare.Quoted = yamltree.KindOf(p.Text), false
	return part{Node: &bare}, bare.Kind != yamltree.String && bare.Kind != yamltree.Null
}

// withoutQuotes takes a number or boolean of the wanted kind out of its quotes, in a foreign file.
func (w *walk) withoutQuotes(p part, wanted Kind) part {
	if !w.Foreign || wanted != Integer && wanted != Float && wanted != Boolean {
		return p
	}
	bare, ok := p.unquoted()
	if !ok || (bare.Kind == yamltree.Bool) != (wanted == Boolean) || bare.Kind == yamltree.Float && wanted == Integer {
		return p
	}
	w.warn(p, newFault(diag.CodeNonStandard, "%s is read as %s", p.describe(), wanted).withHint("write "+p.Text+", without quotes"))
	return bare
}

// withoutLeadingZero settles what 0644 means, on which YAML 1.1 and 1.2 disagree.
func (w *walk) withoutLeadingZero(p part) part {
	digits := strings.TrimLeft(p.Text, "+-")
	if p.Kind != yamltree.Int || p.isPlain || len(digits) < 2 || digits[0] != '0' || digits[1] > '9' {
		return p
	}
	decimal, fits := p.Int()
	octal, err := strconv.ParseInt(p.Text, 8, 64)
	if !fits || err == nil && octal == decimal {
		return p
	}
	if !w.Octal || err != nil {
		f := newFault(diag.CodeLeadingZero, "%s is read as the decimal number %d", p.Text, decimal).withHint("write " + strconv.FormatInt(decimal, 10))
		if err == nil && octal > 0 {
			f.Hint += ", or 0o" + strconv.FormatInt(octal, 8) + " for octal"
		}
		w.warn(p, f)
		return p
	}
	read := *p.Node
	read.Text = strconv.FormatInt(octal, 10)
	w.warn(p, newFault(diag.CodeLeadingZero, "%s is octal, and is read as %d", p.Text, octal).withHint("write "+read.Text+", or for text "+Show(p.Text)))
	return part{Node: &read}
}

// isJSON reports whether t is TOSCA's json, which is text that templates also write as the data itself.
func (t *Type) isJSON() bool {
	for ; t != nil && t.Kind == String; t = t.Parent {
		if t.Name == "tosca::json" {
			return true
		}
	}
	return false
}

// IsBlank reports whether n is how tools write "no value" for a schema: null,
// or the empty string where no string can stand.
func IsBlank(n *yamltree.Node, s *Schema) bool {
	if s.untyped() || s.Type.Kind == Null {
		return false
	}
	return n.Kind == yamltree.Null || n.Kind == yamltree.String && n.Text == "" && s.Type.Kind != String && s.Type.Kind != Bytes
}

// IsValid reports whether no part of v is Invalid.
func IsValid(v *Value) bool {
	return !holdsInvalid(v)
}

func holdsInvalid(datum any) bool {
	switch datum := datum.(type) {
	case []any:
		return slices.ContainsFunc(datum, holdsInvalid)
	case *Value:
		for key, part := range datum.All() {
			if key == invalidKey || key != graph.PrimitiveKey && holdsInvalid(part) {
				return true
			}
		}
	}
	return false
}
