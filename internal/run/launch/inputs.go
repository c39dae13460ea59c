package launch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/script/host"
)

func withInputs(root, inputs *data.Map) *data.Map {
	return data.With(root, []string{graph.PropertiesKey, graph.ToscaKey, graph.InputsKey}, inputs)
}

// bindInputs gives the topology the inputs of the earlier runs, then the command's.
func (l *launcher) bindInputs() bool {
	loaded := graph.Inputs(graph.Topology(l.Root))
	// A stored Clout has the values of its run in the place of its own.
	own := loaded.Clone()
	for name := range l.version.Given.All() {
		if own.Has(name) {
			own.Set(name, data.MapAt(l.version.Given.Map, name).Get(deployment.WasKey))
		}
	}
	// The two parts of a source let a stored Clout under other inputs be known for the file that it came from.
	ofClout, _, isKnown := strings.Cut(l.version.Source, " ")
	if !isKnown {
		ofClout = l.digestOf(withInputs(l.Root, nil))
	}
	l.dropUndeployed(ofClout)
	l.moveInputs()
	remembered, named := l.state.Inputs.Clone(), l.Script.Inputs.Names(l.Root)
	if l.Workflow == deployment.Install && l.state.Deployed.Clout == "" || graph.IsCoerced(l.Root) {
		remembered = &data.Map{}
	}
	if !l.forgetInputs(remembered) {
		return false
	}
	recalled := l.recallInputs(remembered, own, named)
	bound, problems := host.Bind(l.ctx, withInputs(l.Root, recalled), l.Script.Inputs, l.Script.Timeout)
	if !l.report(problems...) {
		return false
	}
	// This Clout may be the first to say that a remembered value is a secret.
	bound, err := secret.SealBound(bound)
	if faults, _ := errors.AsType[diag.Problems](err); !l.report(faults...) {
		return false
	}
	inputs := graph.Inputs(graph.Topology(bound))
	for name := range remembered.Clone().All() {
		if inputs.Has(name) && !slices.Contains(named, name) {
			remembered.Set(name, data.With(data.MapAt(remembered, name), []string{deployment.GivenKey}, inputs.Get(name)))
			l.noteUndeployed(name)
		}
	}
	for _, name := range slices.Sorted(slices.Values(named)) {
		if earlier := data.MapAt(remembered, name); inputs.Has(name) && !data.Equal(earlier.Get(deployment.GivenKey), inputs.Get(name)) {
			remembered.Set(name, data.NewMap(deployment.GivenKey, inputs.Get(name), deployment.WasKey, own.Get(name), deployment.RunKey, int64(l.state.Run.Number+1)))
		}
	}
	l.Root, l.rebound, l.version.Given.Map = bound, !data.Equal(inputs, loaded), remembered
	if l.Workflow == deployment.Install || l.Workflow == deployment.Update {
		l.state.Inputs.Map = remembered
	}
	l.version.Source = ofClout + " " + l.digestOf(inputs)
	return l.report()
}

// dropUndeployed lets a run of the deployed Clout go back to its inputs too, from those of an update that has not succeeded.
func (l *launcher) dropUndeployed(ofClout string) {
	s := l.state
	isDeployed := l.version.Clout == s.Deployed.Clout || strings.HasPrefix(s.Deployed.Source, ofClout+" ")
	// An uninstall goes nowhere, and must not take the older secrets for renewed ones.
	if !isDeployed || !s.Installed || s.Unfinished == "" || l.To != nil || l.Workflow == deployment.Uninstall {
		return
	}
	named := slices.Concat(l.Script.Inputs.Names(l.Root), l.Forget)
	for name := range s.Inputs.All() {
		if run, isUndeployed := l.undeployedIn(name); isUndeployed && !slices.Contains(named, name) && graph.Inputs(graph.Topology(l.Root)).Has(name) {
			l.launch.Notices = append(l.launch.Notices, fmt.Sprintf("input %q goes back to its deployed value; -i gives it that of run %d again", name, run))
		}
	}
	s.Inputs = s.Deployed.Given
}

// undeployedIn returns the run that gave an input its remembered value, and whether no update with that has succeeded.
func (l *launcher) undeployedIn(name string) (run int, isUndeployed bool) {
	remembered := data.MapAt(l.state.Inputs.Map, name)
	run, _ = data.IntAt(remembered, deployment.RunKey)
	return max(run, 1), !data.Equal(remembered.Get(deployment.GivenKey), data.MapAt(l.state.Deployed.Given.Map, name).Get(deployment.GivenKey))
}

