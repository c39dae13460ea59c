package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
	"github.com/partitura/partitura/library"
)

func TestPackIsFresh(t *testing.T) {
	want, err := minified()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := library.Own().Unpack(); err != nil || !maps.Equal(got, want) {
		t.Errorf("library/scripts.pack is stale (%v): run `go run ./internal/dev/pack`", err)
	}
	// Only other releases verify the digest.
	if own := library.Own(); own.Digest != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(own.Text))) {
		t.Errorf("the digest %s is not that of the pack", own.Digest)
	}
}

// Only later releases run a pack, so no other test would see a fault in it.
func TestPackedScriptsDoWhatTheSourcesDo(t *testing.T) {
	scripts, err := minified()
	if err != nil {
		t.Fatal(err)
	}
	for name, source := range scripts {
		if _, err := goja.Parse(name, "(function () {"+source+"\n})"); err != nil {
			t.Error(err)
		}
	}
	for _, example := range []string{"shop/app.yaml", "resolution/counts.yaml", "cluster/service.yaml", "backup/service.yaml"} {
		own, problems := compiler.Compile(t.Context(), filepath.Join(testenv.Root(t), "examples", example), compiler.Options{Unresolved: true})
		if own == nil {
			t.Fatal(problems)
		}
		packed := (*data.Map)(own)
		for name, source := range scripts {
			packed = data.With(packed, slices.Concat(graph.ScriptletsPath, strings.Split(name, ".")), source)
		}
		planned := func(c *clout.Clout) *data.Map {
			result, problems := js.Run(t.Context(), c, "tosca.workflows", js.Options{})
			if result == nil {
				t.Fatal(example, problems)
			}
			return graph.AllVertexes((*data.Map)(result.Clout))
		}
		if !data.Equal(planned((*clout.Clout)(packed)), planned(own)) {
			t.Errorf("the packed scripts resolve or plan %s differently", example)
		}
	}
}
