package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// This file is what the runner needs around an operation.

// Forget drops the results, as the Runtime's answers have changed. Unlike a new
// Evaluator it keeps the indexes of the graph, which can take linear time to build.
func (e *Evaluator) Forget() {
	e.agenda, e.otherAgenda, e.bytesMade = agenda{}, agenda{}, 0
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

// IsOptionalInput reports whether an input of one of SELF's operations is defined with required: false.
func (e *Evaluator) IsOptionalInput(site Site, interfaceName, operation, name string) bool {
	within, h := e.contextOf(site)
	if h != nil {
		return false
	}
	definition := e.types.Definition(e.inputDefinition(within.self, interfaceName, "operations", operation, name))
	return definition != nil && !definition.Required
}

// Assignment is an attribute, or a part of one, with a value that fits it.
type Assignment struct {
	Of    Entity
	Name  string
	Value any
	// Keys lead to the part, and Before is then the whole attribute, or nil if that has no value.
	Keys   []any
	Before any

	schema *values.Schema
}

// Into returns a copy of the whole attribute that has the assigned value.
func (a Assignment) Into(whole any) (any, error) {
	if len(a.Keys) == 0 {
		return a.Value, nil
	}
	key, inner := a.Keys[0], a
	inner.Keys = a.Keys[1:]
	inner.schema, _, _ = schemaAt(a.schema, key)
	earlier, _ := partOf(whole, key)
	part, err := inner.Into(earlier)
	list, isList := whole.([]any)
	if !isList && !isKind(a.schema, values.List) {
		entries := mapOf(whole).Clone()
		entries.Set(values.Text(key), part)
		return entries, err
	}
	switch index, isIndex := indexOf(key); {
	case !isIndex || index > len(list):
		return nil, fmt.Errorf("the attribute %q has a list of %d items there, which cannot get an item %s", a.Name, len(list), values.Show(key))
	case index == len(list):
		return append(slices.Clip(list), part), err
	default:
		return slices.Replace(slices.Clone(list), index, index+1, part), err
	}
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
	case h != nil || several || found[0].owner.vertex == nil:
		return Assignment{}, fmt.Errorf("%s is not one attribute", values.Show(path))
	}
	m := found[0]
	assignment := Assignment{Of: m.owner.export(), Name: m.name, Value: output, Keys: path[len(path)-m.nested:]}
	definition := e.attributeDefinition(m.owner, m.name)
	target := e.cellOf(m.owner, "attribute", m.name, nil, definition)
	assignment.schema = target.schema
	if m.nested > 0 {
		if before, ok := c.fromRuntime(m.owner, m.name); ok {
			assignment.Before = before
		} else if written := c.valueIn(c.holder(m.owner, m.section, m.name), m.name); !isNull(written) {
			assignment.Before = e.settle(e.cellOf(m.owner, "attribute", m.name, written, definition)).orNothing().value
		}
	}
	for _, key := range assignment.Keys {
		if _, _, possible := schemaAt(target.schema, key); !possible {
			return assignment, errors.New(c.impossiblePart(target.schema, key).problem.Message)
		}
		target = target.part(key, target.value)
	}
	var err error
	assignment.Value, err = e.fitOutput(target, output)
	return assignment, err
}

// outputDefinition returns the definition of an output of one of SELF's operations or notifications, or nil.
func (e *Evaluator) outputDefinition(site Site, interfaceName, operation, name string) (entity, *values.Definition) {
	within, h := e.contextOf(site)
	if h != nil || within.self.vertex == nil {
		return entity{}, nil
	}
	in := func(section string) *data.Map {
		return e.interfaceMember(within.self, interfaceName, section, operation, graph.OutputsKey, name)
	}
	return within.self, e.types.Definition(cmp.Or(in(graph.OperationsKey), in(graph.NotificationsKey)))
}

// OutputDefault returns what stands for an output that an operation has not written, or nil.
func (e *Evaluator) OutputDefault(site Site, interfaceName, operation, name string) any {
	self, definition := e.outputDefinition(site, interfaceName, operation, name)
	if definition == nil || definition.Default == nil {
		return nil
	}
	return e.settle(e.cellOf(self, "output", name, definition.Default(), definition)).orNothing().value
}

// CheckOutput reports an output that breaks its own definition.
func (e *Evaluator) CheckOutput(output any, site Site, interfaceName, operation, name string) error {
	self, definition := e.outputDefinition(site, interfaceName, operation, name)
	if definition == nil || output == "" && !definition.Required {
		// NAME= is how a script leaves an optional output without a value.
		return nil
	}
	_, err := e.fitOutput(e.cellOf(self, "parameter", name, nil, definition), output)
	return err
}

func (e *Evaluator) fitOutput(target cell, output any) (any, error) {
	if target.schema == nil || target.schema.Type == nil {
		return output, nil
	}
	output, err := readTexts(target.schema, target.String(), output)
	if err != nil {
		return output, err
	}
	// conform takes the entries of a collection for fitted.
	out := e.fit(target, output, true)
	if out.halt == nil {
		out = e.conform(target, outcome{value: out.value})
	}
	if out.halt != nil && out.halt.problem != nil {
		return output, errors.New(out.halt.problem.Message)
	}
	return out.value, nil
}

// readTexts reads each text in an output by its type, as a playbook gives numbers as text at any depth.
func readTexts(schema *values.Schema, what string, output any) (_ any, err error) {
	if schema == nil || schema.Type == nil {
		return output, nil
	}
	readAt := func(key, part any) any {
		if inner, _, possible := schemaAt(schema, key); possible && err == nil {
			part, err = readTexts(inner, what, part)
		}
		return part
	}
	switch written := output.(type) {
	case string:
		reader := values.Reader{Lenient: true, QuietStrings: true, Report: func(p diag.Problem) {
			if p.Severity == diag.Error && err == nil {
				err = errors.New(p.Message)
			}
		}}
		if plain, ok := values.Plain(reader.ReadText(written, schema, what)); ok && err == nil {
			output = plain
		}
	case []any:
		items := make([]any, len(written))
		for i, item := range written {
			items[i] = readAt(int64(i), item)
		}
		output = items
	case *data.Map:
		entries := &data.Map{}
		for key, entry := range written.All() {
			entries.Set(key, readAt(key, entry))
		}
		output = entries
	}
	return output, err
}
