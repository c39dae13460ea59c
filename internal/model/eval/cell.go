package eval

import (
	"errors"
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// compute is settle without the bookkeeping. Literals were checked when they
// were read, so only calls, and the collections around them, are checked here.
func (e *Evaluator) compute(c cell) outcome {
	if c.value.Has(graph.CallKey) {
		return e.conform(c, e.evaluate(c.value, &scope{context: c.context, expected: c.schema}))
	}
	if plain, ok := values.Plain(c.value); ok {
		return outcome{value: plain, schema: c.schema}
	}
	out := e.collect(c.value, &scope{context: c.context}, func(key any, item *values.Value) outcome {
		return e.settle(c.part(key, item))
	})
	if out.halt != nil {
		return outcome{schema: c.schema, halt: out.halt}
	}
	return e.conform(c, out)
}

// part returns the cell of an item or an entry.
func (c cell) part(key any, item *values.Value) cell {
	schema, field, _ := schemaAt(c.schema, key)
	c.value, c.schema, c.isPart = item, schema, true
	c.required = field == nil && schema != nil && schema.Type != nil || field != nil && field.Required && field.Default == nil
	return c
}

// conform fits a result to its cell, under the validators that need no graph.
// The others may read cells that read this one, so verify runs them afterwards.
func (e *Evaluator) conform(c cell, out outcome) outcome {
	if e.passesCollection(c, out) {
		return out
	}
	if h := out.halt; h != nil {
		if h.gravity < reported && out.schema != nil && c.schema != nil && !values.Assignable(out.schema, c.schema) {
			message := fmt.Sprintf("%s gives a value of type %s, not %s", functionName(c.value), typeName(out.schema), typeName(c.schema))
			if problem, ok := e.tolerates(c, diag.Problem{Code: diag.CodeWrongType, Message: message}); !ok {
				h = h.and(c.fault(problem))
			}
		}
		return outcome{schema: c.schema, halt: h}
	}
	if e.masks && secret.HoldsMask(out.value) {
		return out
	}
	if err := checkSize(out.value); err != nil {
		return halted(newFault(faulty, c.position(), diag.CodeLimit, "%s: %v", c, err))
	}
	switch {
	case out.value == nil && c.required && !isKind(c.schema, values.Null):
		return halted(newFault(doubtful, c.position(), diag.CodeMissingValue, "%s is required, but %s finds no value", c, functionName(c.value)))
	case c.schema == nil || c.schema.Type == nil && len(c.schema.Validators) == 0:
		return out
	case out.value == nil:
		return outcome{schema: c.schema}
	}
	schema := c.schema
	switch {
	case isKind(out.schema, values.Record) && out.schema.Type.DerivesFrom(schema.Type):
		// The fields that a derived type adds stay.
		schema = &values.Schema{Type: out.schema.Type, Validators: schema.Validators}
		c.schema = outermost(schema)
	case !c.value.Has(graph.CallKey), entriesFit(out.schema, schema):
		c.schema = outermost(schema)
	}
	fitted := e.fit(c, out.value, true)
	if fitted.halt == nil && values.HoldsDeferred(fitted.value) {
		c.value, c.schema = values.FromPlain(fitted.value), schema
		return e.compute(c)
	}
	fitted.schema = schema
	return fitted
}

// entriesFit reports whether each entry of a collection of one schema is, as it stands, one of another.
func entriesFit(from, to *values.Schema) bool {
	given, wanted := from.EntrySchema(), to.EntrySchema()
	return isKind(given, values.Record) && wanted != nil && len(wanted.Validators) == 0 && given.Type.DerivesFrom(wanted.Type)
}

// outermost returns a schema that accepts any parts, for a value whose parts
// fit already. They may be of derived types, which plain data does not show.
func outermost(s *values.Schema) *values.Schema {
	if s.Type == nil {
		return s
	}
	t := *s.Type
	t.Entry, t.Fields = nil, t.Fields.Clone()
	for name, field := range s.Type.Fields.All() {
		untyped := *field
		untyped.Schema = values.Schema{}
		t.Fields.Set(name, &untyped)
	}
	return &values.Schema{Type: &t, Key: s.Key, Validators: s.Validators}
}

// fit conforms plain data to a cell's schema. Validators that cannot be told
// yet pass, unless it is not local: then their halts come back with the value.
func (e *Evaluator) fit(c cell, plain any, local bool) outcome {
	var pending *halt
	conformed, err := values.ConformJudged(plain, c.schema, func(validator *values.Value, subject any, schema *values.Schema) string {
		broken, h := e.test(validator, &scope{context: c.context, subject: &outcome{value: subject, schema: schema}, local: local})
		if broken != nil {
			return broken.needs
		}
		if h != nil && (!local || h.gravity >= doubtful) {
			pending = pending.and(h)
		}
		return ""
	}, func(p diag.Problem) diag.Problem {
		if p.Code == diag.CodeConstraint && isAbsentDisk(c, plain) {
			p.Severity, p.Hint = diag.Warning, "the node stays in the topology, for the orchestrator to leave out"
		}
		p, _ = e.tolerates(c, e.discreetMisfit(p, c, plain))
		return p
	})
	problem, _ := errors.AsType[diag.Problem](err)
	// The wider pass follows a local one, so all that can be new is a broken validator.
	if err == nil || !local && problem.Code != diag.CodeConstraint {
		return outcome{value: conformed, schema: c.schema, halt: pending}
	}
	return halted(c.fault(e.discreetMisfit(problem, c, plain)))
}

// fault gives a problem the cell's name and place.
func (c cell) fault(problem diag.Problem) *halt {
	problem.Message, problem.Range = c.String()+": "+problem.Message, c.position()
	return &halt{gravity: faulty, problem: &problem}
}

// position is that of a cell's first call. A Clout keeps none for literals, so
// they take their owner's.
func (c cell) position() diag.Range {
	if at := rangeOfCall(firstCall(c.value)); at.File != "" {
		return at
	}
	return c.self.location()
}

// firstCall returns the first call in v, keys included, or nil.
func firstCall(v *values.Value) *values.Value {
	if v.Has(graph.PrimitiveKey) {
		return nil
	}
	if v.Has(graph.CallKey) {
		return v
	}
	for _, item := range itemsOf(v) {
		item := asValue(item)
		if call := firstCall(item); call != nil {
			return call
		}
		if call := firstCall(data.MapAt(item, graph.EntryKey)); call != nil {
			return call
		}
	}
	return nil
}

func itemsOf(v *values.Value) []any {
	if items := data.ListAt(v, graph.ListKey); items != nil {
		return items
	}
	return data.ListAt(v, graph.MapKey)
}

func asValue(datum any) *values.Value {
	v, _ := datum.(*values.Value)
	return v
}

func isNull(v *values.Value) bool {
	plain, ok := v.Lookup(graph.PrimitiveKey)
	return v == nil || ok && plain == nil
}

func isKind(s *values.Schema, kind values.Kind) bool {
	return s != nil && s.Type != nil && s.Type.Kind == kind
}

func typeName(s *values.Schema) string {
	if s == nil || s.Type == nil {
		return "any"
	}
	if entry := s.Entry; entry != nil && entry.Type != nil {
		return s.Type.Name + " of " + entry.Type.Name
	}
	return s.Type.Name
}

func schemaOf(definition *values.Definition) *values.Schema {
	if definition == nil {
		return nil
	}
	return &definition.Schema
}

func builtinSchema(name string) *values.Schema {
	if name == "" {
		return nil
	}
	return &values.Schema{Type: values.Builtin(name)}
}
