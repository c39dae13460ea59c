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
		{"a:" + seal + "\r\n- 1\r\n- 1.5\r\n- é/🛒\r\n...\r\n# Note\r\n", YAML},
		{"a: " + strings.TrimSpace(seal) + "\n- 1\n- 1.5\n- é/🛒\n", YAML},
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
	for _, c := range []struct{ src, code, want string }{
		{"{\"é\": 1,\n \"é\": [1 2]}", diag.CodeSyntax, "f:2:10: expected ',' or ']', but found '2'"},
		{`{"a": 1,}`, diag.CodeSyntax, "f:1:9: expected a key in double quotes, but found '}'"},
		{`{"a": 1} {}`, diag.CodeSyntax, "f:1:10: expected the end of the file after one document, but found '{'"},
		{`{"a": NaN}`, diag.CodeSyntax, "f:1:7: expected a value, but found 'N'"},
		{`{"a": 1.}`, diag.CodeSyntax, "f:1:9: expected a digit, but found '}'"},
		{`{"a": "\x41 "}`, diag.CodeSyntax, "f:1:8: a string holds an unknown escape"},
		{"{\"a\": \"\n\"}", diag.CodeSyntax, "f:1:8: a string holds the control character U+000A, which needs an escape"},
		{`{"a": "\ud83d!"}`, diag.CodeEncoding, `f:1:14: the escape \ud83d is only half of a character`},
		{"{\"a\": \"\xe9  \"}", diag.CodeEncoding, "f:1:8: the text is not valid UTF-8"},
		{`{"a": {"b": 1, "b": 2}}`, diag.CodeDuplicateKey, `f:1:7: duplicate key "b" in this map`},
		{`[18446744073709551616]`, diag.CodeInvalidValue, "f:1:2: the number 18446744073709551616 does not fit in 64 bits"},
		{`[1e999]`, diag.CodeInvalidValue, "f:1:2: the number 1e999 does not fit in 64 bits"},
		{`{"a": tr`, diag.CodeTruncated, "f:1:9: the file is truncated: it ends in the middle of its data"},
		{strings.Repeat("[", 100_000), diag.CodeLimit, "f:1:1001: " + tooDeep},
		{strings.Repeat("- ", 1001) + "a\n", diag.CodeLimit, "f: " + tooDeep},
		{strings.Repeat("\x81", 100_000), diag.CodeLimit, "f: at byte 1000: " + tooDeep},
		{"\x9b\xff\xff\xff\xff\xff\xff\xff\xff\x01", diag.CodeTruncated, "f: at byte 10: the file is truncated: it ends in the middle of its data"},
		{"\x81\x7b\xff\xff\xff\xff\xff\xff\xff\xff", diag.CodeTruncated, "f: at byte 10: the file is truncated: it ends in the middle of its data"},
		{"\xa1\x01\x01", diag.CodeSyntax, "f: at byte 1: expected a text string"},
		{"\x81\x41a", diag.CodeSyntax, "f: at byte 1: a CBOR byte string is not plain data"},
		{"\x81\xc1\x00", diag.CodeSyntax, "f: at byte 1: a CBOR tag is not plain data"},
		{"\x81\xff", diag.CodeSyntax, "f: at byte 1: no CBOR item starts with the byte 0xff"},
		{"\x81\x3b\xff\xff\xff\xff\xff\xff\xff\xff", diag.CodeInvalidValue, "f: at byte 1: a negative integer does not fit in 64 bits"},
		{"\x80\n", diag.CodeSyntax, "f: at byte 1: more bytes follow the end of the document"},
	} {
		_, _, err := ReadString("f", c.src)
		problems, _ := errors.AsType[diag.Problems](err)
		if len(problems) != 1 || problems[0].Code != c.code || err.Error() != c.want {
			t.Errorf("%.40q: got %v, want %s", c.src, err, c.want)
		}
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
	for _, format := range []string{YAML, JSON, CBOR} {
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
