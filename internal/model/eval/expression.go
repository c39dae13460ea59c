package eval

import (
	"errors"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// context is all that a value's outcome depends on, apart from the Clout.
type context struct {
	self entity
	// parameters declares the inputs of the workflow at hand, and arguments
	// gives their values.
	parameters, arguments *data.Map
}

// scope is the context of one expression.
type scope struct {
	context
	// subject is the value under test, in a validator.
	subject *outcome
	// expected is the type that the result must have, if that is known.
	expected *values.Schema
	// filtering is set where candidates are tested, which may lack a property
	// or have it with another type.
	filtering bool
	// local leaves out the graph and users' scripts.
	local bool
}

var undecided = &halt{gravity: later}

// call is one call, with its arguments evaluated.
type call struct {
	*Evaluator
	*scope
	name   string
	source *values.Value
	args   []any
	// schema is the declared type of the first argument that has one.
	schema *values.Schema
}

func (c *call) fault(g gravity, code, format string, args ...any) *halt {
	h := newFault(g, rangeOfCall(c.source), code, format, args...)
	h.problem.Message = c.name + ": " + h.problem.Message
	if code == diag.CodeInvalidArgument || code == diag.CodeInvalidIndex || code == diag.CodeWrongType {
		c.discreet(h.problem, c.source, c.scope)
	}
	return h
}

// splitName returns a call's name without its prefix, and whether the value
// under test is its unwritten first argument.
func splitName(full string) (name string, implicit bool) {
	if name, ok := strings.CutPrefix(full, values.ValidationPrefix); ok {
		return name, !isLogic(name)
	}
	return strings.TrimPrefix(strings.TrimPrefix(full, values.FunctionPrefix), "$"), false
}

func functionName(v *values.Value) string {
	full, _, _ := values.CallOf(v)
	name, _ := splitName(full)
	return name
}

func (e *Evaluator) evaluate(v *values.Value, sc *scope) outcome {
	if plain, ok := v.Lookup(graph.PrimitiveKey); ok {
		return outcome{value: plain}
	}
	if v.Has(graph.CallKey) {
		return e.invoke(v, sc)
	}
	return e.collect(v, sc, func(_ any, item *values.Value) outcome { return e.evaluate(item, sc) })
}

// collect evaluates a list or a map. It goes on after a halt, to find all faults.
func (e *Evaluator) collect(v *values.Value, sc *scope, part func(key any, item *values.Value) outcome) outcome {
	var pending *halt
	switch {
	case v.Has(graph.ListKey):
		items := itemsOf(v)
		list := make([]any, len(items))
		for i, item := range items {
			out := part(int64(i), asValue(item))
			list[i], pending = out.value, pending.and(out.halt)
		}
		if pending != nil {
			return outcome{schema: builtinSchema("list"), halt: pending.madeFrom(list)}
		}
		return outcome{value: list}
	case v.Has(graph.MapKey):
		entries := data.NewOrdered[any](len(itemsOf(v)))
		for _, item := range itemsOf(v) {
			keyValue := data.MapAt(asValue(item), graph.EntryKey)
			key := e.evaluate(keyValue, sc)
			text := values.Text(key.value)
			if key.halt == nil && entries.Has(text) && (!e.masks || !secret.HoldsMask(text)) {
				key.halt = newFault(faulty, rangeOfCall(firstCall(v)), diag.CodeDuplicateKey, "two keys of a map evaluate to %q", text)
				e.discreet(key.halt.problem, keyValue, sc)
			}
			out := part(text, asValue(item))
			if pending = pending.and(key.halt).and(out.halt); key.halt == nil {
				entries.Set(text, out.value)
			}
		}
		if pending != nil {
			return halted(pending.madeFrom(entries))
		}
		return outcome{value: entries}
	case v.Has(graph.SealedKey):
		return e.unseal(v, sc)
	case v.Has("$invalid"):
		return halted(&halt{gravity: reported})
	}
	return halted(newFault(faulty, sc.self.location(), diag.CodeInvalidClout, "a value has none of the keys $primitive, $list, $map and $functionCall"))
}

// operands evaluates the arguments of a call, the unwritten one included.
func (e *Evaluator) operands(v *values.Value, sc *scope) (name string, operands []outcome) {
	full, arguments, _ := values.CallOf(v)
	name, implicit := splitName(full)
	operands = make([]outcome, 1, len(arguments)+1)
	for _, argument := range arguments {
		within := sc
		if before := operands[len(operands)-1].schema; isKind(before, values.Scalar) {
			// A sum of written quantities has the type of the one that it stands beside.
			within = new(*sc)
			within.expected = before
		}
		operands = append(operands, e.evaluate(asValue(argument), within))
	}
	if name == "valid_values" {
		// Profiles ported from 1.x write the bare list, with no $value before it.
		implicit = implicit || sc.subject != nil && (len(arguments) != 2 || !mayBeList(operands[2]))
		if implicit {
			operands = append(operands[:1], listOf(operands[1:]))
		}
	}
	if !implicit {
		return name, operands[1:]
	}
	if sc.subject == nil {
		operands[0] = halted(newFault(faulty, rangeOfCall(v), diag.CodeMisplacedKeyword, "%s: there is no value under test here", name))
	} else {
		operands[0] = *sc.subject
	}
	return name, operands
}

func mayBeList(out outcome) bool {
	return isList(out.value) || out.halt != nil
}

func listOf(outcomes []outcome) outcome {
	var pending *halt
	list := make([]any, len(outcomes))
	for i, out := range outcomes {
		list[i], pending = out.value, pending.and(out.halt)
	}
	return outcome{value: list, halt: pending}
}

func (e *Evaluator) invoke(v *values.Value, sc *scope) outcome {
	name, operands := e.operands(v, sc)
	c := &call{Evaluator: e, scope: sc, name: name, source: v, args: make([]any, len(operands))}
	var pending *halt
	for i, operand := range operands {
		c.args[i], pending = operand.value, pending.and(operand.halt)
		if c.schema == nil {
			c.schema = operand.schema
		}
	}
	if e.masks && pending == nil && secret.HoldsMask(c.args) {
		return c.ofMasks()
	}
	out := c.perform(operands, pending)
	if out.halt != nil && out.halt.sealed != "" {
		out.halt = out.halt.madeFrom(name, c.args)
	}
	return out
}

func (c *call) perform(operands []outcome, pending *halt) outcome {
	name := c.name
	f, isBuiltin := builtins[name]
	if !isBuiltin {
		return c.custom(pending)
	}
	if err := f.checkCount(len(operands)); err != nil {
		return halted(c.fault(faulty, diag.CodeInvalidArgument, "%v", err))
	}
	if name == "equal" && c.static && !c.filtering {
		if h := c.checkComparable(operands[0], operands[1]); h != nil {
			return halted(h)
		}
	}
	switch {
	case isLogic(name):
		return c.logic(operands)
	case name == "value":
		return c.valueUnderTest(operands, pending)
	case f.apply == nil && c.local:
		return halted(pending.and(undecided))
	case f.apply == nil:
		return c.query(operands, pending)
	case pending != nil:
		return outcome{schema: f.resultFor(name, operands), halt: pending}
	}
	return c.apply(f)
}

func (c *call) apply(f builtin) outcome {
	for i, argument := range c.args {
		if argument == nil && !f.takesNull {
			return c.unsetArgument(f, i)
		}
	}
	value, err := f.apply(c)
	if err == nil {
		return outcome{value: value}
	}
	if stopped, ok := errors.AsType[haltError](err); ok {
		return halted(stopped.halt)
	}
	if coded, ok := errors.AsType[codedError](err); ok {
		return halted(c.fault(faulty, coded.code, "%v", err))
	}
	if c.filtering {
		return f.miss()
	}
	if errors.Is(err, errDivisionByZero) {
		return halted(c.fault(guardable, diag.CodeInvalidArgument, "%v", err))
	}
	return halted(c.fault(faulty, diag.CodeInvalidArgument, "%v", err))
}

// unsetArgument is the outcome of a function of something that has no value.
func (c *call) unsetArgument(f builtin, i int) outcome {
	switch {
	case c.subject != nil && !c.filtering:
		// As with a whole property, a validator says nothing about what is unset.
		return halted(undecided)
	case c.filtering || f.result == "boolean":
		return f.miss()
	}
	return halted(c.fault(doubtful, diag.CodeMissingValue, "argument %d has no value", i+1))
}

// haltError carries a halt out of a function that returns errors.
type haltError struct{ halt *halt }

func (haltError) Error() string { return "the value is not known" }

func isLogic(name string) bool {
	return name == "and" || name == "or" || name == "not" || name == "xor"
}

// logic is three-valued: one operand may decide, whatever others wait for.
func (c *call) logic(operands []outcome) outcome {
	var pending *halt
	trues, falses := 0, 0
	for i, operand := range operands {
		switch truth, isBoolean := operand.value.(bool); {
		case operand.halt != nil:
			pending = pending.and(operand.halt)
		case truth:
			trues++
		case isBoolean || c.filtering:
			falses++
		default:
			pending = pending.and(c.fault(faulty, diag.CodeInvalidArgument, "argument %d is %s, not a boolean", i+1, values.Show(operand.value)))
		}
	}
	decided := c.name == "and" && falses > 0 || c.name == "or" && trues > 0
	if pending != nil && (!decided || pending.gravity == faulty) {
		return outcome{schema: builtinSchema("boolean"), halt: pending}
	}
	switch c.name {
	case "and":
		return outcome{value: falses == 0}
	case "or":
		return outcome{value: trues > 0}
	case "not":
		return outcome{value: trues == 0}
	}
	return outcome{value: trues == 1}
}

func (c *call) valueUnderTest(keys []outcome, pending *halt) outcome {
	switch {
	case c.subject == nil:
		return halted(c.fault(faulty, diag.CodeMisplacedKeyword, "there is no value under test outside a validation clause"))
	case pending != nil:
		return halted(pending)
	}
	return c.descend(*c.subject, listOf(keys).value.([]any))
}
