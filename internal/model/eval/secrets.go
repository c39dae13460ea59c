package eval

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// Secrets are followed by evaluating once more, with the mask in place of each
// secret that is read. concat and join carry it along among their other parts,
// and any other function of a mask is a mask.

// masking is the state of that second evaluation.
type masking struct {
	masks bool
	// otherAgenda is that of the kind of evaluation which is not under way.
	otherAgenda agenda
	masker      *secret.Masker
}

// Masked returns what evaluate, a call of one of e's methods, gives with secrets masked.
// It needs no key. The value's own name is for the caller to judge.
func (e *Evaluator) Masked(evaluate func() Result) (result Result) {
	e.withMasks(func() { result = evaluate() })
	return result
}

func (e *Evaluator) withMasks(work func()) {
	if e.masks {
		work()
		return
	}
	// Learning the secrets can evaluate, and must see the real values.
	e.secrets()
	swap := func() { e.masks, e.agenda, e.otherAgenda = !e.masks, e.otherAgenda, e.agenda }
	swap()
	defer swap()
	work()
}

func (e *Evaluator) secrets() *secret.Masker {
	switch {
	case e.masker != nil:
	case e.Secrets != nil:
		e.masker = e.Secrets()
	default:
		e.masker = secret.For(e.root)
	}
	return e.masker
}

// Known makes e a secret.Evaluator.
func (e *Evaluator) Known(value any, site secret.Site) any {
	return e.Evaluate(value, Site{Vertex: site.Vertex, Index: site.Index, Edge: site.Edge}).Value
}

var masked = outcome{value: secret.Mask}

func (e *Evaluator) hiddenInput(name string, keys []any, read outcome) outcome {
	if !e.masks {
		return read
	}
	return e.hide(e.masker.HidesInput(name), keys, read)
}

// hidden masks what has been read from a member, at some keys within it.
func (e *Evaluator) hidden(name string, keys []any, read outcome) outcome {
	if !e.masks {
		return read
	}
	return e.hide(e.masker.Hides(name), keys, read)
}

func (e *Evaluator) hide(isSecret bool, keys []any, read outcome) outcome {
	for _, key := range keys {
		text := values.Text(key)
		isSecret = isSecret && !secret.IsPublicPart(text) || e.masker.Hides(text)
	}
	_, isBoolean := read.value.(bool)
	switch h := read.halt; {
	case h != nil && (h.sealed != "" || isSecret && h.gravity >= doubtful):
		return masked
	case h != nil || read.value == nil || isBoolean:
		return read
	case isSecret:
		return masked
	}
	read.value = e.masker.Written(read.value)
	return read
}

// searchedResult masks what the deployment has found out about an entity.
func (e *Evaluator) searchedResult(of entity, plain any) any {
	if !e.masks {
		return plain
	}
	return e.masker.Result(plain, e.Runtime.IsExposed(of.export()))
}

// searched masks a value that has been through a workflow or a script, where only its text can tell a secret.
func (e *Evaluator) searched(plain any) any {
	if !e.masks {
		return plain
	}
	return e.masker.Data(plain)
}

// ofMasks is the outcome of a function that has a mask among its arguments.
func (c *call) ofMasks() outcome {
	if c.name == "concat" || c.name == "join" {
		if out := c.apply(builtins[c.name]); out.halt == nil {
			return out
		}
	}
	return masked
}

// discreet takes the secrets out of a problem about a VALUE. It is for failures alone, as it evaluates again.
func (e *Evaluator) discreet(problem *diag.Problem, v *values.Value, sc *scope) {
	if e.masks || e.root == nil || v == nil || sc.local {
		return
	}
	switch out := e.maskedOutcome(v, sc); {
	case secret.HoldsMask(out.value):
		secret.Blank(problem)
	case out.halt != nil && out.halt.problem != nil && out.halt.problem.Code == problem.Code && secret.HoldsMask(out.halt.problem.Message):
		problem.Message = out.halt.problem.Message
	}
}

func (e *Evaluator) maskedOutcome(v *values.Value, sc *scope) (out outcome) {
	e.withMasks(func() { out = e.evaluate(v, sc) })
	return out
}

// discreetMisfit takes the secrets out of the problem that a value does not fit its cell.
func (e *Evaluator) discreetMisfit(problem diag.Problem, c cell, plain any) diag.Problem {
	if e.masks || e.root == nil {
		return problem
	}
	m := e.secrets()
	if m.HidesInput(c.name) || !data.Equal(m.Written(plain), plain) ||
		c.value != nil && secret.HoldsMask(e.maskedOutcome(c.value, &scope{context: c.context}).value) {
		secret.Blank(&problem)
	}
	return problem
}

// discreetVerdict takes the secrets out of the breach of a filter.
func (e *Evaluator) discreetVerdict(b *breach, validator, subject *values.Value, subjectSite Site, sc *scope) Verdict {
	verdict := Verdict{Needs: b.needs, Actual: b.actual}
	_, arguments, _ := values.CallOf(validator)
	readsSecret := func(v any) bool {
		return firstCall(asValue(v)) != nil && secret.HoldsMask(e.maskedOutcome(asValue(v), sc).value)
	}
	if slices.ContainsFunc(arguments, readsSecret) {
		verdict.Needs = secret.BlankText(b.needs)
		if sc.subject.value == nil {
			verdict.Actual = secret.BlankText(b.actual)
		}
	}
	if subject.Has(graph.PrimitiveKey) {
		return verdict
	}
	if shown := e.Masked(func() Result { return e.Evaluate(subject, subjectSite) }).Value; secret.HoldsMask(shown) {
		verdict.Actual = secret.Mask
	} else if secret.HoldsMask(e.secrets().Written(shown)) {
		// What a record with a secret is compared with has that secret too.
		verdict.Actual, verdict.Needs = secret.Mask, secret.BlankText(b.needs)
	}
	return verdict
}

// transforms reports whether a VALUE has a call whose result need not hold the text of its arguments.
func transforms(v *values.Value) bool {
	parts := itemsOf(v)
	if _, arguments, isCall := values.CallOf(v); isCall {
		name := functionName(v)
		if name != "concat" && name != "join" && !strings.HasPrefix(name, "get_") {
			return true
		}
		parts = arguments
	}
	return slices.ContainsFunc(parts, func(part any) bool { return transforms(asValue(part)) })
}
