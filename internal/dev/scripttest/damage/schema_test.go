package damage_test

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

func TestEveryExampleFitsTheSchema(t *testing.T) {
	parsed := func(text []byte) any {
		datum, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return datum
	}
	schemas := jsonschema.NewCompiler()
	if err := schemas.AddResource("clout.json", parsed(encode(t, graph.Schema(), codec.JSON))); err != nil {
		t.Fatal(err)
	}
	schema := schemas.MustCompile("clout.json")
	validate := func(name string, c *clout.Clout) {
		var file bytes.Buffer
		if err := c.Write(&file, clout.JSON); err != nil {
			t.Fatal(name, err)
		}
		if err := schema.Validate(parsed(file.Bytes())); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}

	templates := 0
	_ = fs.WalkDir(os.DirFS(examples), ".", func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, ".yaml") && bytes.Contains(example(t, name), []byte("node_templates:")) {
			templates++
			validate(name, compile(t, name, compiler.Options{Unresolved: true}))
		}
		return nil
	})
	if templates < 10 {
		t.Errorf("only %d examples were found", templates)
	}
	all := samples(t)
	for _, s := range all {
		validate(s.name, (*clout.Clout)(s.root))
	}

	api := codec.Path{"vertexes", "node:api", "properties"}
	for name, damaged := range map[string]any{
		"an unknown key": misspelt(all[0].root, append(api, "interfaces")),
		"a wrong shape":  change(all[0].root, append(api, "interfaces"), int64(7)),
		"a plain value":  change(all[0].root, append(api, "attributes", "state"), "initial"),
	} {
		if schema.Validate(parsed(fileOf(t, damaged.(*data.Map)))) == nil {
			t.Errorf("%s fits the schema", name)
		}
	}
}
