package codec

import (
	"fmt"
	"io"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

// cloutLike returns data with a Clout's mix of repeated and unique parts.
func cloutLike(size int) *data.Map {
	marks := data.NewMap("puccini", data.NewMap("version", "1.0", "kind", "NodeTemplate"))
	types := data.NewMap("tosca::Compute", data.NewMap("parent", "tosca::Root"), "tosca::Root", data.NewMap())
	capability := data.NewMap("type", "tosca::Compute", "types", types, "properties", data.NewMap("secure", data.NewMap("$primitive", false)))
	vertexes := data.NewMap()
	for i := range int64(size) {
		name := fmt.Sprint("server", i)
		properties := data.NewMap(
			"name", name,
			"types", types,
			"properties", data.NewMap("port", data.NewMap("$primitive", i), "label", data.NewMap("$primitive", "the "+name)),
			"capabilities", data.NewMap("host", capability, "endpoint", capability, "feature", capability),
			"location", data.NewMap("url", "app.yaml", "row", 7*i, "column", int64(5)),
		)
		edge := data.NewMap("metadata", marks, "properties", data.NewMap("name", "host", "types", types), "targetID", "node:"+name)
		vertexes.Set("node:"+name, data.NewMap("metadata", marks, "properties", properties, "edgesOut", []any{edge}))
	}
	return data.NewMap("version", "1.0", "vertexes", vertexes)
}

func BenchmarkFormats(b *testing.B) {
	root := cloutLike(5000)
	for _, format := range formats {
		src := encode(b, root, format)
		measure := func(name string, run func() error) {
			b.Run(name+"/"+format, func(b *testing.B) {
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					if err := run(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		measure("write", func() error { return Write(io.Discard, root, format) })
		measure("read", func() error {
			_, _, err := ReadString("f", src)
			return err
		})
	}
}
