package compiler_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
)

func sampleTemplates(t testing.TB) (samples [][]byte) {
	t.Helper()
	for _, pattern := range []string{"testdata/equivalent/*.yaml", "../examples/*/*.yaml"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(string(text), "tosca_definitions_version") && !strings.Contains(string(text), "imports:") {
				samples = append(samples, text)
			}
		}
	}
	return samples
}

// checkAnswer holds the compiler to giving a whole Clout, or an error with a place.
func checkAnswer(t *testing.T, text []byte) {
	t.Helper()
	files := fstest.MapFS{"app.yaml": {Data: text}}
	c, problems := compiler.Compile(t.Context(), "app.yaml", compiler.Options{FS: files, Offline: true})
	for _, problem := range problems {
		if strings.Contains(problem.Message, "TypeError") || problem.Code == "internal" {
			t.Fatalf("%v\n%s", problem, text)
		}
	}
	if c == nil {
		if !problems.HasErrors() {
			t.Fatalf("no Clout and no error:\n%s", text)
		}
		return
	}
	var written strings.Builder
	if err := c.Write(&written, clout.JSON); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	if !strings.Contains(string(text), "$invalid") && strings.Contains(written.String(), `"$invalid"`) {
		t.Fatalf("a faulty value went unreported:\n%s", text)
	}
}

func FuzzCompile(f *testing.F) {
	for _, sample := range sampleTemplates(f) {
		f.Add(sample)
	}
	f.Fuzz(checkAnswer)
}

// FuzzMutations reaches deeper than changed bytes do: its templates are always valid YAML.
func FuzzMutations(f *testing.F) {
	var trees []any
	for _, sample := range sampleTemplates(f) {
		root, _ := yamltree.Parse("sample", sample)
		tree, _ := yamltree.Data(root)
		trees = append(trees, tree)
	}
	for seed := range uint64(150) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 1))
		tree := trees[random.IntN(len(trees))]
		for range 1 + random.IntN(2) {
			tree = mutate(random, tree)
		}
		var text strings.Builder
		if err := codec.Write(&text, tree, "yaml"); err != nil {
			t.Fatal(err)
		}
		checkAnswer(t, []byte(text.String()))
	})
}

// mutate replaces one part of tree by an odd value, or by another part.
func mutate(random *rand.Rand, tree any) any {
	var parts []any
	replace(tree, func(part any) (any, bool) {
		parts = append(parts, part)
		return nil, false
	})
	odd := []any{nil, "", "x", int64(-1), 1.5, true, []any{}, &data.Map{}, []any{nil}, data.NewMap("x", nil), []any{[]any{}}}
	replacement := parts[random.IntN(len(parts))]
	if random.IntN(2) == 0 {
		replacement = odd[random.IntN(len(odd))]
	}
	remaining := 1 + random.IntN(len(parts))
	return replace(tree, func(any) (any, bool) {
		remaining--
		return replacement, remaining == 0
	})
}

// replace copies a tree, offering each part to choose on the way.
func replace(tree any, choose func(part any) (any, bool)) any {
	if replacement, ok := choose(tree); ok {
		return replacement
	}
	switch tree := tree.(type) {
	case *data.Map:
		copied := &data.Map{}
		for key, value := range tree.All() {
			copied.Set(key, replace(value, choose))
		}
		return copied
	case []any:
		copied := make([]any, len(tree))
		for i, item := range tree {
			copied[i] = replace(item, choose)
		}
		return copied
	}
	return tree
}
