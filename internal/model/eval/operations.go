package eval

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// This file is what the runner needs around an operation.

// Forget drops the results, as the Runtime's answers have changed. Unlike a new
// Evaluator it keeps the indexes of the graph, which can take linear time to build.
func (e *Evaluator) Forget() {
	e.agenda, e.bytesMade = agenda{}, 0
}

// OperationInput evaluates an input of one of SELF's operations, and fits it to its definition.
func (e *Evaluator) OperationInput(value any, site Site, interfaceName, operation, name string) Result {
	within, h := e.contextOf(site)
	out := halted(h)
	if h == nil {
		definition := e.types.Definition(e.inputDefinition(within.self, interfaceName, "operations", operation, name))
		c := e.cellOf(within.self, "input", name, lift(value), definition)
		c.context = within
		out = e.settle(c)
	}
	unknown, problem := out.halt.export()
	return Result{Value: out.value, Unknown: unknown, Problem: problem}
}

// Assignment is an attribute with a value that fits it.
type Assignment struct {
	Of    Entity
	Name  string
	Value any
}

// Assign fits an operation's output to the attribute at a path, such as [SELF,
// port]. Text is read by the attribute's type, as -i reads an input. An
// attribute of SELF that is not declared takes the output as it is.
func (e *Evaluator) Assign(path []any, site Site, output any) (Assignment, error) {
	within, h := e.contextOf(site)
	if h != nil || len(path) < 2 {
		return Assignment{}, fmt.Errorf("%s names no attribute", values.Show(path))
	}
	c := &call{Evaluator: e, scope: &scope{context: within}, name: "get_attribute", args: path}
	found, several, h := c.members(path)
	switch {
	case h != nil && h.problem != nil:
		return Assignment{}, errors.New(h.problem.Message)
	case h != nil || several || found[0].owner.vertex == nil || found[0].nested > 0:
		return Assignment{}, fmt.Errorf("%s is not one whole attribute", values.Show(path))
	}
	m := found[0]
	assignment := Assignment{Of: m.owner.export(), Name: m.name, Value: output}
	definition := e.types.Definition(cmp.Or(e.definition(m.owner, graph.AttributesKey, m.name), e.definition(m.owner, graph.PropertiesKey, m.name)))
	if definition == nil || definition.Type == nil {
		return assignment, nil
	}
	target := e.cellOf(m.owner, "attribute", m.name, nil, definition)
	if text, isText := output.(string); isText {
		var problems diag.Problems
		reader := values.Reader{Lenient: true, QuietStrings: true, Report: func(p diag.Problem) {
			if p.Severity == diag.Error {
				problems = append(problems, p)
			}
		}}
		value := reader.ReadText(text, &definition.Schema, target.String())
		if len(problems) > 0 {
			return assignment, errors.New(problems[0].Message)
		}
		if plain, ok := values.Plain(value); ok {
			output = plain
		}
	}
	out := e.conform(target, outcome{value: output})
	if out.halt != nil && out.halt.problem != nil {
		return assignment, errors.New(out.halt.problem.Message)
	}
	assignment.Value = out.value
	return assignment, nil
}
