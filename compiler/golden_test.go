package compiler_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
)

// withoutSource drops the scripts, and every position.
func withoutSource(datum any) any {
	switch datum := datum.(type) {
	case *data.Map:
		kept := &data.Map{}
		for key, value := range datum.All() {
			isPosition := key == "location" || datum.Has("row") && (key == "url" || key == "row" || key == "column")
			if !isPosition && key != "library" {
				kept.Set(key, withoutSource(value))
			}
		}
		return kept
	case []any:
		kept := make([]any, len(datum))
		for i, item := range datum {
			kept[i] = withoutSource(item)
		}
		return kept
	}
	return datum
}

func TestEquivalentVersionsGiveOneClout(t *testing.T) {
	const golden = "testdata/equivalent/clout.golden"
	for _, version := range []string{"1.3", "2.0"} {
		c, problems := compiler.Compile(t.Context(), "testdata/equivalent/"+version+".yaml", compiler.Options{Strict: true})
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		var got bytes.Buffer
		if err := codec.Write(&got, withoutSource((*data.Map)(c)), "yaml"); err != nil {
			t.Fatal(err)
		}
		if os.Getenv("UPDATE_GOLDEN") != "" && version == "1.3" {
			if err := os.WriteFile(golden, got.Bytes(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(golden)
		if err != nil {
			t.Fatal(err)
		}
		if changes := diff.Diff(golden, want, version, got.Bytes()); changes != nil {
			t.Errorf("%s", changes)
		}
	}
}
