package decompile_test

import (
	"bytes"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/tools/decompile"
)

func TestLargeArtifactIsFoundByItsDigest(t *testing.T) {
	image := bytes.Repeat([]byte{0xff}, 1<<20+1)
	folder := fstest.MapFS{"disk.img": {Data: image}, "app.yaml": {Data: []byte(`tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: {vm: {type: Compute, artifacts: {disk: {type: tosca.artifacts.File, file: disk.img}}}}
`)}}
	c, problems := compiler.Compile(t.Context(), "app.yaml", compiler.Options{FS: folder})
	if c == nil {
		t.Fatal(problems)
	}
	stale := fstest.MapFS{"disk.img": {Data: []byte("another")}}
	for _, folders := range [][]fs.FS{{stale}, {stale, folder}} {
		files, problems := decompile.Files(t.Context(), c, decompile.Options{Folders: folders, Allow: []string{"left-out"}})
		isPacked := slices.ContainsFunc(files, func(f csar.File) bool { return f.Name == "disk.img" && bytes.Equal(f.Data, image) })
		if want := len(folders) == 2; files == nil || isPacked != want || (withCode(problems, "left-out") == nil) != want {
			t.Errorf("with %d folders: packed is %v, with the problems %v", len(folders), isPacked, problems)
		}
	}
}
