package eval

import (
	"iter"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// CheckStatic reports what is wrong whatever the inputs and relationships will
// be. It says nothing about what depends on values.Invalid or on a node with no type.
func CheckStatic(root *data.Map) diag.Problems {
	e := New(root, Options{})
	e.static = true
	return e.Check()
}

// Check reports each value that can be evaluated now and fails, or breaks its definition.
func (e *Evaluator) Check() diag.Problems {
	if e.coerced {
		return nil
	}
	k := newChecker(e)
	tour{Evaluator: e, visit: k.check, callsOnly: !k.anyWide}.all()
	return append(k.problems, e.warnings...).Sorted()
}

type checker struct {
	*Evaluator
	findings
	// anyWide is set if some validator reads the graph or needs a script. If
	// none does, literals need no look, as they were checked when they were read.
	anyWide bool
	wide    map[*values.Schema]bool
}

func newChecker(e *Evaluator) *checker {
	return &checker{Evaluator: e, anyWide: hasWideValidator(e.definitions)}
}

func (k *checker) check(s slot) {
	switch {
	case s.role == superseded:
	case s.role == filter || s.role == condition:
		// Resolution and runs report what goes wrong in the tests that they make.
		if k.static {
			sc := &scope{context: s.context, subject: &outcome{halt: undecided}}
			k.add(k.evaluate(s.value, sc).halt, s.role == condition || k.allowsFaultyCalls())
		}
	case firstCall(s.value) != nil || k.anyWide:
		c, definition := k.cellOfSlot(s)
		for c.self.index = range k.indexesOf(s) {
			k.add(k.verify(c, definition).halt, k.allowsFaultyCalls())
		}
	}
}

// indexesOf yields the instances that a slot has a value for.
func (e *Evaluator) indexesOf(s slot) iter.Seq[int] {
	return func(yield func(int) bool) {
		count := 0
		if s.self.index == anyIndex && (s.role == ordinary || s.self.link != nil) && s.isOnNode() {
			count, _ = e.instanceCount(s.self.vertex)
		}
		if count == 0 {
			yield(s.self.index)
		}
		for i := range count {
			if !yield(i) {
				return
			}
		}
	}
}

// isOnNode tells a node's own values from those of a workflow that targets it.
func (s slot) isOnNode() bool {
	return len(s.path) > 1 && s.path[1].key == s.self.vertex.id
}

// verify settles a cell, and then runs the validators that settling leaves out.
func (k *checker) verify(c cell, definition *values.Definition) outcome {
	var out outcome
	if plain, isLiteral := values.Plain(c.value); isLiteral {
		out.value = plain
	} else {
		out = k.settle(c)
	}
	if out.halt != nil || out.value == nil || !k.anyWide || !k.isWide(c.schema) {
		return out
	}
	h := k.fit(c, out.value, false).halt
	if h != nil && h.problem != nil && h.problem.Range.File == "" {
		h.problem.Range = definition.Range
	}
	if h != nil && h.gravity >= unimplemented {
		out.halt = h
	}
	return out
}

// isWide reports whether some validator in a schema, at any depth, reads the graph or needs a script.
func (k *checker) isWide(schema *values.Schema) bool {
	if wide, known := k.wide[schema]; known {
		return wide
	}
	seen := map[*values.Schema]bool{nil: true}
	for pending := []*values.Schema{schema}; len(pending) > 0; pending = pending[1:] {
		s := pending[0]
		if seen[s] {
			continue
		}
		seen[s] = true
		validators := s.Validators
		if s.Type != nil {
			validators = slices.Concat(validators, s.Type.Validators)
			for _, field := range s.Type.Fields.All() {
				pending = append(pending, &field.Schema)
			}
		}
		if comparerOf(s) != "" || slices.ContainsFunc(validators, reachesOut) {
			return remember(&k.wide, schema, true)
		}
		pending = append(pending, s.KeySchema(), s.EntrySchema())
	}
	return remember(&k.wide, schema, false)
}

// reachesOut reports whether an expression reads the graph or needs a script.
func reachesOut(v *values.Value) bool {
	parts := itemsOf(v)
	if _, arguments, isCall := values.CallOf(v); isCall {
		name := functionName(v)
		if builtins[name].apply == nil && !isLogic(name) && name != "value" {
			return true
		}
		parts = arguments
	}
	return slices.ContainsFunc(parts, func(part any) bool { return reachesOut(asValue(part)) })
}

func hasWideValidator(definitions *data.Map) bool {
	return anyEntry(definitions, func(key string, datum any) bool {
		validators, _ := datum.([]any)
		return key == values.ComparerMetadata || key == "validators" && slices.ContainsFunc(validators, func(v any) bool { return reachesOut(asValue(v)) })
	})
}

// anyEntry reports whether an entry of m, or of the maps within it, passes a test.
func anyEntry(m *data.Map, test func(key string, datum any) bool) bool {
	for key, datum := range m.All() {
		if test(key, datum) || anyEntry(asValue(datum), test) {
			return true
		}
	}
	return false
}
