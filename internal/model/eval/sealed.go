package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// opened returns what a sealed VALUE stands for, the same each time, or else the VALUE itself.
func (e *Evaluator) opened(v *values.Value) *values.Value {
	if !v.Has(graph.SealedKey) {
		return v
	}
	key := memberKey{holder: v}
	if known := e.lifted[key]; known != nil {
		return known
	}
	if opened, err := secret.Open(v); err == nil {
		v = opened
	}
	return remember(&e.lifted, key, v)
}

// unseal evaluates a sealed VALUE. Without its key it is like an input that has no value.
func (e *Evaluator) unseal(v *values.Value, sc *scope) outcome {
	name := e.inputSealedAs(v)
	if opened := e.opened(v); opened != v {
		return e.hiddenInput(name, nil, e.evaluate(opened, sc))
	}
	_, err := secret.Open(v)
	h := newFault(unbound, diag.Range{}, diag.CodeUnboundInput, "the input %q cannot be read: %v", name, err).hinting(secret.KeyHint(name))
	if errors.Is(err, secret.ErrNoKey) {
		h.unknown, h.sealed = &Unknown{Reason: NeedsInput, Name: name}, digestOf(data.StringAt(v, graph.SealedKey))
	} else {
		h.gravity, h.problem.Code, h.problem.Hint = faulty, diag.CodeInvalidClout, "give the value again with -i "+name+"=VALUE"
	}
	return e.hiddenInput(name, nil, halted(h))
}

// inputSealedAs prefers the very VALUE, as two inputs may have equal ones.
func (e *Evaluator) inputSealedAs(v *values.Value) (found string) {
	for name, item := range graph.Inputs(graph.Topology(e.root)).All() {
		if asValue(item) == v {
			return name
		} else if found == "" && data.Equal(item, v) {
			found = name
		}
	}
	return found
}

// madeFrom adds to the digest of a halt for a sealed input all else that the value is made from.
func (h *halt) madeFrom(parts ...any) *halt {
	if h == nil || h.sealed == "" {
		return h
	}
	noted := *h
	noted.sealed = digestOf(h.sealed, values.Text(parts))
	return &noted
}

func digestOf(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:16])
}
