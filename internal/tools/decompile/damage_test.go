package decompile

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/dev/testenv"
)

// damage yields v with one part replaced by junk, for the first part under each key at each depth.
func damage(v, junk any, depth int, seen map[[2]any]bool, yield func(any)) {
	yield(junk)
	switch v := v.(type) {
	case *data.Map:
		for key, item := range v.All() {
			if place := [2]any{depth, key}; !seen[place] {
				seen[place] = true
				damage(item, junk, depth+1, seen, func(other any) { yield(with(v, key, other)) })
			}
		}
	case []any:
		if len(v) > 0 {
			damage(v[0], junk, depth+1, seen, func(other any) { yield(slices.Concat([]any{other}, v[1:])) })
		}
	}
}

func TestDamagedCloutsAreWrittenWithoutPanic(t *testing.T) {
	c, problems := compiler.Compile(t.Context(), filepath.Join(testenv.Root(t), "examples", "backup", "service.yaml"), compiler.Options{})
	if c == nil {
		t.Fatal(problems)
	}
	root := without((*data.Map)(c), "metadata")
	root.Set("properties", data.NewMap("tosca", with(data.MapAt(root, "properties", "tosca"), "composition", &data.Map{})))
	p, normative := &packer{}, readNormativeTypes(t.Context())
	for i, junk := range []any{nil, []any{int64(1)}} {
		damage(root, junk, 0, map[[2]any]bool{}, func(damaged any) {
			workflowNames(asMap(damaged))
			w := p.write(newFlattener(asMap(damaged), &p.warnings).flatten(nil), []version{v13, v20}[i], normative)
			if w.files.owners[Entry] == "" || w.files.files[len(w.files.files)-1].Name != Entry {
				t.Fatal("no template was written")
			}
		})
	}
}
