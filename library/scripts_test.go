package library

import (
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
