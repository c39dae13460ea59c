package frozen_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/model/graph"
)

// format1 returns a sample as it is stored.
func format1(t *testing.T, name string) *data.Map {
	t.Helper()
	datum, _, err := codec.ReadString(name, unpack(t, filepath.Join(testenv.Root(t), "testdata", "frozen", "format-1", name)))
	if err != nil {
		t.Fatal(err)
	}
	return datum.(*data.Map)
}

func textOf(t *testing.T, datum any) string {
	t.Helper()
	var text strings.Builder
	if err := codec.Write(&text, datum, codec.JSON); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// upgraded returns a Clout after it has been written in the current format, and read again.
func upgraded(t *testing.T, stored *data.Map) *data.Map {
	t.Helper()
	c, _, err := clout.Read(strings.NewReader(textOf(t, stored)), "stored")
	var text strings.Builder
	if err == nil {
		err = c.Write(&text, clout.JSON)
	}
	if err == nil {
		c, _, err = clout.Read(strings.NewReader(text.String()), "upgraded")
	}
	if err != nil {
		t.Fatal(err)
	}
	return (*data.Map)(c)
}

func withScript(root *data.Map, name, source string) *data.Map {
	return data.With(root, strings.Split("metadata.puccini.scriptlets."+name, "."), source)
}

func TestFormat1KeepsItsDataAndOrderAndGetsTheCurrentLibrary(t *testing.T) {
	for _, name := range []string{"shop.cbor.gz", "shop-later.cbor.gz", "shop-updated.cbor.gz"} {
		stored := format1(t, name)
		root := upgraded(t, stored)
		if left := graph.Scriptlets(root); len(left) > 0 || graph.FormatOf(root) != graph.Format || !data.Equal(root.Get("library"), graph.Library()) {
			t.Errorf("%s has format %d and %d scripts as text", name, graph.FormatOf(root), len(left))
		}
		previous := strings.Fields("vertexes plan:update properties previous")
		if old := data.MapAt(root, previous...); old != nil {
			if len(graph.Scriptlets(old)) > 0 || textOf(t, old.Get("vertexes")) != textOf(t, data.MapAt(stored, previous...).Get("vertexes")) {
				t.Errorf("%s: the Clout that its update starts from is not migrated", name)
			}
			stored = data.With(stored, previous, old)
		} else if name == "shop-updated.cbor.gz" {
			t.Error("the Clout that the update starts from is lost")
		}
		for _, key := range []string{"vertexes", "properties"} {
			if textOf(t, root.Get(key)) != textOf(t, stored.Get(key)) {
				t.Errorf("%s: the %s have changed", name, key)
			}
		}
	}
}

func TestFormat1KeepsUsersScriptsAndKeys(t *testing.T) {
	stored := format1(t, "shop-updated.cbor.gz")
	const own = "require('partitura').output('own')"
	changed := withScript(withScript(stored, "acme.report", "require('tosca.graph.stages')"), "tosca.outputs", own)
	changed = data.With(changed, strings.Fields("vertexes node:api properties cost"), int64(5))
	changed = data.With(changed, strings.Fields("vertexes node:api properties description"), nil)
	root := upgraded(t, changed)
	if got := graph.Scriptlets(root); len(got) != 2 || got["tosca.outputs"] != own || got["acme.report"] == "" {
		t.Errorf("it has %d scripts as text, and tosca.outputs is %.40q", len(got), got["tosca.outputs"])
	}
	if api := graph.Properties(graph.Vertex(root, "node:api")); api.Get("cost") != int64(5) || api.Has("description") {
		t.Errorf("the node has the keys %v", api.Keys())
	}

	misspelt := data.With(stored, strings.Fields("vertexes node:east properties interfacez"), &data.Map{})
	if _, _, err := clout.Read(strings.NewReader(textOf(t, misspelt)), "f"); err == nil || !strings.Contains(err.Error(), "interfacez is not a key") {
		t.Errorf("got %v", err)
	}
}

// The current library has other modules, so one of the old ones would not fit into it.
func TestFormat1KeepsALibraryThatAUserHasChanged(t *testing.T) {
	stored := format1(t, "shop-updated.cbor.gz")
	changed := withScript(stored, "tosca.graph.stages", graph.Scriptlets(stored)["tosca.graph.stages"]+"\n// Changed.\n")
	if got, want := len(graph.Scriptlets(upgraded(t, changed))), len(graph.Scriptlets(stored)); got != want {
		t.Errorf("it has %d scripts as text, want %d", got, want)
	}
	moved := run(t, textOf(t, changed), "clout", "exec", "tosca.resolve", "-i", "db_port=6000", "-i", "api_zone=west")
	checkOutputs(t, run(t, moved, "clout", "exec", "tosca.outputs", "-f", "json"))
	checkPlan(t, run(t, moved, "clout", "plan", "install", "-f", "json"))
}

func TestFormat1KeepsALibraryThatAUsersScriptReachesInto(t *testing.T) {
	stored := format1(t, "shop-updated.cbor.gz")
	for source, want := range map[string]bool{
		"require('tosca.planning.topology')":                      true,
		"const { get, verify } = require('tosca.planning.plans')": true,
		"require('tosca.planning.plans').get('install', {})":      false,
	} {
		if got := graph.HasOldLibrary(upgraded(t, withScript(stored, "acme.report", source))); got != want {
			t.Errorf("%s: it keeps the library: %v", source, got)
		}
	}
}

func TestFormat1RunsWithALibraryThatAUserHasChanged(t *testing.T) {
	t.Parallel()
	stored := format1(t, "shop-updated.cbor.gz")
	const warning = "require('partitura').report({severity: 'warning', code: 'mine', message: 'my module has run'});"
	changed := textOf(t, withScript(stored, "tosca.graph.stages", graph.Scriptlets(stored)["tosca.graph.stages"]+warning))
	state := filepath.Join(t.TempDir(), "state")
	for _, step := range []struct{ words, want string }{
		{"exec tosca.resolve -f json", "my module has run"},
		{"run install --local --state " + state, "install: succeeded"},
		{"run update --local --yes -i db_port=6001 --state " + state, "api.start on"},
		{"run uninstall --local --state " + state, "without your changes"},
	} {
		command := exec.CommandContext(t.Context(), "clout", append(strings.Fields(step.words), "-")...)
		var messages strings.Builder
		command.Stdin, command.Stderr = strings.NewReader(changed), &messages
		if err := command.Run(); err != nil || !strings.Contains(messages.String(), step.want) {
			t.Fatalf("%s: %v, and its messages should have %q:\n%s", step.words, err, step.want, messages.String())
		}
	}
}
