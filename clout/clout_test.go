package clout_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

const small = `version: "1.0"
metadata:
  partitura: {format: 1, stages: [resolve]}
properties:
  tosca: {inputs: {big: {$primitive: 9007199254740993}, one: {$primitive: 1.0}, far: {$primitive: .inf}}, outputs: {}}
vertexes:
  node:web:
    metadata: {puccini: {version: "1.0", kind: NodeTemplate}}
    properties: {name: web, description: "two\nlines", requirements: [{name: host}]}
    edgesOut:
    - metadata: {puccini: {version: "1.0", kind: Relationship}}
      properties: {name: host, requirement: 0}
      targetID: node:server
  node:server: {edgesOut: [], metadata: {puccini: {kind: NodeTemplate}}, properties: {name: server}}
`

func read(t *testing.T, src string) (*clout.Clout, clout.Format) {
	t.Helper()
	c, format, err := clout.Read(strings.NewReader(src), "app.clout")
	if err != nil {
		t.Fatal(err)
	}
	return c, format
}

func write(t *testing.T, c *clout.Clout, format clout.Format) string {
	t.Helper()
	var out strings.Builder
	if err := c.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormatsAreInterchangeable(t *testing.T) {
	c, _ := read(t, small)
	first := write(t, c, clout.YAML)
	src := first
	for _, format := range []clout.Format{clout.CBOR, clout.JSON, clout.YAML} {
		c, _ = read(t, src)
		src = write(t, c, format)
		if _, detected := read(t, src); detected != format {
			t.Errorf("%s was taken for %s", format, detected)
		}
	}
	if src != first {
		t.Errorf("got\n%s\nwant\n%s", src, first)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	c, _ := read(t, small)
	for _, format := range []clout.Format{clout.YAML, clout.JSON, clout.CBOR} {
		whole := write(t, c, format)
		if format != clout.CBOR {
			whole = strings.TrimSuffix(whole, "\n")
		}
		for size := 1; size < len(whole); size++ {
			// The packed scripts are the same throughout.
			if size > 2000 && size < len(whole)-200 && size%20_000 != 0 {
				continue
			}
			_, _, err := clout.Read(strings.NewReader(whole[:size]), "app.clout")
			// YAML that is cut inside a line may fail for its syntax first.
			saysSo := format != clout.YAML || whole[size-1] == '\n' && size > strings.Index(whole, "vertexes") && size <= strings.Index(whole, "library")
			if err == nil || saysSo && !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("%s cut after %d bytes: %v", format, size, err)
			}
		}
	}
}

func TestFaultyStructureIsRefusedAtItsPlace(t *testing.T) {
	for _, c := range []struct{ old, replacement, code, want string }{
		{"targetID: node:server", "targetID: node:servre", "dangling-edge",
			`app.clout:13:7: vertexes["node:web"].edgesOut[0].targetID is "node:servre", but no vertex has that ID: the edge dangles`},
		{"targetID: node:server", "", "invalid-clout", `app.clout:11:7: vertexes["node:web"].edgesOut[0].targetID is missing`},
		{"edgesOut: []", "edgesOut: {}", "invalid-clout", `app.clout:14:17: vertexes["node:server"].edgesOut is a map, but must be a list`},
		{"edgesOut: []", "edgesOut: [1]", "invalid-clout", `app.clout:14:28: vertexes["node:server"].edgesOut[0] is an integer, but must be a map`},
		{"kind: NodeTemplate", "kind: 1", "invalid-clout", `app.clout:8:42: vertexes["node:web"].metadata.puccini.kind is an integer, but must be a string`},
		{"vertexes:" + strings.SplitN(small, "vertexes:", 2)[1], "", "invalid-clout", "app.clout: vertexes is missing"},
		{", outputs: {}", "", "invalid-clout", "app.clout:5:3: properties.tosca.outputs is missing"},
		{"[resolve]", "[[]]", "invalid-clout", "app.clout:3:35: metadata.partitura.stages[0] is a list, but must be a string"},
		{"format: 1, stages: [resolve]", "format: 3, stages: 1", "newer-format",
			"app.clout:3:15: metadata.partitura.format is 3, and this program reads formats up to 2"},
		{"format: 1", "format: 0", "invalid-clout", "app.clout:3:15: metadata.partitura.format is 0, but formats count from 1"},
		{"version: \"1.0\"\n", "version: \"2.0\"\n", "invalid-clout", `app.clout:1:1: version is "2.0", and this program reads Clout 1.0`},
		{small, "tosca_definitions_version: tosca_2_0\nmetadata: {}\n", "invalid-clout", "app.clout:1:1: this is a TOSCA template, not a Clout"},
		{small, "PK\x03\x04\x00\x00", "invalid-clout", "app.clout: this is an archive, not a Clout"},
		{small, "", "invalid-clout", "app.clout: expected a Clout, but the input is empty"},
		{small, "[1]", "invalid-clout", "app.clout: this is not a Clout: it is a list, and a Clout is a map"},
	} {
		_, _, err := clout.Read(strings.NewReader(strings.Replace(small, c.old, c.replacement, 1)), "app.clout")
		problems, _ := errors.AsType[diag.Problems](err)
		if len(problems) != 1 || problems[0].Code != c.code || problems.Error() != c.want {
			t.Errorf("with %q: got %v, want %s", c.replacement, err, c.want)
		}
	}
}

func TestCloutWithoutOurMarksOpens(t *testing.T) {
	c, _ := read(t, "version: '1.0'\nmetadata: {history: []}\nproperties: {}\nvertexes: {}\n")
	if !strings.Contains(write(t, c, clout.JSON), `"metadata": {"history": []}`) {
		t.Error("the metadata was lost")
	}
}

func TestBrokenCloutIsNotWritten(t *testing.T) {
	c, _ := read(t, small)
	root := (*data.Map)(c).Clone()
	root.Set("vertexes", data.NewMap("node:web", data.MapAt(root, "vertexes", "node:web")))
	var out bytes.Buffer
	err := (*clout.Clout)(root).Write(&out, clout.YAML)
	if err == nil || !strings.Contains(err.Error(), "dangles") || out.Len() > 0 {
		t.Errorf("wrote %d bytes, with the error %v", out.Len(), err)
	}
}

func TestFolderIsRefused(t *testing.T) {
	folder, err := os.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	if _, _, err := clout.Read(folder, "here"); err == nil || !strings.HasPrefix(err.Error(), "here: cannot read the file") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(small)
	f.Fuzz(func(t *testing.T, src string) {
		c, format, err := clout.Read(strings.NewReader(src), "app.clout")
		if err != nil {
			if problems, _ := errors.AsType[diag.Problems](err); !problems.HasErrors() {
				t.Fatalf("not a list of problems: %v", err)
			}
			return
		}
		if again, _ := read(t, write(t, c, format)); !data.Equal((*data.Map)(again), (*data.Map)(c)) {
			t.Fatal("the Clout changed")
		}
	})
}
