package graph

import (
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

func TestInheritedTakesTheNearestAndSurvivesALoop(t *testing.T) {
	m := data.NewMap
	definitions := m("nodes", m(
		"A", m("parent", "B", "properties", m("p", m("type", "near"))),
		"B", m("parent", "A", "properties", m("p", m("type", "far"), "q", m("type", "inherited"))),
	))
	for name, want := range map[string]string{"p": "near", "q": "inherited", "r": ""} {
		if got := data.StringAt(Inherited(definitions, "nodes", "A", "properties", name), "type"); got != want {
			t.Errorf("%s has the type %q, want %q", name, got, want)
		}
	}
}

func TestMetadata(t *testing.T) {
	m := data.NewMap
	root := m("metadata", m(
		"partitura", m("stages", []any{[]any{}, Resolve}),
		"puccini", m("scriptlets", m("tosca", m("resolve", "source"))),
	))
	if !HasStage(root, Resolve) || HasStage(root, Allocate) || HasStage(nil, Resolve) {
		t.Error("only resolve is among the stages")
	}
	if !HasScript(root, "tosca.resolve") || HasScript(root, "tosca") || HasScript(root, "tosca.resolve.more") {
		t.Error("only tosca.resolve is a script")
	}
}
