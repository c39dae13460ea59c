package values

import (
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// Reader reads literals by their schemas.
type Reader struct {
	// Lenient gives the rules of TOSCA 1.x, and accepts with a warning what its
	// templates commonly write. Without it the rules are those of TOSCA 2.0.
	Lenient bool
	// QuietStrings accepts numbers and booleans as strings, and numbers as
	// versions, with no warning.
	QuietStrings bool
	// YAMLTimestamps accepts YAML's own timestamps even where Lenient is not set.
	YAMLTimestamps bool
	// Foreign is set in someone else's file. A number or a boolean in quotes,
	// True and False then get a warning, in every version.
	Foreign bool
	// Octal reads an integer with a leading zero as YAML 1.1 does.
	Octal bool
	// Unescape reads a leading $$ in a string or key as one $.
	Unescape bool
	// Call returns the call that n is, or nil. It is asked first about every
	// node, keys too. It may be nil.
	Call func(n *yamltree.Node) *Value
	// Validate returns what the validator asks for, such as "at least 1", or ""
	// if it holds or cannot be told yet. It is asked about each part that is
	// free of calls and faults. It may be nil.
	Validate func(validator *Value, subject any, schema *Schema) (needs string)
	// Judge is asked about each error that can be recovered from, and may make it a warning. It may be nil.
	Judge func(diag.Problem) diag.Problem
	// Given is told of each field of a record that is given a value. It may be nil.
	Given func(*Definition)
	// Report takes each error and warning.
	Report func(diag.Problem)
}

// Read returns the value of n, with the defaults of records filled in. what
// starts each message, as in `property "port"`. Each part that has an error
// is Invalid in the result.
func (r *Reader) Read(n *yamltree.Node, s *Schema, what string) *Value {
	if n == nil {
		n = &yamltree.Node{Kind: yamltree.Null}
	}
	w := walk{Reader: r, what: what}
	return w.value(part{Node: n}, s)
}

// walk is one reading of one value.
type walk struct {
	*Reader
	what string
	path []step
	// schema is that of the part being read.
	schema *Schema
	// inKey is set while a map's key is read.
	inKey bool
	// filled counts the parts that defaults have added.
	filled int
	// misfits counts the parts that were kept although they are of the wrong kind.
	misfits int
}

// step leads into a list by index, or with a negative index into a map.
type step struct {
	index int
	key   string
}

func (w *walk) value(p part, s *Schema) *Value {
	if call := w.call(p); call != nil {
		return call
	}
	return w.literal(p, s)
}

func (w *walk) call(p part) *Value {
	if deferred, ok := p.plain.(*Deferred); ok {
		return NewPrimitive(deferred)
	}
	if w.Call == nil {
		return nil
	}
	return w.Call(p.Node)
}

func (w *walk) valueAt(at step, p part, s *Schema) *Value {
	w.path = append(w.path, at)
	v := w.value(p, s)
	w.path = w.path[:len(w.path)-1]
	return v
}

func (w *walk) literal(p part, s *Schema) *Value {
	if w.Lenient && !p.IsScalar() && !s.untyped() && s.Type.isJSON() {
		w.warn(p, newFault(diag.CodeNonStandard, "the type json is for text, and %s is kept as it is", p.Kind).withHint("write it as JSON, in quotes"))
		s = nil
	}
	var v *Value
	misfits, outer := w.misfits, w.schema
	w.schema = s
	if s.untyped() {
		v = w.untyped(p, s)
	} else {
		v = w.typed(p.spelledFor(s.Type), s)
	}
	w.schema = outer
	// No validator can test a value of another kind than it is meant for.
	if w.misfits == misfits && !w.holds(p, v, s) {
		return Invalid
	}
	return v
}

func (w *walk) typed(p part, s *Schema) *Value {
	switch s.Type.Kind {
	case Record:
		return w.record(p, s.Type)
	case List:
		return w.list(p, s)
	case Map:
		return w.mapping(p, s)
	case Range:
		return w.bounds(p)
	default:
		plain, f := w.primitive(w.withoutQuotes(p, s.Type.Kind), s.Type)
		if f != nil && f.Code == diag.CodeWrongType {
			return w.misfit(p, f)
		}
		return w.result(p, plain, f)
	}
}

func (w *walk) untyped(p part, s *Schema) *Value {
	switch {
	case p.isPlain:
		return NewPrimitive(p.plain)
	case p.Kind == yamltree.List:
		return w.list(p, s)
	case p.Kind == yamltree.Map:
		return w.mapping(p, s)
	}
	plain, f := w.anyScalar(p)
	return w.result(p, plain, f)
}

func (w *walk) result(p part, plain any, f *fault) *Value {
	if f != nil {
		return w.fail(p, f)
	}
	return NewPrimitive(plain)
}

// holds reports each validator of s that v breaks.
func (w *walk) holds(p part, v *Value, s *Schema) bool {
	if s == nil || w.Validate == nil || len(s.Validators) == 0 && (s.Type == nil || len(s.Type.Validators) == 0) {
		return true
	}
	subject, ok := Plain(v)
	if !ok {
		return true
	}
	for _, f := range w.broken(subject, s) {
		ok = w.forgives(p, f) && ok
	}
	return ok
}

func (w *walk) broken(subject any, s *Schema) []*fault {
	if w.Validate == nil {
		return nil
	}
	var inherited []*Value
	if s.Type != nil {
		inherited = s.Type.Validators
	}
	var faults []*fault
	for _, validators := range [][]*Value{inherited, s.Validators} {
		for _, validator := range validators {
			if needs := w.Validate(validator, subject, s); needs != "" {
				f := newFault(diag.CodeConstraint, "%s is not %s", s.show(Show(subject)), needs)
				faults = append(faults, f.withNote("the constraint is here", graph.RangeOf(data.MapAt(validator, graph.CallKey))))
			}
		}
	}
	return faults
}

func (w *walk) fail(p part, f *fault) *Value {
	w.tell(w.problem(p, f, diag.Error))
	return Invalid
}

func (w *walk) warn(p part, f *fault) {
	w.tell(w.problem(p, f, diag.Warning))
}

func (w *walk) problem(p part, f *fault, severity diag.Severity) diag.Problem {
	problem := diag.Problem(*f)
	problem.Severity, problem.Range = severity, p.Range()
	if f.Code == diag.CodeWrongType && p.Kind != yamltree.Null && p.Kind != yamltree.Bool {
		shown := p.show()
		problem.Message = strings.Replace(problem.Message, shown+" is not", w.schema.show(shown)+" is not", 1)
	}
	if w.inKey {
		problem.Message = "in a key, " + problem.Message
	}
	if place := w.place(); place != "" {
		problem.Message = place + ": " + problem.Message
	}
	return problem
}

func (w *walk) tell(problem diag.Problem) {
	if w.Report != nil {
		w.Report(problem)
	}
}

// place names the part being read: `property "people", at contacts[0].phone`.
func (w *walk) place() string {
	var path strings.Builder
	for i, s := range w.path {
		switch {
		case s.index >= 0:
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
		case s.key == "" || len(s.key) > shownLength || strings.ContainsAny(s.key, ".[] ") || !strconv.CanBackquote(s.key):
			path.WriteString("[" + Show(s.key) + "]")
		case i > 0:
			path.WriteString("." + s.key)
		default:
			path.WriteString(s.key)
		}
	}
	switch {
	case len(w.path) == 0:
		return w.what
	case w.what == "":
		return "at " + path.String()
	}
	return w.what + ", at " + path.String()
}
