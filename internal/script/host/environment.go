package host

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

// InputPrefix starts the name of an environment variable that gives an input.
const InputPrefix = "PARTITURA_INPUT_"

// fromEnvironment returns the inputs that variables give. One environment serves
// many Clouts, so a variable that names no input is no error.
func (in Inputs) fromEnvironment(root *data.Map) (inputs []eval.Input, problems diag.Problems) {
	if len(in.Environment) == 0 || graph.IsCoerced(root) {
		return nil, nil
	}
	declared, byVariable := graph.Inputs(graph.Topology(root)), map[string][]string{}
	for name := range declared.All() {
		if !data.BoolAt(data.MapAt(graph.Definitions(root), graph.InputsKey, name), graph.FixedKey) {
			byVariable[variableOf(name)] = append(byVariable[variableOf(name)], name)
		}
	}
	// Lower case sorts last, so an input's exact name wins.
	for _, variable := range slices.Sorted(maps.Keys(in.Environment)) {
		names := byVariable[variableOf(variable)]
		if slices.Contains(names, variable) {
			names = []string{variable}
		}
		switch len(names) {
		case 1:
			inputs = append(inputs, eval.Input{Name: names[0], Text: in.Environment[variable]})
		case 0:
			near := spell.Nearest(variableOf(variable), slices.Sorted(maps.Keys(byVariable)))
			if _, isSet := in.Environment[near]; near != "" && !isSet {
				problems = append(problems, diag.Problem{
					Severity: diag.Warning, Code: diag.CodeUnknownInput,
					Message: InputPrefix + variable + " names no input", Hint: "did you mean " + InputPrefix + near + "?",
				})
			}
		default:
			slices.Sort(names)
			problems = append(problems, diag.Problem{
				Code: diag.CodeInvalidInput, Message: fmt.Sprintf("%s%s fits both input %q and input %q", InputPrefix, variable, names[0], names[1]),
				Hint: "write the input's name exactly, or give it with -i or -n",
			})
		}
	}
	return inputs, problems
}

// environmentMatters is false if the variables only repeat what the Clout has. They reach each
// program of a pipeline, where resolving again would drop what the earlier ones have derived.
func (in Inputs) environmentMatters(root *data.Map) bool {
	if len(in.Environment) == 0 {
		return false
	}
	bound, problems := Inputs{Environment: in.Environment}.bind(root, nil)
	return len(problems) > 0 || !data.Equal(graph.Inputs(graph.Topology(root)), graph.Inputs(graph.Topology(bound)))
}

// variableOf returns a name as a shell can write it.
func variableOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(name))
}
