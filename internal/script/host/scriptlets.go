package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// A name nests the Clout one level for each of its parts.
const maxNameParts = 32

// PutScript returns root with a script added or replaced. The error is diag.Problems.
func PutScript(root *data.Map, name, source string) (*data.Map, error) {
	problem := cmp.Or(checkAmbiguity(name), checkName(root, name))
	if problem == nil {
		problem = checkSyntax(name, source)
	}
	if problem != nil {
		return nil, diag.Problems{*problem}
	}
	return data.With(root, slices.Concat(graph.ScriptletsPath, strings.Split(name, ".")), strings.ToValidUTF8(source, "\uFFFD")), nil
}

// AddScript adds or replaces a script in place, in a Clout that is being
// built. It does not look at the source.
func AddScript(root *data.Map, name, source string) *diag.Problem {
	if problem := checkName(root, name); problem != nil {
		return problem
	}
	scripts, parts := root, slices.Concat(graph.ScriptletsPath, strings.Split(name, "."))
	for _, part := range parts[:len(parts)-1] {
		if !scripts.Has(part) {
			scripts.Set(part, &data.Map{})
		}
		scripts = data.MapAt(scripts, part)
	}
	scripts.Set(parts[len(parts)-1], source)
	return nil
}

func isFileName(script string) bool {
	return strings.Contains(script, "/") || strings.HasSuffix(script, ".js")
}

func invalidName(name, fault string) *diag.Problem {
	return &diag.Problem{Code: diag.CodeInvalidName, Message: fmt.Sprintf("cannot name a script %q: %s", name, fault)}
}

// checkAmbiguity refuses a name that means something else to a command or to require.
// A template may have one, since its script can still be reached by the other way.
func checkAmbiguity(name string) *diag.Problem {
	switch {
	case isFileName(name):
		return invalidName(name, `a name with "/" or ".js" means a file`)
	case name == apiModule:
		return invalidName(name, "that is the name of the host API")
	}
	return nil
}

// checkName returns why no script can have that name among the others, or nil.
func checkName(root *data.Map, name string) *diag.Problem {
	var fault string
	switch parts := strings.Split(name, "."); {
	case slices.Contains(parts, ""):
		fault = "a part of the name is empty"
	case len(parts) > maxNameParts:
		fault = fmt.Sprintf("it has more than %d parts", maxNameParts)
	case strings.ContainsAny(name, `/\`):
		fault = `a name with "/" or "\" means a file`
	default:
		other := clashingName(root, name)
		if other == "" {
			return nil
		}
		fault = fmt.Sprintf("there is a script %q, and one name cannot continue another", other)
	}
	return invalidName(name, fault)
}

// clashingName returns the name of a script that name continues, or that continues it, or "".
func clashingName(root *data.Map, name string) string {
	for _, packed := range graph.PackedNames(root) {
		if strings.HasPrefix(name, packed+".") || strings.HasPrefix(packed, name+".") {
			return packed
		}
	}
	folder, parts := data.MapAt(root, graph.ScriptletsPath...), strings.Split(name, ".")
	for i, part := range parts {
		if _, isScript := folder.Get(part).(string); isScript && i < len(parts)-1 {
			return strings.Join(parts[:i+1], ".")
		}
		folder = data.MapAt(folder, part)
	}
	if below := graph.ScriptsIn(folder, name+"."); len(below) > 0 {
		return slices.Sorted(maps.Keys(below))[0]
	}
	return ""
}

// checkSyntax parses a stranger's script where it would be run: a long chain of
// operators or calls overflows the stack of the engine's compiler.
func checkSyntax(name, source string) *diag.Problem {
	if !containing {
		if _, err := compile(name, source); err != nil {
			return new(syntaxProblem(name, source, err))
		}
		return nil
	}
	ctx := context.Background()
	c, err := startChild(ctx, &data.Map{}, Options{Source: []byte(source)})
	if err != nil {
		return cannotContain(name, err)
	}
	answer, problem := c.ask(ctx, request{Script: name, OnlyParse: true}, baseTimeout)
	if problem != nil {
		return problem
	}
	if c.stop(); len(answer.Problems) > 0 {
		return &answer.Problems[0]
	}
	return nil
}
