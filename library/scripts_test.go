package library

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A Clout keeps its scripts as nested maps, so a name cannot also be a folder.
func TestNoScriptSharesItsNameWithAFolder(t *testing.T) {
	names := ScriptNames()
	for _, name := range names {
		if _, ok := Script(name); !ok {
			t.Errorf("%s is listed and cannot be read: its file name has a dot", name)
		}
		if slices.ContainsFunc(names, func(other string) bool { return strings.HasPrefix(other, name+".") }) {
			t.Errorf("%s is a script and a folder", name)
		}
	}
}

func TestOnlyDottedNamesFindScripts(t *testing.T) {
	for name, want := range map[string]bool{
		"tosca.graph.stages": true,
		"tosca.graph/stages": false,
		"graph.stages":       false,
		"tosca.graph":        false,
		"tosca...library":    false,
	} {
		if _, got := Script(name); got != want {
			t.Errorf("Script(%q) found = %v", name, got)
		}
	}
}

// folders are the folders of the scripts. Each requires only itself and those before it.
var folders = []string{"base", "graph", "resolution", "allocation", "composition", "planning", "consolidation", "export", "lib"}

// rank is the place of a script's folder. The scripts that users call come last.
func rank(t *testing.T, name string) int {
	t.Helper()
	folder, _, isInFolder := strings.Cut(strings.TrimPrefix(name, namePrefix), ".")
	// The manual gives this one its name. It joins the planner with consolidation.
	if !isInFolder || name == "tosca.planning.plans" {
		return len(folders)
	}
	if !slices.Contains(folders, folder) {
		t.Fatalf("the folder of %s has no place in the order", name)
	}
	return slices.Index(folders, folder)
}

var requireCall = regexp.MustCompile(`\brequire\('((?:\.|tosca\.)[^']*)'\)`)

// required returns the scripts that one requires, at its top or in a function.
func required(name string) (names []string) {
	source, _ := Script(name)
	folder := path.Dir(strings.ReplaceAll(name, ".", "/"))
	for _, match := range requireCall.FindAllStringSubmatch(source, -1) {
		if strings.HasPrefix(match[1], ".") {
			match[1] = strings.ReplaceAll(path.Join(folder, match[1]), "/", ".")
		}
		names = append(names, match[1])
	}
	return names
}

func TestFoldersRequireEachOtherInOrder(t *testing.T) {
	for _, name := range ScriptNames() {
		for _, other := range required(name) {
			switch _, exists := Script(other); {
			case !exists:
				t.Errorf("%s requires %s, which does not exist", name, other)
			case rank(t, other) > rank(t, name):
				t.Errorf("%s requires %s, which comes later in the order", name, other)
			case IsEmbedded(name) && !IsEmbedded(other):
				t.Errorf("%s travels in Clouts, and requires %s, which does not", name, other)
			}
		}
	}
}

// circles returns a circle for each link that closes one.
func circles(names []string, links func(string) []string) (found []string) {
	done := map[string]bool{}
	var visit func(trail []string, name string)
	visit = func(trail []string, name string) {
		if at := slices.Index(trail, name); at >= 0 {
			found = append(found, strings.Join(trail[at:], " -> ")+" -> "+name)
		} else if !done[name] {
			done[name] = true
			for _, next := range links(name) {
				visit(append(trail, name), next)
			}
		}
	}
	for _, name := range names {
		visit(nil, name)
	}
	return found
}

func TestNoModulesFormACircle(t *testing.T) {
	sample := map[string][]string{"a": {"b", "d"}, "b": {"c", "d"}, "c": {"b"}}
	if got := circles([]string{"a"}, func(name string) []string { return sample[name] }); !slices.Equal(got, []string{"b -> c -> b"}) {
		t.Fatalf("the sample has the circles %q", got)
	}
	for _, circle := range circles(ScriptNames(), required) {
		t.Error(circle)
	}
}
