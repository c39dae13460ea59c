package compiler_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/js"
)

// lawCase is one generated topology, with two sets of inputs in different zones.
type lawCase struct {
	*testing.T
	files         map[string]string
	first, second js.Inputs
	seed          uint64
	random        *rand.Rand
}

func forGeneratedTopologies(t *testing.T, check func(lawCase)) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newTopology(seed)
			c := lawCase{t, g.files(), js.Inputs{Values: g.inputs()}, js.Inputs{Values: g.inputs()}, seed, g.Rand}
			for c.second.Values["zone"] == c.first.Values["zone"] {
				c.second.Values = g.inputs()
			}
			check(c)
		})
	}
}

func (l lawCase) compileAt(entry string, options compiler.Options) *clout.Clout {
	l.Helper()
	c, problems := compiler.Compile(l.Context(), entry, options)
	if problems.HasErrors() {
		l.Fatalf("%v\n%s", problems, l.files["app.yaml"])
	}
	return c
}

func (l lawCase) compile(options compiler.Options) *clout.Clout {
	l.Helper()
	files := fstest.MapFS{}
	for name, text := range l.files {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	options.FS = files
	return l.compileAt("app.yaml", options)
}

// exec runs a script on a Clout that has been through a pipe.
func (l lawCase) exec(c *clout.Clout, script string, inputs js.Inputs) *js.Result {
	l.Helper()
	result, problems := js.Run(l.Context(), l.through(c, clout.JSON), script, js.Options{Inputs: inputs})
	if problems.HasErrors() {
		l.Fatalf("%s: %v", script, problems)
	}
	return result
}

func (l lawCase) resolve(c *clout.Clout, inputs js.Inputs) *clout.Clout {
	l.Helper()
	return l.exec(c, "tosca.resolve", inputs).Clout
}

func (l lawCase) bytesOf(c *clout.Clout, format clout.Format) string {
	l.Helper()
	var out strings.Builder
	if err := c.Write(&out, format); err != nil {
		l.Fatal(err)
	}
	return out.String()
}

// shuffled returns a datum with the keys of every map in another order, and whole floats as integers.
func shuffled(random *rand.Rand, datum any) any {
	switch datum := datum.(type) {
	case float64:
		if datum >= 1 && datum < 1e15 && datum == float64(int64(datum)) {
			return int64(datum)
		}
	case []any:
		list := make([]any, len(datum))
		for i, item := range datum {
			list[i] = shuffled(random, item)
		}
		return list
	case *data.Map:
		m := data.NewOrdered[any](datum.Len())
		for _, i := range random.Perm(datum.Len()) {
			key, value := datum.At(i)
			m.Set(key, shuffled(random, value))
		}
		return m
	}
	return datum
}

// through passes a Clout through a tool that shuffles keys.
func (l lawCase) through(c *clout.Clout, format clout.Format) *clout.Clout {
	l.Helper()
	datum, _, err := codec.ReadString("pipe", l.bytesOf(c, format))
	var piped strings.Builder
	if err = errors.Join(err, codec.Write(&piped, shuffled(l.random, datum), string(format))); err != nil {
		l.Fatal(err)
	}
	read, _, err := clout.Read(strings.NewReader(piped.String()), "pipe")
	if err != nil {
		l.Fatal(err)
	}
	return read
}

func (l lawCase) same(what string, got, want *clout.Clout) {
	l.Helper()
	l.sameText(what, l.bytesOf(got, clout.YAML), l.bytesOf(want, clout.YAML))
}

func (l lawCase) sameText(what, got, want string) {
	l.Helper()
	if got != want {
		l.Fatalf("%s:\n%.2000s", what, diff.Diff("want", []byte(want), "got", []byte(got)))
	}
}

var plansAndExports = []string{"workflows", "outputs", "bpmn", "bpel", "dot", "mermaid", "visualize", "kubernetes"}

// made returns all that a script makes: its output or its Clout, and its files.
func (l lawCase) made(c *clout.Clout, script string, inputs js.Inputs) string {
	l.Helper()
	result, problems := js.Run(l.Context(), c, "tosca."+script, js.Options{Inputs: inputs, Allow: []string{diag.CodeInexactExport, diag.CodeLeftOut}})
	if result == nil {
		l.Fatalf("%s: %v", script, problems)
	}
	var text strings.Builder
	if err := result.Write(&text, clout.YAML); err != nil {
		l.Fatal(err)
	}
	for _, file := range result.Files {
		fmt.Fprintf(&text, "%s %t\n%s\n", file.Path, file.Executable, file.Data)
	}
	return text.String()
}

// sameResults compares what scripts make of got under late inputs with what they make of want. The seeds take turns at the scripts.
func (l lawCase) sameResults(what string, got *clout.Clout, late js.Inputs, want *clout.Clout) {
	l.Helper()
	for i, script := range plansAndExports {
		if uint64(i)%4 == l.seed%4 {
			l.sameText(what+", "+script, l.made(got, script, late), l.made(want, script, js.Inputs{}))
		}
	}
}

func (l lawCase) folder() string {
	folder := l.TempDir()
	for name, text := range l.files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			l.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			l.Fatal(err)
		}
	}
	return folder
}

