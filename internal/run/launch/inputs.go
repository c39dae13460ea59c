package launch

import (
	"fmt"
	"maps"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/script/host"
)

// bindInputs gives the topology the inputs of the earlier runs, then the command's.
func (l *launcher) bindInputs() bool {
	written := graph.Inputs(graph.Topology(l.Root))
	isFirst := l.Workflow == deployment.Install && l.state.Deployed.Clout == ""
	if !isFirst && !graph.IsCoerced(l.Root) && !l.recallInputs(written) {
		return false
	}
	bound, problems := host.Bind(l.ctx, l.Root, l.Script.Inputs, l.Script.Timeout)
	if !l.report(problems...) {
		return false
	}
	given := &data.Map{}
	for name, value := range graph.Inputs(graph.Topology(bound)).All() {
		if !data.Equal(value, written.Get(name)) {
			given.Set(name, data.NewMap("given", value, "was", written.Get(name)))
		}
	}
	l.Root, l.rebound = bound, given.Len() > 0
	if l.Workflow == deployment.Install || l.Workflow == deployment.Update {
		l.state.Inputs.Map = given
	}
	return true
}

// recallInputs sets each input that was given before, unless the Clout's own value of it has changed.
func (l *launcher) recallInputs(written *data.Map) bool {
	inputs, definitions := written.Clone(), graph.Definitions(l.Root)
	types := values.NewTable(definitions)
	validate := func(validator *values.Value, subject any, schema *values.Schema) string {
		needs, _ := eval.TestLiteral(validator, subject, schema, types)
		return needs
	}
	recalled := false
	for name := range l.state.Inputs.All() {
		earlier := data.MapAt(l.state.Inputs.Map, name)
		if _, isGiven := l.Script.Inputs.Values[name]; isGiven || !written.Has(name) || !data.Equal(written.Get(name), earlier.Get("was")) {
			continue
		}
		// A value that cannot be opened passes here, and is reported where it is needed.
		opened, _ := secret.Open(data.MapAt(earlier, "given"))
		plain, _ := values.Plain(opened)
		if definition := types.Definition(data.MapAt(definitions, graph.InputsKey, name)); definition != nil {
			if _, err := values.Conform(plain, &definition.Schema, validate); err != nil {
				return l.refuse("give it anew with -i", "the value that an earlier run gave input %q does not fit this Clout", name)
			}
		}
		inputs.Set(name, earlier.Get("given"))
		recalled = true
	}
	if recalled {
		l.Root = with(l.Root, inputs, "properties", "tosca", "inputs")
	}
	return true
}

// with returns a copy of m that has a value at a path.
func with(m *data.Map, value any, path ...string) *data.Map {
	if len(path) > 1 {
		value = with(data.MapAt(m, path[0]), value, path[1:]...)
	}
	m = m.Clone()
	m.Set(path[0], value)
	return m
}

// bindArguments returns the values of the plan's inputs.
func (l *launcher) bindArguments() (*data.Map, bool) {
	plan := graph.Properties(graph.Vertex(l.Root, graph.PlanID(l.Workflow)))
	definitions, unset := graph.Inputs(plan), &data.Map{}
	for name := range definitions.All() {
		unset.Set(name, values.NewPrimitive(nil))
	}
	var given []eval.Input
	for _, name := range slices.Sorted(maps.Keys(l.Script.Arguments)) {
		if definitions.Has(name) {
			given = append(given, eval.Input{Name: name, Text: l.Script.Arguments[name]})
		}
	}
	// They are read as a topology's would be, in one that has no other inputs.
	options := eval.Options{Scripts: host.NewScripts(l.ctx, l.Root, l.Script.Timeout)}
	stand := with(with(l.Root, unset, "properties", "tosca", "inputs"), definitions, "properties", "tosca", "definitions", "inputs")
	bound, problems := eval.Bind(with(stand, false, "metadata", "partitura", "coerced"), given, options)
	if !l.report(problems...) {
		return nil, false
	}
	inputs, evaluator := &data.Map{}, eval.New(l.Root, options)
	for name, value := range graph.Inputs(graph.Topology(bound)).All() {
		definition := data.MapAt(definitions, name)
		_, isGiven := l.Script.Arguments[name]
		if !isGiven && definition.Has(graph.DefaultKey) {
			value = definition.Get(graph.DefaultKey)
		}
		result := evaluator.Evaluate(value, eval.Site{})
		switch {
		case result.Problem != nil:
			l.report(*result.Problem)
		case result.Unknown != nil, result.Value == nil && data.BoolAt(definition, graph.RequiredKey):
			l.report(diag.Problem{
				Code: diag.CodeUnboundInput, Message: fmt.Sprintf("the required input %q of workflow %q has no value", name, l.Workflow),
				Range: graph.Location(definition), Hint: "give it with -a " + name + "=VALUE",
			})
		}
		inputs.Set(name, result.Value)
	}
	return inputs, l.report()
}
