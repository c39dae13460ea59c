package clout_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/js"
	"github.com/partitura/partitura/library"
)

func TestTheGraphComesFirstAndTheScriptsTakeLittleRoom(t *testing.T) {
	c, problems := compiler.Compile(t.Context(), "../examples/shop/app.yaml", compiler.Options{})
	if c == nil {
		t.Fatal(problems)
	}
	text := write(t, c, clout.YAML)
	before, _, _ := strings.Cut(text, "\nvertexes:\n")
	_, packed, _ := strings.Cut(text, "\nlibrary:\n")
	// A graph of five nodes takes 31 kB, and the whole is to stay within 200 kB.
	if strings.Count(before, "\n") > 10 || strings.Count(packed, "\n") != 2 || len(packed) > 169_000 {
		t.Errorf("%d lines precede the graph, and the scripts take %d bytes", strings.Count(before, "\n"), len(packed))
	}
	want, _ := library.Script("tosca.resolve")
	if got, _ := js.Script(c, "tosca.resolve"); got != want || !strings.Contains(got, "//") {
		t.Errorf("the program's own script is not shown with its comments:\n%s", got)
	}
}

func TestAnotherReleasesLibraryRuns(t *testing.T) {
	const source = "require('partitura').output('of another release');\n"
	var compressed bytes.Buffer
	w := brotli.NewWriter(&compressed)
	if _, err := io.WriteString(w, "-- tosca.outputs --\n"+source); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	own, other := library.Own(), library.NewPack(compressed.Bytes())
	c, _ := read(t, small)
	c, _ = read(t, strings.NewReplacer(own.Text, other.Text, own.Digest, other.Digest).Replace(write(t, c, clout.JSON)))
	if got, _ := js.Script(c, "tosca.outputs"); got != source || len(js.Scripts(c)) != 1 {
		t.Errorf("got %q among %v", got, js.Scripts(c))
	}
	var output strings.Builder
	if result, problems := js.Run(t.Context(), c, "tosca.outputs", js.Options{}); result == nil || result.Write(&output, clout.YAML) != nil || output.String() != "of another release" {
		t.Errorf("got %q and %v", output.String(), problems)
	}

	garbage := library.NewPack([]byte("not Brotli"))
	for _, text := range []string{
		strings.Replace(write(t, c, clout.JSON), other.Digest, own.Digest, 1),
		strings.NewReplacer(other.Text, garbage.Text, other.Digest, garbage.Digest).Replace(write(t, c, clout.JSON)),
	} {
		if _, _, err := clout.Read(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), "library is damaged") {
			t.Errorf("got %v", err)
		}
	}
}