func TestLawSameInputSameBytes(t *testing.T) {
	forGeneratedTopologies(t, func(l lawCase) {
		options := compiler.Options{Inputs: l.first}
		want := l.compile(options)
		l.same("by absolute path", l.compileAt(filepath.Join(l.folder(), "app.yaml"), options), want)
		l.Chdir(filepath.Join(l.folder(), "types"))
		elsewhere := l.compileAt(filepath.Join("..", "app.yaml"), options)
		l.same("from another folder", elsewhere, want)
		l.sameResults("from another folder", l.through(elsewhere, clout.JSON), js.Inputs{}, want)
	})
}

func TestLawInputsBindLate(t *testing.T) {
	forGeneratedTopologies(t, func(l lawCase) {
		want := l.compile(compiler.Options{Inputs: l.first})
		l.same("bound after compiling", l.resolve(l.compile(compiler.Options{Unresolved: true}), l.first), want)
		l.same("bound before resolving", l.resolve(l.compile(compiler.Options{Unresolved: true, Inputs: l.first}), js.Inputs{}), want)

		other := l.compile(compiler.Options{Inputs: l.second})
		l.sameResults("bound by the script", l.through(other, clout.JSON), l.first, want)
		l.same("bound again", l.resolve(other, l.first), want)
		for _, name := range []string{"serial", "db_password", "zone", "cpus"} {
			other = l.resolve(other, js.Inputs{Values: map[string]string{name: l.first.Values[name]}})
		}
		l.same("bound one at a time", other, want)
	})
}

func TestLawDerivedDataIsNeverStale(t *testing.T) {
	forGeneratedTopologies(t, func(l lawCase) {
		resolved := l.compile(compiler.Options{Inputs: l.first})
		l.same("resolved twice", l.resolve(resolved, js.Inputs{}), resolved)

		coerced := l.compile(compiler.Options{Inputs: l.second, Coerce: true})
		l.same("coerced under new inputs", l.exec(resolved, "tosca.coerce", l.second).Clout, coerced)
		unresolved := l.compile(compiler.Options{Inputs: l.second, Unresolved: true})
		l.same("coerced when unresolved", l.exec(unresolved, "tosca.coerce", js.Inputs{}).Clout, coerced)
		l.same("coerced twice", l.exec(coerced, "tosca.coerce", js.Inputs{}).Clout, coerced)

		// That output reads through the relationship, so it shows that it moved.
		outputs := data.MapAt((*data.Map)(coerced), "properties", "tosca", "outputs")
		if got, want := outputs.Get("zone"), l.second.Values["zone"]; got != want {
			l.Errorf("the service is in the zone %v, want %s", got, want)
		}
	})
}

func TestLawFormatsAreInterchangeable(t *testing.T) {
	forGeneratedTopologies(t, func(l lawCase) {
		for _, coerce := range []bool{false, true} {
			want := l.compile(compiler.Options{Inputs: l.first, Coerce: coerce})
			got := l.through(l.through(l.through(want, clout.YAML), clout.CBOR), clout.JSON)
			l.same("converted", got, want)
			if !data.Equal((*data.Map)(got), (*data.Map)(want)) {
				l.Error("the data changed")
			}
			if !coerce {
				l.sameResults("converted", got, js.Inputs{}, want)
				planned := l.exec(want, "tosca.workflows", js.Inputs{}).Clout
				l.same("converted with its plans", l.through(planned, clout.CBOR), planned)
			}
		}
	})
}
