package eval

import (
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// outcome is what a value comes to: plain data, unless halt is set.
type outcome struct {
	value any
	// schema is the declared type, which may be known when the value is not.
	schema *values.Schema
	halt   *halt
}

// gravity orders the reasons for having no value. Of several, the gravest counts.
type gravity uint8

const (
	// later waits for a running deployment.
	later gravity = iota
	// unlinked waits for a relationship.
	unlinked
	// unimplemented calls a function that has no script. Only coercion minds.
	unimplemented
	// unbound waits for a required input. Only coercion minds.
	unbound
	// reported follows from a fault that the parser has reported.
	reported
	// doubtful is a warning until the value is needed.
	doubtful
	// guardable is an error about data, such as a missing key, unless another
	// operand of and or or decides first.
	guardable
	faulty
)

// halt is why there is no value. It is passed on unchanged from a value to all
// that read it, so a fault is reported once, at its cause.
type halt struct {
	gravity gravity
	unknown *Unknown
	problem *diag.Problem
	// parts are set where two halts were joined.
	parts *[2]*halt
	// sealed is the Sealed of Unknown.
	sealed string
}

// and joins two halts, either of which may be nil.
func (h *halt) and(other *halt) *halt {
	if h == nil || h == other {
		return other
	}
	if other == nil {
		return h
	}
	graver, lesser := h, other
	// Of two inputs the sealed one is named, so that the advice to set the key fits.
	if other.gravity > h.gravity || other.gravity == h.gravity && h.sealed == "" && other.sealed != "" {
		graver, lesser = other, h
	}
	if lesser.problem == nil {
		return graver
	}
	joined := *graver
	joined.parts = &[2]*halt{h, other}
	if h.sealed != "" || other.sealed != "" {
		joined.sealed = digestOf(h.sealed, other.sealed)
	}
	return &joined
}

func (h *halt) export() (*Unknown, *diag.Problem) {
	switch {
	case h == nil:
		return nil, nil
	case h.gravity >= doubtful:
		return nil, h.problem
	case h.unknown == nil:
		return &Unknown{Reason: NeedsAttribute}, nil
	case h.sealed != "":
		unknown := *h.unknown
		unknown.Sealed = h.sealed
		return &unknown, nil
	}
	return h.unknown, nil
}

func (h *halt) hinting(hint string) *halt {
	h.problem.Hint = hint
	return h
}

func halted(h *halt) outcome {
	return outcome{halt: h}
}

func newFault(g gravity, at diag.Range, code, format string, args ...any) *halt {
	return &halt{gravity: g, problem: &diag.Problem{Code: code, Message: fmt.Sprintf(format, args...), Range: at}}
}

func awaiting(g gravity, reason string, of entity, name string) *halt {
	unknown := &Unknown{Reason: reason, Name: name, Index: max(of.index, 0)}
	if of.vertex != nil {
		unknown.Vertex = of.vertex.id
	}
	return &halt{gravity: g, unknown: unknown}
}

func awaitingAttribute(of entity, name string) *halt {
	return awaiting(later, NeedsAttribute, of, name)
}

func awaitingRelationship(of entity, name string) *halt {
	return awaiting(unlinked, NeedsRelationship, of, name)
}

// A hint scans all candidates, so one for each of very many faults would be quadratic.
const maxHints = 200

func (e *Evaluator) hint(word string, candidates func() []string) string {
	if e.hintsMade++; e.hintsMade > maxHints {
		return ""
	}
	return spell.Hint(word, candidates())
}

func rangeOfCall(v *values.Value) diag.Range {
	return graph.RangeOf(data.MapAt(v, graph.CallKey))
}

// findings gathers the problems behind halts, each once.
type findings struct {
	problems diag.Problems
	// final is set where every value is needed now.
	final bool
	seen  map[*halt]bool
	// said keeps a fault in a type from being repeated for each of its nodes.
	said map[finding]bool
}

type finding struct {
	at            diag.Range
	code, subject string
}

// add records the problems of h. Advisory ones are never errors.
func (f *findings) add(h *halt, advisory bool) {
	for pending := []*halt{h}; len(pending) > 0; {
		h, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if h == nil || h.problem == nil && h.parts == nil || !f.final && h.gravity < doubtful || f.seen[h] {
			continue
		}
		remember(&f.seen, h, true)
		if h.parts != nil {
			pending = append(pending, h.parts[1], h.parts[0])
			continue
		}
		problem := *h.problem
		if advisory || h.gravity == doubtful && !f.final {
			problem.Severity = diag.Warning
		}
		key := finding{at: problem.Range, code: problem.Code}
		if h.gravity == unbound {
			key = finding{subject: h.unknown.Name}
		} else if problem.Range.Line == 0 || len(problem.Notes) > 0 {
			key.subject = problem.Message
		}
		if !f.said[key] {
			remember(&f.said, key, true)
			f.problems = append(f.problems, problem)
		}
	}
}

// remember stores a value in a map that is made on first use.
func remember[K comparable, V any](m *map[K]V, key K, value V) V {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
	return value
}
