// Package damage_test gives damaged Clouts and documents to the library's scripts and to the commands.
package damage_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

const examples = "../../../../examples/"

func example(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(examples + name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func compile(t testing.TB, name string, options compiler.Options) *clout.Clout {
	t.Helper()
	c, problems := compiler.Compile(t.Context(), examples+name, options)
	if c == nil {
		t.Fatal(problems)
	}
	return c
}

func emptyClout(t testing.TB) *clout.Clout {
	t.Helper()
	nothing := strings.NewReader("tosca_definitions_version: tosca_2_0\nservice_template: {node_templates: {}}")
	c, problems := compiler.Compile(t.Context(), "-", compiler.Options{Stdin: nothing, Unresolved: true})
	if c == nil {
		t.Fatal(problems)
	}
	return c
}

func document(t testing.TB, name string, root *data.Map) js.Document {
	t.Helper()
	return js.Document{Name: name, File: name, Data: fileOf(t, root)}
}

// withoutScripts leaves out the packed library, whose text is of no interest here.
func withoutScripts(c *clout.Clout) *data.Map {
	return change((*data.Map)(c), codec.Path{"library"}, dropped{}).(*data.Map)
}

// fileOf adds what a file has besides, without the check that would refuse a damaged Clout.
func fileOf(t testing.TB, root *data.Map) []byte {
	t.Helper()
	file := root.Clone()
	file.Set("order", data.NewMap("vertexes", data.List(graph.AllVertexes(root).Keys())))
	file.Set("library", graph.Library())
	return encode(t, file, codec.JSON)
}

func encode(t testing.TB, datum any, format string) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := codec.Write(&text, datum, format); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

// crash returns the first problem that blames the program and not its input.
func crash(problems diag.Problems) (diag.Problem, bool) {
	for _, problem := range problems {
		if slices.Contains([]string{"script-error", "script-timeout", "internal"}, problem.Code) {
			return problem, true
		}
	}
	return diag.Problem{}, false
}

// dropped stands for the removal of a key or an item.
type dropped struct{}

var oddities = []any{
	dropped{}, dropped{}, dropped{}, nil, "", "x", "constructor", int64(-1), int64(7), int64(math.MaxInt64), 1.5, true,
	[]any{}, &data.Map{}, []any{nil}, []any{"x"}, data.NewMap("x", nil), []any{[]any{}},
}

// places returns the path of everything inside a datum.
func places(datum any) (all []codec.Path) {
	var walk func(datum any, path codec.Path)
	walk = func(datum any, path codec.Path) {
		all = append(all, slices.Clone(path))
		switch datum := datum.(type) {
		case *data.Map:
			for key, value := range datum.All() {
				walk(value, append(path, key))
			}
		case []any:
			for i, item := range datum {
				walk(item, append(path, i))
			}
		}
	}
	walk(datum, nil)
	return all[1:]
}

func at(datum any, path codec.Path) any {
	for _, step := range path {
		if key, ok := step.(string); ok {
			datum = datum.(*data.Map).Get(key)
		} else {
			datum = datum.([]any)[step.(int)]
		}
	}
	return datum
}

// change returns a copy of a datum with something else at a path.
func change(datum any, path codec.Path, to any) any {
	if len(path) == 0 {
		return to
	}
	drops := len(path) == 1 && to == dropped{}
	if key, ok := path[0].(string); ok {
		copied := datum.(*data.Map).Clone()
		if copied.Set(key, change(copied.Get(key), path[1:], to)); drops {
			copied.Delete(key)
		}
		return copied
	}
	i, copied := path[0].(int), slices.Clone(datum.([]any))
	if copied[i] = change(copied[i], path[1:], to); drops {
		return slices.Delete(copied, i, i+1)
	}
	return copied
}

func pick[T any](random *rand.Rand, items []T) T {
	return items[random.IntN(len(items))]
}
