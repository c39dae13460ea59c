package codec

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

func TestOtherSpellingsAreRead(t *testing.T) {
	want := data.NewMap("a", []any{int64(1), 1.5, "é/🛒"})
	for _, c := range []struct{ src, format string }{
		{"\ufeff\r\n\t{\"a\":[1,15E-1,\"\\u00e9\\/\\ud83d\\uded2\"]}", JSON},
		{"{a: [1, 1.5, 'é/🛒']}", YAML},
		{"---\n# Note\na:\n    - 0x1\n    - 1.50\n    - é/🛒", YAML},
		{"a:  # Note\r\n- 1\r\n- 1.5\r\n- é/🛒\r\n...\r\n# Note\r\n", YAML},
		{"\xff\xfe{\x00\"\x00a\x00\"\x00:\x00[\x001\x00,\x001\x00.\x005\x00,\x00\"\x00\xe9\x00/\x00\x3d\xd8\xd2\xde\"\x00]\x00}\x00", JSON},
		{"\xbf\x61a\x9f\x18\x01\xf9\x3e\x00\x7f\x63é/\x64🛒\xff\xff\xff", CBOR},
	} {
		got, format, err := ReadString("f", c.src)
		if err != nil || format != c.format {
			t.Fatalf("%q was read as %s: %v", c.src, format, err)
		}
		requireSame(t, got, want, c.src)
	}
}

func TestFaultsHaveTheirPlaceAndCause(t *testing.T) {
	const tooDeep = "nesting exceeds the limit of 1000 levels"
	const notPlain = "f: byte strings, integers beyond 64 bits and unnamed simple values of CBOR are not plain data"
	for _, c := range []struct{ src, code, want string }{
		{"{\"é\": 1,\n \"é\": [1 2]}", diag.CodeSyntax, "f:2:10: invalid character '2' after array element (expecting ',' or ']')"},
		{`{"a": 1,}`, diag.CodeSyntax, "f:1:8: invalid character ',' at start of value"},
		{`{"a": 1} {}`, diag.CodeSyntax, "f:1:10: more text follows the end of the document"},
		{`{"a": NaN}`, diag.CodeSyntax, "f:1:7: invalid character 'N' at start of value"},
		{`{"a": 1.}`, diag.CodeSyntax, "f:1:9: invalid character '}' in number (expecting digit)"},
		{`{"a": "\x41 "}`, diag.CodeSyntax, "f:1:8: invalid escape sequence `\\x` in string"},
		{"{\"a\": \"\n\"}", diag.CodeSyntax, "f:1:8: invalid character '\\n' in string (expecting non-control character)"},
		{`{"a": "\ud83d!"}`, diag.CodeSyntax, "f:1:8: invalid surrogate pair `\\ud83d!\"}` in string"},
		{"{\"a\": \"\xe9  \"}", diag.CodeEncoding, "f:1:8: the text is not valid UTF-8"},
		{`{"a": {"b": 1, "b": 2}}`, diag.CodeDuplicateKey, `f:1:7: duplicate key "b" in this map`},
		{`[18446744073709551616]`, diag.CodeInvalidValue, "f:1:2: the number 18446744073709551616 does not fit in 64 bits"},
		{`[1e999]`, diag.CodeInvalidValue, "f:1:2: the number 1e999 does not fit in 64 bits"},
		{`{"a": tr`, diag.CodeTruncated, "f:1:9: the file is truncated: it ends in the middle of its data"},
		{strings.Repeat("[", 100_000), diag.CodeLimit, "f:1:1001: " + tooDeep},
		{strings.Repeat("- ", 1001) + "a\n", diag.CodeLimit, "f: " + tooDeep},
		{strings.Repeat("\x81", 100_000), diag.CodeLimit, "f: " + tooDeep},
		{"\x9a\x7f\xff\xff\xff\x01", diag.CodeTruncated, "f: the file is truncated: it ends in the middle of its data"},
		{"\x81\x7a\x7f\xff\xff\xff", diag.CodeTruncated, "f: the file is truncated: it ends in the middle of its data"},
		{"\xa1\x01\x01", diag.CodeSyntax, "f: a key is not text"},
		{"\x81\x41a", diag.CodeInvalidValue, notPlain},
		{"\x81\xc1\x00", diag.CodeSyntax, "f: cbor: CBOR tag isn't allowed"},
		{"\x81\xff", diag.CodeSyntax, "f: cbor: unexpected \"break\" code"},
		{"\x81\x3b\xff\xff\xff\xff\xff\xff\xff\xff", diag.CodeInvalidValue, notPlain},
		{"\x80\n", diag.CodeSyntax, "f: cbor: 1 bytes of extraneous data starting at index 1"},
	} {
		_, _, err := ReadString("f", c.src)
		problems, _ := errors.AsType[diag.Problems](err)
		if len(problems) != 1 || problems[0].Code != c.code || err.Error() != c.want {
			t.Errorf("%.40q: got %v, want %s", c.src, err, c.want)
		}
	}
}

func TestIntegersThatAToolHasRoundedAreFloats(t *testing.T) {
	for _, src := range []string{`[18446744073709552000, 100000000000000000000]`, "- 18446744073709552000\n- 100000000000000000000"} {
		got, _, err := ReadString("f", src)
		if err != nil {
			t.Fatal(err)
		}
		requireSame(t, got, []any{float64(1 << 64), 1e20}, src)
	}
}

func nest(datum any, levels int) any {
	for range levels {
		datum = []any{datum}
	}
	return datum
}

func TestWhatCanBeWrittenCanBeReadAtTheDepthLimit(t *testing.T) {
	requireRoundTrip(t, nest("text", MaxDepth))
	requireRoundTrip(t, nest(math.Inf(1), MaxDepth-1))
	for _, datum := range []any{nest("text", MaxDepth+1), nest(math.Inf(1), MaxDepth)} {
		if err := Write(io.Discard, datum, YAML); !errors.Is(err, errTooDeep) {
			t.Errorf("got %v", err)
		}
	}
}

func TestRepeatsDoNotPassTheDepthLimit(t *testing.T) {
	half := strings.Repeat("[", 600) + strings.Repeat("]", 600)
	src := "[" + half + "," + strings.Repeat("[", 600) + half + strings.Repeat("]", 601)
	if _, _, err := ReadString("f", src); err == nil || !strings.Contains(err.Error(), "nesting") {
		t.Errorf("got %v", err)
	}
}

func TestALongRepeatIsOneMap(t *testing.T) {
	ancestry := &data.Map{}
	for i := range 2000 {
		ancestry.Set(fmt.Sprint("Type", i), data.NewMap("parent", fmt.Sprint("Type", i+1)))
	}
	root := data.NewMap("a", data.NewMap("name", "a", "types", ancestry), "b", data.NewMap("name", "b", "types", ancestry), "end", true)
	for _, format := range []string{JSON, CBOR} {
		var text strings.Builder
		if err := Write(&text, root, format); err != nil {
			t.Fatal(err)
		}
		read, _, err := ReadString("f", text.String())
		if err != nil {
			t.Fatal(err)
		}
		first, second := data.MapAt(read.(*data.Map), "a", "types"), data.MapAt(read.(*data.Map), "b", "types")
		if first.Len() != ancestry.Len() || first != second {
			t.Errorf("%v: the two ancestries have %d and %d types, and are not one map", format, first.Len(), second.Len())
		}
	}
}
