package frozen_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/graph"
	"github.com/partitura/partitura/internal/testenv"
)

func stored(t *testing.T, format int, name string) string {
	t.Helper()
	file, err := os.Open(filepath.Join(testenv.Root(t), "testdata", "frozen", "format-"+strconv.Itoa(format), name+".gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// The samples are examples/shop as each format version first wrote it. They run their own scripts.
func TestStoredCloutsStillWork(t *testing.T) {
	for format := 1; format <= graph.Format; format++ {
		for _, name := range []string{"shop.yaml", "shop.json", "shop.cbor"} {
			t.Run(strconv.Itoa(format)+"/"+name, func(t *testing.T) {
				t.Parallel()
				moved := run(t, stored(t, format, name), "clout", "exec", "tosca.resolve", "-i", "db_port=6000", "-i", "api_zone=west")
				checkOutputs(t, run(t, moved, "clout", "exec", "tosca.outputs", "-f", "json"))
				checkPlan(t, run(t, moved, "clout", "plan", "install", "-f", "json"))
				if picture := run(t, moved, "clout", "exec", "tosca.dot"); !strings.Contains(picture, "storefront") {
					t.Errorf("the picture lacks a node:\n%s", picture)
				}
			})
		}
	}
}

func checkOutputs(t *testing.T, text string) {
	t.Helper()
	var outputs map[string]string
	if err := json.Unmarshal([]byte(text), &outputs); err != nil {
		t.Fatal(err)
	}
	if outputs["api_url"] != "http://west.shop.example:8080" || outputs["database_url"] != "postgres://west.shop.example:6000/orders" {
		t.Errorf("the outputs are %v", outputs)
	}
}

func checkPlan(t *testing.T, text string) {
	t.Helper()
	var plan struct {
		Steps []struct{ Node, Operation, Host string }
	}
	if err := json.Unmarshal([]byte(text), &plan); err != nil {
		t.Fatal(err)
	}
	var operations []string
	for _, step := range plan.Steps {
		if step.Operation != "" {
			operations = append(operations, step.Node+" "+step.Operation+" on "+step.Host)
		}
	}
	if want := []string{"api Standard.start on west", "storefront Standard.start on east"}; !slices.Equal(operations, want) {
		t.Errorf("the operations are %v, want %v", operations, want)
	}
}
