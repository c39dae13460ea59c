package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/data"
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
	var names []string
	var walk func(folder *data.Map, prefix string)
	walk = func(folder *data.Map, prefix string) {
		for name, entry := range folder.All() {
			switch entry := entry.(type) {
			case string:
				names = append(names, prefix+name)
			case *data.Map:
				walk(entry, prefix+name+".")
			}
		}
	}
	walk(data.MapAt(root, scriptletsPath...), "")
	slices.Sort(names)
	return names
}

// PutScript returns root with a script added or replaced. The error is diag.Problems.
func PutScript(root *data.Map, name, source string) (*data.Map, error) {
	if fault := nameFault(root, name); fault != "" {
		return nil, diag.Problems{{Code: "invalid-name", Message: fmt.Sprintf("cannot name a script %q: %s", name, fault)}}
	}
	if _, err := compile(name, source); err != nil {
		return nil, diag.Problems{syntaxProblem(name, source, err)}
	}
	return withEntry(root, slices.Concat(scriptletsPath, strings.Split(name, ".")), strings.ToValidUTF8(source, "\uFFFD")), nil
}

func isFileName(script string) bool {
	return strings.Contains(script, "/") || strings.HasSuffix(script, ".js")
}

func nameFault(root *data.Map, name string) string {
	parts := strings.Split(name, ".")
	switch {
	case slices.Contains(parts, ""):
		return "a part of the name is empty"
	case len(parts) > maxNameParts:
		return fmt.Sprintf("it has more than %d parts", maxNameParts)
	case isFileName(name):
		return `a name with "/" or ".js" stands for a file`
	case name == apiModule:
		return "that is the name of the host API"
	}
	for _, other := range Scripts(root) {
		if strings.HasPrefix(other, name+".") || strings.HasPrefix(name, other+".") {
			return fmt.Sprintf("there is a script %q, and one name cannot continue another", other)
		}
	}
	return ""
}

func withEntry(m *data.Map, path []string, value any) *data.Map {
	if len(path) > 1 {
		value = withEntry(data.MapAt(m, path[0]), path[1:], value)
	}
	changed := m.Clone()
	changed.Set(path[0], value)
	return changed
}