// noteUndeployed tells of a remembered value that only an unfinished update was given, as it may be why that failed.
func (l *launcher) noteUndeployed(name string) {
	if run, isUndeployed := l.undeployedIn(name); isUndeployed && l.Workflow == deployment.Update && l.To == nil && l.state.Unfinished == deployment.Update {
		l.launch.Notices = append(l.launch.Notices, fmt.Sprintf("input %q keeps the value that run %d was given; -i gives it another, and update --deployed goes back", name, run))
	}
}

func (l *launcher) forgetInputs(remembered *data.Map) bool {
	declared := graph.Inputs(graph.Topology(l.Root))
	for _, name := range l.Forget {
		if !remembered.Has(name) && !declared.Has(name) {
			l.report(diag.Problem{
				Code: diag.CodeUnknownInput, Message: fmt.Sprintf("--forget-input names %q, which is not an input", name),
				Hint: spell.Hint(name, append(declared.Keys(), remembered.Keys()...)),
			})
		}
		remembered.Delete(name)
	}
	return l.report()
}

// recallInputs returns the Clout's own inputs with the remembered values in their place. It forgets
// a value only for one that has since been given to the compiler, and keeps those that this Clout does not take.
func (l *launcher) recallInputs(remembered, own *data.Map, named []string) *data.Map {
	inputs, definitions := own.Clone(), graph.Definitions(l.Root)
	types := values.NewTable(definitions)
	validate := func(validator *values.Value, subject any, schema *values.Schema) string {
		needs, _ := eval.TestLiteral(validator, subject, schema, types)
		return needs
	}
	for _, name := range remembered.Clone().Keys() {
		earlier, value := data.MapAt(remembered, name), own.Get(name)
		declared := data.MapAt(definitions, graph.InputsKey, name)
		isDefault := data.Equal(value, declared.Get(graph.DefaultKey)) || data.Equal(value, values.NewPrimitive(nil))
		if !own.Has(name) {
			continue
		} else if !isDefault && !data.Equal(value, earlier.Get(deployment.WasKey)) || data.BoolAt(declared, graph.FixedKey) {
			remembered.Delete(name)
			continue
		}
		remembered.Set(name, data.With(earlier, []string{deployment.WasKey}, value))
		if slices.Contains(named, name) {
			continue
		}
		// A value that cannot be opened passes here, and is reported where it is needed.
		opened, unreadable := secret.Open(data.MapAt(earlier, deployment.GivenKey))
		plain, _ := values.Plain(opened)
		if definition := types.Definition(declared); definition != nil && unreadable == nil {
			if _, err := values.Conform(plain, &definition.Schema, validate); err != nil {
				l.refuse("give it again with -i, or drop it with --forget-input "+name, "the value that an earlier run gave input %q does not fit this Clout", name)
			}
		}
		inputs.Set(name, earlier.Get(deployment.GivenKey))
	}
	return inputs
}

// bindArguments returns the values of the plan's inputs.
func (l *launcher) bindArguments() (*data.Map, bool) {
	plan := graph.Properties(graph.Vertex(l.Root, graph.PlanID(l.Workflow)))
	definitions, unset := graph.Inputs(plan), &data.Map{}
	for name := range definitions.All() {
		unset.Set(name, values.NewPrimitive(nil))
	}
	arguments := map[string]string{}
	if l.Workflow == deployment.Update {
		maps.Copy(arguments, l.state.InstallArguments)
	}
	maps.Copy(arguments, l.Script.Arguments)
	var given []eval.Input
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if definitions.Has(name) {
			given = append(given, eval.Input{Name: name, Text: arguments[name]})
		}
	}
	// They are read as a topology's would be, in one that has no other inputs.
	options := eval.Options{Scripts: host.NewScripts(l.ctx, l.Root, l.Script.Timeout)}
	stand := data.With(withInputs(l.Root, unset), []string{graph.PropertiesKey, graph.ToscaKey, graph.DefinitionsKey, graph.InputsKey}, definitions)
	bound, problems := eval.Bind(data.With(stand, []string{graph.MetadataKey, graph.PartituraKey, graph.CoercedKey}, false), given, options)
	if !l.report(problems...) {
		return nil, false
	}
	inputs, evaluator := &data.Map{}, eval.New(l.Root, options)
	for name, value := range graph.Inputs(graph.Topology(bound)).All() {
		definition := data.MapAt(definitions, name)
		_, isGiven := arguments[name]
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
