package frozen_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/model/graph"
)

func unpack(t *testing.T, path string) string {
	t.Helper()
	file, err := os.Open(path)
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

// writeSamples replaces those of the current format, which is only right until that format is released.
func writeSamples(t *testing.T) {
	folder := filepath.Join(testenv.Root(t), "testdata", "frozen", "format-"+strconv.Itoa(graph.Format))
	for _, format := range []string{"yaml", "json", "cbor"} {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err := io.WriteString(w, run(t, "", "tosca", "compile", filepath.Join(testenv.Root(t), "examples", "shop", "app.yaml"), "-f", format))
		if err = errors.Join(err, w.Close(), os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, "shop."+format+".gz"), packed.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// The samples are examples/shop in each format version, some with later scripts than others.
// From format 2 on they run their own. UPDATE_SAMPLES=1 writes those of the current format.
func TestStoredCloutsStillWork(t *testing.T) {
	if os.Getenv("UPDATE_SAMPLES") != "" {
		writeSamples(t)
	}
	for format := 1; format <= graph.Format; format++ {
		folder := filepath.Join(testenv.Root(t), "testdata", "frozen", "format-"+strconv.Itoa(format))
		later, err := filepath.Glob(filepath.Join(folder, "shop-*.gz"))
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range append([]string{"shop.yaml.gz", "shop.json.gz", "shop.cbor.gz"}, later...) {
			t.Run(strconv.Itoa(format)+"/"+filepath.Base(name), func(t *testing.T) {
				t.Parallel()
				checkStored(t, unpack(t, filepath.Join(folder, filepath.Base(name))))
			})
		}
	}
}

func checkStored(t *testing.T, stored string) {
	moved := run(t, stored, "clout", "exec", "tosca.resolve", "-i", "db_port=6000", "-i", "api_zone=west")
	checkOutputs(t, run(t, moved, "clout", "exec", "tosca.outputs", "-f", "json"))
	checkPlan(t, run(t, moved, "clout", "plan", "install", "-f", "json"))
	if picture := run(t, moved, "clout", "exec", "tosca.dot"); !strings.Contains(picture, "storefront") {
		t.Errorf("the picture lacks a node:\n%s", picture)
	}
	old := filepath.Join(t.TempDir(), "old.clout")
	if err := os.WriteFile(old, []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	if changes := run(t, moved, "clout", "diff", old); !strings.Contains(changes, "replace api") {
		t.Errorf("moving the API to another host does not replace it:\n%s", changes)
	}
	merged := run(t, moved, "clout", "exec", "tosca.merge", "--with", "old="+old)
	if plan := run(t, merged, "clout", "plan", "install"); !strings.Contains(plan, "main/storefront") || !strings.Contains(plan, "old/storefront") {
		t.Errorf("the merged plan lacks a part:\n%s", plan)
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
