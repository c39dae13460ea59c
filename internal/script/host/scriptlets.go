package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// A name nests the Clout one level for each of its parts.
const maxNameParts = 32

var scriptletsPath = []string{"metadata", "puccini", "scriptlets"}

// Script returns the source of one of a Clout's own scripts.
func Script(root *data.Map, name string) (string, bool) {
	var found any = data.MapAt(root, scriptletsPath...)
	for part := range strings.SplitSeq(name, ".") {
		folder, _ := found.(*data.Map)
		found = folder.Get(part)
	}
	source, ok := found.(string)
	return source, ok
}

// Scripts returns the names of a Clout's own scripts, sorted.
func Scripts(root *data.Map) []string {
	names := appendNames(nil, data.MapAt(root, scriptletsPath...), "")
	slices.Sort(names)
	return names
}

func appendNames(names []string, folder *data.Map, prefix string) []string {
	for name, entry := range folder.All() {
		switch entry := entry.(type) {
		case string:
			names = append(names, prefix+name)
		case *data.Map:
			names = appendNames(names, entry, prefix+name+".")
		}
	}
	return names
}

// PutScript returns root with a script added or replaced. The error is diag.Problems.
func PutScript(root *data.Map, name, source string) (*data.Map, error) {
	problem := cmp.Or(checkAmbiguity(name), checkName(data.MapAt(root, scriptletsPath...), name))
	if problem == nil {
		problem = checkSyntax(name, source)
	}
	if problem != nil {
		return nil, diag.Problems{*problem}
	}
	return withEntry(root, slices.Concat(scriptletsPath, strings.Split(name, ".")), strings.ToValidUTF8(source, "\uFFFD")), nil
}

// AddScript adds or replaces a script in place, in the scripts of a Clout that
// is being built. It does not look at the source.
func AddScript(scripts *data.Map, name, source string) *diag.Problem {
	if problem := checkName(scripts, name); problem != nil {
		return problem
	}
	parts := strings.Split(name, ".")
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
		return invalidName(name, `a name with "/" or ".js" stands for a file`)
	case name == apiModule:
		return invalidName(name, "that is the name of the host API")
	}
	return nil
}

// checkName returns why no script can have that name among the others, or nil.
func checkName(scripts *data.Map, name string) *diag.Problem {
	var fault string
	switch parts := strings.Split(name, "."); {
	case slices.Contains(parts, ""):
		fault = "a part of the name is empty"
	case len(parts) > maxNameParts:
		fault = fmt.Sprintf("it has more than %d parts", maxNameParts)
	case strings.ContainsAny(name, `/\`):
		fault = `a name with "/" or "\" stands for a file`
	default:
		other := clashingName(scripts, parts)
		if other == "" {
			return nil
		}
		fault = fmt.Sprintf("there is a script %q, and one name cannot continue another", other)
	}
	return invalidName(name, fault)
}

// clashingName returns the name of a script that the parts continue, or that continues them, or "".
func clashingName(folder *data.Map, parts []string) string {
	for i, part := range parts {
		if _, isScript := folder.Get(part).(string); isScript && i < len(parts)-1 {
			return strings.Join(parts[:i+1], ".")
		}
		folder = data.MapAt(folder, part)
	}
	if below := appendNames(nil, folder, strings.Join(parts, ".")+"."); below != nil {
		return slices.Min(below)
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

func withEntry(m *data.Map, path []string, value any) *data.Map {
	if len(path) > 1 {
		value = withEntry(data.MapAt(m, path[0]), path[1:], value)
	}
	changed := m.Clone()
	changed.Set(path[0], value)
	return changed
}
