package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestYAMLLayout(t *testing.T) {
	long := strings.Repeat("long ", 30) + "text"
	document := data.NewMap(
		"short", data.NewMap("tosca::Root", data.NewMap(), "list", []any{"a, b", "no", "1.0", nil}),
		"numbers", []any{int64(1), 1.0, math.Copysign(0, -1), 1e21, math.Inf(-1)},
		"plain", "a, b",
		"list", []any{data.NewMap("text", long, "lines", "one\n\n  two\n"), "no\nend", " leading\nspace"},
	)
	want := `short: {tosca::Root: {}, list: ["a, b", "no", "1.0", null]}
numbers: [1, 1.0, -0.0, 1.0e+21, -.inf]
plain: a, b
list:
- text: ` + long + `
  lines: |
    one

      two
- |-
  no
  end
- " leading\nspace"
`
	var got strings.Builder
	if err := Write(&got, document, YAML); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s", err, &got)
	}
}

func TestNothingIsWrittenOfWhatCannotBeRead(t *testing.T) {
	cycle := data.NewMap()
	cycle.Set("self", cycle)
	for want, datum := range map[string]any{
		`cannot write last["a b"][1]: the text is not valid UTF-8`: data.NewMap("a b", []any{"", "\xff"}),
		"cannot write last: a Go int is not plain data":            1,
		"nesting exceeds the limit of 1000 levels":                 cycle,
	} {
		var out bytes.Buffer
		err := Write(&out, data.NewMap("first", strings.Repeat("x", 2*flushAbove), "last", datum), YAML)
		if err == nil || !strings.HasSuffix(err.Error(), want) || out.Len() > 0 {
			t.Errorf("wrote %d bytes with the error %v, want %s", out.Len(), err, want)
		}
	}
}

// PyYAML reads YAML 1.1, where far more plain scalars are not strings.
func TestYAML11ReaderAgrees(t *testing.T) {
	const toJSON = `
import json, sys, yaml
json.dump(yaml.safe_load(sys.stdin.buffer), sys.stdout)`
	python := testenv.Program(t, "python3")
	if exec.Command(python, "-c", "import yaml").Run() != nil {
		// Debian's package serves only Debian's own Python.
		if python = "/usr/bin/python3"; exec.Command(python, "-c", "import yaml").Run() != nil {
			testenv.Missing(t, "PyYAML")
		}
	}
	documents := []any{data.List(awkwardStrings)}
	for _, scalar := range awkwardScalars {
		if number, ok := scalar.(float64); !ok || nonFiniteName(number) == "" {
			documents = append(documents, scalar)
		}
	}
	for seed := range uint64(200) {
		if document := newGenerator(seed).document(); !strings.Contains(encode(t, document, JSON), `float": "`) {
			documents = append(documents, document)
		}
	}
	command := exec.Command(python, "-c", toJSON)
	command.Stdin, command.Stderr = strings.NewReader(encode(t, documents, YAML)), t.Output()
	src, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	got, _, err := Read("output", src)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range documents {
		requireSame(t, got.([]any)[i], want, encode(t, want, YAML))
	}
}

func unshared(datum any) any {
	switch v := datum.(type) {
	case *data.Map:
		m := data.NewMap()
		for key, value := range v.All() {
			m.Set(key, unshared(value))
		}
		return m
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = unshared(item)
		}
		return list
	}
	return datum
}

func TestSharingLeavesNoTraceInTheOutput(t *testing.T) {
	for seed := range uint64(2) {
		g := newGenerator(seed)
		var documents []any
		for range 500 {
			documents = append(documents, g.document())
			g.made = g.made[:min(len(g.made), 20)]
		}
		for _, format := range formats {
			if encode(t, documents, format) != encode(t, unshared(documents), format) {
				t.Errorf("seed %d: sharing changes the %s", seed, format)
			}
		}
		requireRoundTrip(t, documents)
	}
}

func TestALongMapIsWrittenAsItsEntriesAre(t *testing.T) {
	g := newGenerator(3)
	long := &data.Map{}
	var want strings.Builder
	for i := range 3 * halvedFrom {
		key, value := fmt.Sprint("key", i), any(g.document())
		if g.made = g.made[:min(len(g.made), 20)]; i%100 == 1 {
			value = strings.Repeat("long", flushAbove)
		}
		long.Set(key, value)
		want.WriteString(encode(t, data.NewMap(key, value), YAML))
	}
	if encode(t, long, YAML) != want.String() {
		t.Error("writing in halves changes the text")
	}
	requireRoundTrip(t, long)
}

func TestASharedMapIsTooDeepInOnePlaceOnly(t *testing.T) {
	shared := data.NewMap("inner", data.NewMap())
	var list []any
	for range 1000 {
		list = append(list, shared)
	}
	var deep any = shared
	for range MaxDepth - 3 {
		deep = []any{deep}
	}
	if err := Write(io.Discard, append(list, deep), CBOR); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := Write(io.Discard, append(list, []any{deep}), CBOR); !errors.Is(err, errTooDeep) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestNoCharacterThatReordersALineIsWrittenRaw(t *testing.T) {
	document := data.NewMap("a\u202eb", "x\n\u2066y\n")
	for format, want := range map[string]string{
		YAML: `"a\u202eb": "x\n\u2066y\n"` + "\n",
		JSON: "{\n" + `  "a\u202eb": "x\n\u2066y\n"` + "\n}\n",
	} {
		if got := encode(t, document, format); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
