package yamltree

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// usual is what the quick reader must read by itself.
var usual = []string{
	"# c\n---\na: 1 # c\nb:\n  c: x y\n  d:\n\n  é: [ 1, 'it''s', \"\\u00e9\\n\", { f: -g, \"h\":1 }, ]\n",
	"a:\n- b\n-\n- - c\n  - d: 1\n    e:\n    - f\ng: http://x/#y",
	"a: |\n  x\n\n   # y\n\nb: >-\n  x\n  y\n\n  z\n    w\n  v\n# c\nc:\n  - |-\n   x\n...\n",
	"a: one\n  two\n\n  - three # c\nb:\n  1\n  2\n",
	"{\n  \"a\": [\n    1.5,\n    null\n  ],\n  \"b\": {}\n}\n",
	"a: [\r\n  b, # c\r\n]\r\n<<: {c: 1}\r\n",
}

func showAll(n *Node) string {
	text := fmt.Sprintf("(%d:%d %v %v %q", n.Line, n.Column, n.Kind, n.Quoted, n.Text)
	for _, item := range n.Items {
		text += showAll(item)
	}
	return text + ")"
}

// compareReaders reports whether the quick reader read src, and fails if it differs from the library.
func compareReaders(t *testing.T, src string) bool {
	t.Helper()
	const depth = 6
	if checkText("f", []byte(src)) != nil {
		return false
	}
	quick := parseQuickly("f", []byte(src), depth)
	if quick == nil {
		return false
	}
	documents, problems := parseWithLibrary("f", []byte(src), limits{depth: depth})
	if problems != nil || len(documents) != 1 {
		t.Fatalf("%q: the library finds %d documents and %v", src, len(documents), problems)
	}
	if got, want := showAll(quick), showAll(documents[0]); got != want {
		t.Fatalf("%q:\n got %s\nwant %s", src, got, want)
	}
	return true
}

func TestQuickReadsWhatIsUsual(t *testing.T) {
	for _, src := range usual {
		if !compareReaders(t, src) {
			t.Errorf("gave up on %q", src)
		}
	}
}

func TestQuickAgreesWithLibraryOnSlips(t *testing.T) {
	pieces := []string{"", "", " ", "  ", "\n", "\n  ", "\t", ":", ": ", "-", "- ", "#", " #", ",", "[", "]", "{", "}", "'", `"`, `\`,
		"|", ">", "?", "? ", "a", "1", "é", "\u2028", "---", "...", "%", "&", "!", "k: v\n"}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test must be repeatable.
	for range 30_000 {
		src := usual[random.IntN(len(usual))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(src) + 1)
			src = src[:at] + pieces[random.IntN(len(pieces))] + src[min(len(src), at+random.IntN(3)):]
		}
		compareReaders(t, src)
	}
}

func FuzzQuickAgreesWithLibrary(f *testing.F) {
	for _, src := range usual {
		f.Add(src)
	}
	f.Add(strings.Repeat("- ", 7) + "a")
	f.Fuzz(func(t *testing.T, src string) { compareReaders(t, src) })
}
