package yamltree

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/partitura/partitura/internal/base/data"
)

// show writes a tree in flow style, with strings in quotes.
func show(n *Node) string {
	var parts []string
	switch n.Kind {
	case List:
		for _, item := range n.Items {
			parts = append(parts, show(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case Map:
		for key, value := range n.Entries() {
			parts = append(parts, show(key)+":"+show(value))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case String:
		return `"` + n.Text + `"`
	default:
		return n.Text
	}
}

func utf16Of(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

var accepted = []struct{ name, src, want string }{
	{"empty", "", ""},
	{"comments only", "# a\n", ""},
	{"markers", "---\na: 1\n...\n", `{"a":1}`},
	{"empty documents around", "---\n---\na: 1\n---\n# end\n", `{"a":1}`},
	{"directive", "# c\n%YAML 1.2\n---\na: |\n  %YAML 1.2\n", "{\"a\":\"%YAML 1.2\n\"}"},
	{"UTF-8 mark", "\uFEFFa: é", `{"a":"é"}`},
	{"UTF-16LE", utf16Of("\uFEFFa: 🛒", binary.LittleEndian), `{"a":"🛒"}`},
	{"UTF-16BE", utf16Of("\uFEFFa: é", binary.BigEndian), `{"a":"é"}`},
	{"CRLF", "a: |\r\n  x\r\n  y\r\nb: 1\r\n", "{\"a\":\"x\ny\n\" \"b\":1}"},
	{"tab on a blank line", "a:\n  b: c\n\t\nd: 1\n\t\ne: []\n\t# c\nf: 1", `{"a":{"b":"c"} "d":1 "e":[] "f":1}`},
	{"JSON with tabs", "{\n\t\"a\":\t[\n\t\t\"x\\/y\"\n\t]\n}", `{"a":["x/y"]}`},
	{"JSON's surrogates", `{"\ud83d\uded2": ["a\"\uD83D\uDED2", "\\ud83d\\uded2"]}`, `{"🛒":["a"🛒" "\ud83d\uded2"]}`},
	{"surrogates that are no escapes", `['\ud83d\uded2', \uD83D\uDED2]`, `["\ud83d\uded2" "\uD83D\uDED2"]`},
	{"line separator in quotes", "a: \"x\u2028y\"", "{\"a\":\"x\u2028y\"}"},
	{"question mark", "[ a/b?c=1 ]", `["a/b?c=1"]`},
	{"anchor with a dot", "[&a.b 1, *a.b]", "[1 1]"},
	{"merges", "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {w: 0, <<: [*a, *b], x: 3}", `[{"x":1 "y":1} {"y":2 "z":2} {"w":0 "y":1 "z":2 "x":3}]`},
	{"quoted merge key", `{"<<": {a: 1}}`, `{"<<":{"a":1}}`},
	{"complex keys", "{1: x, <<: {[a]: 1}, [b]: 2}", `{1:"x" ["a"]:1 ["b"]:2}`},
	{"versions as keys", "{1.1: a, 1.10: b}", `{1.1:"a" 1.10:"b"}`},
	{"tags", `[!!str 1, !!int "2", !!float 3, !!timestamp 2001-01-01, !!binary aGk=]`, `["1" 2 3 "2001-01-01" "aGk="]`},
}

func TestAccepted(t *testing.T) {
	for _, c := range accepted {
		t.Run(c.name, func(t *testing.T) {
			n, problems := Parse("f", []byte(c.src))
			if problems != nil {
				t.Fatal(problems)
			}
			if got := show(n); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func aliasBomb() string {
	src := "l0: &l0 x\n"
	for i := 1; i <= 10; i++ {
		src += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 10))
	}
	return src
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

var refused = []struct{ src, want string }{
	{"a: 1\nb: Gr\xfc\xdfe", "f:2:6: the file is not valid UTF-8"},
	{"\x00\x01\x02\x03", "f: the file is binary"},
	{utf16Of("a: é", binary.BigEndian), "f: the file is binary, not UTF-8"},
	{"\xFF\xFE\x00\x00a\x00\x00\x00", "f: the file is binary, not UTF-8"},
	{"a: \"\x7f\"", "f:1:5: the control character U+007F"},
	{"a: x\u0085y", "f:1:5: the control character U+0085"},
	{`{"a": "\ud83d\uded2", "a": 1}`, `f:1:23: duplicate key "a"`},
	{"a: \x1b[0m", "f:1:4: the control character U+001B"},
	{"a:\n\tb: 1", "f:2:1: a tab is used"},
	{"a:\u00a01\n\nb: 2", "f:1:3: this is a no-break space"},
	{"```yaml\na: 1\n```", "f:1:1: this line is a Markdown code fence"},
	{"a:\n  b: 1\n\tc: 1", "f:3:1: a tab is used"},
	{"a:\n  b: [1]\n  \tc: 1", "f:3:3: a tab is used"},
	{"a: 1\nb: 2\n'a': 3", `f:3:1: duplicate key "a"`},
	{"{{a: 1, b: 2}: x, {b: 2, a: 1}: y}", "f:1:19: duplicate key"},
	{"a: 1\n---\nb: 2", "f:3:1: a second YAML document"},
	{"a: 1\n---\nb: [", "f:3:5: expected a value, but found the end of the file"},
	{"a: &a [*a]", "f:1:8: the alias *a is inside its own anchor"},
	{"a: &a {<<: *a}", "f:1:12: the alias *a is inside its own anchor"},
	{"a: *nope", "f:1:4: the alias *nope has no anchor"},
	{"<<: 1", `f:1:1: the merge key "<<" needs a map`},
	{aliasBomb(), "f:7:38: aliases expand to too many values"},
	{nested(100_000, ""), "nested too deeply: the limit is 200"},
	{nested(MaxDepth+1, ""), "f:1:201: lists and maps are nested too deeply"},
	{"- &a " + nested(150, "") + "\n- " + nested(50, "*a"), "f:2:53: lists and maps are nested too deeply"},
	{"a:\n  b: 1\n  c:\n    d: 1\n  - f\n", "f:5:3: expected a key of a map, but found a list item"},
	{"a:\n    b: 1\n  c: 1\n", "f:3:3: this line's indentation matches no"},
	{"a:\n  b: 1\n    c: 1\n", "f:3:5: a key is not allowed here"},
	{"a:\n  - b\n  c: 1\n", "f:3:3: expected a list item"},
	{"a: |\n  x\n\t\nb: 1", "f:3:1: this blank line has a tab"},
	{"a: 'b'#c", `f:1:7: a comment needs a space`},
	{"%FOO\n---\n", `f:1:1: a line that starts with "%"`},
	{"a: b: c", `f:1:5: a value that contains ": " must be in quotes`},
	{"a: 1\nb\nc: 2", `f:2:1: expected a key followed by ":"`},
	{"a: 'x\nb: 1\n", "f:1:4: this quote is never closed"},
	{"a: 'it's'", `f:1:8: unexpected "s'" after the end of a value`},
	{"a: [1, 2\nb: 1\n", `f:1:4: this list is never closed with "]"`},
	{"a: {b: [1}\n", `f:1:10: expected "," or "]", but found "}"`},
	{"a: @x", `f:1:4: a value cannot start with "@"`},
	{`a: "C:\dir"`, "f:1:7: invalid escape"},
	{`a: "\ud83d"`, "invalid escape"},
	{"a: !include b.yaml", "f:1:4: unknown YAML tag !include"},
	{"a: !!int x", "f:1:4: the tag !!int needs an integer, but the value is a string"},
	{"%YAML 2.0\n---\na: 1", "f:1:1: the %YAML directive"},
}

func TestRefused(t *testing.T) {
	for _, c := range refused {
		_, problems := Parse("f", []byte(c.src))
		if len(problems) != 1 || !strings.Contains(problems.Error(), c.want) {
			t.Errorf("%q: got %q, want %q", clip(c.src), problems.Error(), c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	if _, problems := Parse("f", []byte(nested(MaxDepth, "1"))); problems != nil {
		t.Error(problems)
	}
	if _, problems := ParseGenerated("f", []byte(nested(5*MaxDepth, "1"))); problems != nil {
		t.Error(problems)
	}
	for want, src := range map[string][]byte{
		"the limit is 64 MiB":             make([]byte, MaxSize+1),
		"8000000 list items and map":      []byte("[" + strings.Repeat(`{"a":1},`, maxEntries/3+1) + "]"),
		"the limit is 8000000 list items": []byte("[" + strings.Repeat("1,", maxEntries) + "]"),
	} {
		if n, problems := Parse("f", src); n != nil || !strings.Contains(problems.Error(), want) {
			t.Errorf("got %v, want %q", problems, want)
		}
	}
}

func TestDuplicatesKeepTheTreeAndAreCapped(t *testing.T) {
	n, problems := Parse("f", []byte("a: 1\n"+strings.Repeat("a: 2\n", 2000)))
	if got := show(n); got != `{"a":2}` || len(problems) != maxProblems+1 {
		t.Errorf("got %s and %d problems", got, len(problems))
	}
}

func TestParseAll(t *testing.T) {
	documents, problems := ParseAll("f", []byte("a: 1\n---\n...\n%YAML 1.2\n---\nb: 2\n"))
	if got := show(&Node{Kind: List, Items: documents}); problems != nil || got != `[{"a":1} {"b":2}]` {
		t.Errorf("got %s, %v", got, problems)
	}
}

func TestPlacesAndMarks(t *testing.T) {
	n, _ := Parse("f", []byte("网页: [\"\\U0001F6D2ab\", 'x']\nb: &b 1\n"))
	if x := n.Get("网页").Items[1]; x.Range().String() != "f:1:22" || x.Range().Length != 3 || !x.Quoted {
		t.Errorf("got %+v", x)
	}
	if !n.Get("b").Anchored || n.Anchored {
		t.Error("only b has an anchor")
	}
}

func TestCoreSchema(t *testing.T) {
	for src, want := range map[string]any{
		"~": nil, "NULL": nil, "False": false, "true": true, "no": "no", "on": "on", "tRue": "tRue",
		"0123": int64(123), "089": int64(89), "-7": int64(-7), "+7": int64(7), "0o755": int64(0o755), "0xFf": int64(255),
		"9007199254740993": int64(1<<53 + 1), "18446744073709551615": uint64(math.MaxUint64),
		"1_000": "1_000", "0b11": "0b11", "-0x1": "-0x1", "0o8": "0o8", "0x": "0x", "1:30": "1:30", "2024-01-15": "2024-01-15",
		"1.10": 1.1, "1.": 1.0, ".5": 0.5, "1e3": 1000.0, "1.8e+308": math.Inf(1), "-.inf": math.Inf(-1), ".NaN": math.NaN(),
		".": ".", "1e": "1e", "1.2.3": "1.2.3", "+": "+", "-.nan": "-.nan", "'1'": "1", "!!float 0x10": 16.0,
		"{1.10: [a]}": data.NewMap("1.10", []any{"a"}),
	} {
		n, _ := Parse("f", []byte(src))
		if got, problems := Data(n); problems != nil || !data.Equal(got, want) {
			t.Errorf("%s: got %#v (%v), want %#v", src, got, problems, want)
		}
	}
}

func TestDataProblems(t *testing.T) {
	n, _ := Parse("f", []byte("a: 18446744073709551617\nb: -9223372036854775809\n[c]: 1"))
	_, problems := Data(n)
	want := "f:1:4: the integer 18446744073709551617 is outside the 64-bit range\n" +
		"f:2:4: the integer -9223372036854775809 is outside the 64-bit range\n" +
		"f:3:1: a key here must be a scalar, not a list"
	if problems.Error() != want {
		t.Errorf("got %v", problems)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range accepted {
		f.Add([]byte(c.src))
	}
	for _, c := range refused {
		f.Add([]byte(c.src[:min(len(c.src), 500)]))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		n, problems := Parse("f", src)
		if n == nil && !problems.HasErrors() {
			t.Fatal("no tree and no error")
		}
		if strings.Contains(problems.Error(), "runtime error") {
			t.Fatal(problems)
		}
		_, _ = Data(n)
	})
}

func BenchmarkParse(b *testing.B) {
	var src strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&src, "node%d:\n  type: Server\n  properties:\n    port: %[1]d\n    name: { get_input: name }\n  requirements:\n    - host: 'vm%[1]d'\n", i)
	}
	text := []byte(src.String())
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		_, _ = Parse("f", text)
	}
}
