package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/puccini/scriptlets"
)

// Inputs are values for a topology's inputs. Later files win over earlier
// ones, Values over all files, and both over Environment.
type Inputs struct {
	Values map[string]string
	Files  []Document
	// Environment has values by what follows InputPrefix in the name of a variable.
	Environment map[string]string
}

func (in Inputs) given(root *data.Map) bool {
	return len(in.Values) > 0 || len(in.Files) > 0 || in.environmentMatters(root)
}

// Names returns those of the inputs that are given.
func (in Inputs) Names(root *data.Map) []string {
	inputs, _ := in.fromEnvironment(root)
	for _, file := range in.Files {
		read, _ := readInputs(file)
		inputs = append(inputs, read...)
	}
	names := slices.Collect(maps.Keys(in.Values))
	for _, input := range inputs {
		names = append(names, input.Name)
	}
	return names
}

// bind is bindPlain, with the secrets sealed.
func (in Inputs) bind(root *data.Map, scripts eval.Scripts) (*data.Map, diag.Problems) {
	bound, problems := in.bindPlain(root, scripts)
	if bound == nil {
		return nil, problems
	}
	sealed, err := secret.SealBound(bound)
	faults, _ := errors.AsType[diag.Problems](err)
	return sealed, append(problems, faults...)
}

func (in Inputs) bindPlain(root *data.Map, scripts eval.Scripts) (*data.Map, diag.Problems) {
	inputs, problems := in.fromEnvironment(root)
	for _, file := range in.Files {
		read, more := readInputs(file)
		inputs, problems = append(inputs, read...), append(problems, more...)
	}
	if problems.HasErrors() {
		return nil, problems
	}
	for _, name := range slices.Sorted(maps.Keys(in.Values)) {
		inputs = append(inputs, eval.Input{Name: name, Text: in.Values[name]})
		problems = append(problems, scriptlets.JoinedInputs(root, in.Values, name)...)
	}
	bound, more := eval.Bind(root, inputs, eval.Options{Scripts: scripts})
	if problems = append(problems, more...); problems.HasErrors() {
		return nil, problems
	}
	return bound, problems
}

func readInputs(file Document) ([]eval.Input, diag.Problems) {
	trees, problems := yamltree.ParseAll(file.displayName(), file.Data)
	for i := range problems {
		secret.BlankSyntax(&problems[i])
	}
	wrongKind := func(n *yamltree.Node, format string) {
		problems = append(problems, diag.Problem{Code: diag.CodeInvalidInput, Message: fmt.Sprintf(format, n.Kind), Range: n.Range()})
	}
	var inputs []eval.Input
	for _, tree := range trees {
		if tree.Kind != yamltree.Map && tree.Kind != yamltree.Null {
			wrongKind(tree, "a file of inputs must hold a map of names to values, not %s")
		}
		for key, value := range tree.Entries() {
			if !key.IsScalar() {
				wrongKind(key, "an input's name must be text, not %s")
				continue
			}
			inputs = append(inputs, eval.Input{Name: key.Text, Node: value, At: key.Range()})
		}
	}
	return inputs, problems
}

func sortedArguments(arguments map[string]string) *data.Map {
	sorted := data.NewOrdered[any](len(arguments))
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		sorted.Set(name, arguments[name])
	}
	return sorted
}
