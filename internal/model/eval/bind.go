package eval

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// Input is a value for one of the topology's inputs.
type Input struct {
	Name string
	// Text is the value as given with -i. Node, from a file, wins if it is set.
	Text string
	Node *yamltree.Node
	// At is the place of the name, in a file.
	At diag.Range
}

// Bind returns a new root in which inputs have the given values, read by their
// declared types. Of two values for one input the later counts. Derived data
// is left for the caller to rebuild. The root is nil if there are errors.
func Bind(root *data.Map, inputs []Input, options Options) (*data.Map, diag.Problems) {
	if len(inputs) == 0 {
		return root, nil
	}
	if graph.IsCoerced(root) {
		return nil, diag.Problems{{
			Code:    diag.CodeCoercedClout,
			Message: "this Clout is coerced, so its values are final and it takes no inputs",
			Hint:    "give the inputs to the Clout from before tosca.coerce or --coerce",
		}}
	}
	latest := &data.Ordered[Input]{}
	for _, input := range inputs {
		latest.Set(input.Name, input)
	}
	e, d := New(root, options), newEditor(root)
	var problems diag.Problems
	for name, input := range latest.All() {
		value, faults := e.readInput(input)
		if len(faults) > 0 && e.maySpell(input) {
			for i := range faults {
				secret.Blank(&faults[i])
			}
		}
		problems = append(problems, faults...)
		d.set(steps(graph.PropertiesKey, graph.ToscaKey, graph.InputsKey, name), value)
	}
	if !problems.HasErrors() {
		k := newChecker(New(d.edited, options))
		tour{Evaluator: k.Evaluator, visit: func(s slot) {
			if latest.Has(s.name) {
				k.check(s)
			}
		}}.topology(graph.InputsKey, "input")
		problems = append(problems, k.problems...)
	}
	if problems.HasErrors() {
		return nil, problems.Sorted()
	}
	return d.edited, problems.Sorted()
}

// maySpell reports whether an input, which need not be valid, may have a secret in it.
func (e *Evaluator) maySpell(input Input) bool {
	text := input.Text
	if input.Node != nil {
		plain, _ := yamltree.Data(input.Node)
		text = values.Text(plain)
	}
	return e.secrets().HidesInput(input.Name) || e.secrets().MayHold(text)
}

func (e *Evaluator) readInput(input Input) (*values.Value, diag.Problems) {
	declared := graph.Inputs(graph.Topology(e.root))
	if !declared.Has(input.Name) {
		return nil, diag.Problems{unknownInput(input, declared.Keys())}
	}
	definition := e.types.Definition(data.MapAt(e.definitions, graph.InputsKey, input.Name))
	if definition == nil {
		definition = &values.Definition{}
	}
	var problems diag.Problems
	report := func(p diag.Problem) {
		// An input has no TOSCA version, so there is no standard form to ask of it.
		if p.Severity == diag.Error || p.Code != diag.CodeNonStandard {
			if p.Range.File == "" {
				p.Range = cmp.Or(input.Node.Range(), definition.Range)
			}
			problems = append(problems, p)
		}
	}
	reader := values.Reader{Lenient: true, QuietStrings: true, Judge: e.judge, Report: report}
	reader.Validate = func(validator *values.Value, subject any, schema *values.Schema) string {
		needs, err := TestLiteral(validator, subject, schema, e.types)
		if problem, ok := errors.AsType[diag.Problem](err); ok {
			report(problem)
		}
		return needs
	}
	what := fmt.Sprintf("input %q", input.Name)
	var value *values.Value
	switch {
	case definition.Fixed:
		report(diag.Problem{Code: diag.CodeFixedValue, Message: fmt.Sprintf("%s is fixed to %s", what, spellOut(e.valueIn(declared, input.Name)))})
	case input.Node == nil && !utf8.ValidString(input.Text):
		report(diag.Problem{Code: diag.CodeEncoding, Message: what + ": the value is not UTF-8 text"})
	case input.Node == nil:
		value = reader.ReadText(input.Text, &definition.Schema, what)
	case input.Node.Kind == yamltree.Null && !definition.Required:
		value = values.NewPrimitive(nil)
	default:
		value = reader.Read(input.Node, &definition.Schema, what)
	}
	return value, problems
}

func unknownInput(input Input, declared []string) diag.Problem {
	hint := spell.Hint(input.Name, declared)
	if end := strings.IndexAny(input.Name, ":="); end > 0 {
		// With a slip in the separator, the value has become part of the name.
		input.Name, hint = input.Name[:end+1]+secret.Mask, `write "NAME: VALUE" in a file, and NAME=VALUE after -i`
	}
	switch {
	case hint != "":
	case len(declared) == 0:
		hint = "the template declares no inputs"
	case len(declared) <= itemsShown:
		hint = "the inputs are " + strings.Join(declared, ", ")
	}
	return diag.Problem{Code: diag.CodeUnknownInput, Message: fmt.Sprintf("unknown input %q", input.Name), Range: cmp.Or(input.At, input.Node.Range()), Hint: hint}
}
