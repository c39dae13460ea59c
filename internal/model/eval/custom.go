package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

const constraintPrefix = "tosca.constraint."

// custom calls a function or a constraint that is not built in.
func (c *call) custom(pending *halt) outcome {
	if c.local {
		return halted(pending.and(undecided))
	}
	signatures := data.ListAt(data.MapAt(c.definitions, graph.FunctionsKey, c.name), graph.SignaturesKey)
	signature, h := c.matchSignature(signatures, pending != nil)
	if h != nil || pending != nil && len(signatures) > 1 {
		return halted(pending.and(h))
	}
	result := c.types.Schema(data.MapAt(signature, graph.ResultKey))
	script, export := c.implementation(cmp.Or(data.StringAt(signature, graph.RunsKey), c.name))
	if script == "" {
		h := c.fault(unimplemented, diag.CodeUnknownFunction, "this function is not built in and has no script")
		if signature != nil {
			h.problem.Message = c.name + ": this function has no implementation in JavaScript, the only language that can be run"
			h.problem.Hint = `make its "implementation" a .js file that exports evaluate(...arguments)`
		} else if h.problem.Hint = c.hint(c.name, FunctionNames); h.problem.Hint == "" {
			h.problem.Hint = "add one under the metadata key puccini.scriptlet:" + values.FunctionPrefix + c.name
		}
		h.unknown = &Unknown{Reason: NeedsAttribute, Name: c.name}
		pending = pending.and(h)
	}
	if pending != nil {
		return outcome{schema: result, halt: pending}
	}
	out := c.runScript(script, export, c.context, rangeOfCall(c.source), c.args)
	delete(c.reasons, c.source)
	if out.halt != nil && out.halt.problem != nil && c.root != nil && !c.masks && secret.HoldsMask(c.maskedOutcome(c.source, c.scope).value) {
		// The script has worded this message, so it may quote the arguments.
		arguments := &secret.Masker{}
		arguments.Add(c.args)
		out.halt.problem.Message = arguments.Text(out.halt.problem.Message)
	}
	if reason, isText := out.value.(string); isText && export == "validate" {
		remember(&c.reasons, c.source, fmt.Sprintf("a value that %s accepts (%s)", c.name, reason))
		return outcome{value: false}
	}
	if out.halt != nil || result == nil {
		return out
	}
	conformed, err := values.Conform(out.value, result, c.validateLocally)
	if err != nil {
		return halted(c.fault(faulty, diag.CodeWrongType, "its result: %v", err))
	}
	return outcome{value: conformed, schema: result}
}

// implementation returns the script behind a call and the export to run. In a
// validator either kind of script serves, as a function may be a constraint.
func (c *call) implementation(name string) (script, export string) {
	if c.Scripts == nil {
		return "", ""
	}
	prefixes := []string{values.FunctionPrefix, values.ValidationPrefix, constraintPrefix}
	if full, _, _ := values.CallOf(c.source); strings.HasPrefix(full, values.ValidationPrefix) {
		prefixes = append(prefixes[1:], prefixes[0])
	}
	for _, prefix := range prefixes {
		switch {
		case !c.Scripts.Has(prefix + name):
		case prefix == values.FunctionPrefix:
			return prefix + name, "evaluate"
		default:
			return prefix + name, "validate"
		}
	}
	return "", ""
}

// matchSignature returns the first signature that the arguments fit as they are, or else
// once converted, and conforms them to it. If some are not known, only their number counts.
func (c *call) matchSignature(signatures []any, partial bool) (*data.Map, *halt) {
	var (
		firstErr  error
		loose     *data.Map
		converted []any
	)
	for _, item := range signatures {
		signature, _ := item.(*data.Map)
		switch conformed, err := c.fitSignature(signature, partial); {
		case err != nil:
			firstErr = cmp.Or(firstErr, err)
		case !isConverted(c.args, conformed):
			c.args = conformed
			return signature, nil
		case loose == nil:
			loose, converted = signature, conformed
		}
	}
	if loose != nil {
		c.args = converted
		return loose, nil
	}
	switch len(signatures) {
	case 0:
		return nil, nil
	case 1:
		return nil, c.fault(faulty, diag.CodeInvalidArgument, "%v", firstErr)
	}
	return nil, c.fault(faulty, diag.CodeInvalidArgument, "the arguments fit none of its %d signatures; for the first: %v", len(signatures), firstErr)
}

// isConverted reports whether conforming has changed the type of anything but text, which can spell any type.
func isConverted(given, conformed any) bool {
	if list, ok := given.([]any); ok && isList(conformed) {
		other, _ := conformed.([]any)
		return !slices.EqualFunc(list, other, func(a, b any) bool { return !isConverted(a, b) })
	}
	if m := mapOf(given); m != nil {
		return slices.ContainsFunc(m.Keys(), func(key string) bool { return isConverted(m.Get(key), mapOf(conformed).Get(key)) })
	}
	kind := values.KindOf(given)
	return kind != values.String && kind != values.KindOf(conformed)
}

func (c *call) fitSignature(signature *data.Map, partial bool) ([]any, error) {
	mandatory := data.ListAt(signature, graph.ArgumentsKey)
	schemas := slices.Concat(mandatory, data.ListAt(signature, graph.OptionalArgumentsKey))
	count := builtin{least: len(mandatory), most: len(schemas)}
	if data.BoolAt(signature, graph.VariadicKey) {
		count.most = many
	}
	if err := count.checkCount(len(c.args)); err != nil || partial || len(schemas) == 0 {
		return c.args, err
	}
	conformed := make([]any, len(c.args))
	for i, argument := range c.args {
		schema, _ := schemas[min(i, len(schemas)-1)].(*data.Map)
		var err error
		if conformed[i], err = values.Conform(argument, c.types.Schema(schema), c.validateLocally); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return conformed, nil
}

func (e *Evaluator) validateLocally(validator *values.Value, subject any, schema *values.Schema) string {
	needs, _ := TestLiteral(validator, subject, schema, e.types)
	return needs
}

// runScript runs one export of a user's script. What it throws is a problem at the given place.
func (e *Evaluator) runScript(script, export string, within context, at diag.Range, arguments []any) outcome {
	switch {
	case e.suspended:
		return halted(suspension)
	case e.Scripts == nil || !e.Scripts.Has(script):
		return halted(newFault(unimplemented, at, diag.CodeUnknownScript, "there is no script %q", script))
	}
	// The script may evaluate values, and its stack cannot be suspended.
	depth := e.depth
	e.depth = 0
	self := within.self.export()
	value, err := e.Scripts.Call(script, export, Site{self.Vertex, self.Index, self.Edge, within.arguments}, arguments)
	e.depth = depth
	if err == nil {
		return outcome{value: e.searched(value)}
	}
	problem, ok := errors.AsType[diag.Problem](err)
	if problems, _ := errors.AsType[diag.Problems](err); len(problems) > 0 {
		problem, ok = problems[0], true
	}
	if !ok {
		problem = diag.Problem{Code: diag.CodeScriptError, Message: script + ": " + err.Error()}
	}
	problem.Range, problem.Excerpt = at, ""
	return halted(&halt{gravity: faulty, problem: &problem})
}
