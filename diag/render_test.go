package diag_test

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/partitura/partitura/diag"
)

func sample() diag.Problems {
	return diag.Problems{
		{
			Code: "unknown-type", Message: `unknown node type "Compte"`, Hint: `did you mean "Compute"?`,
			Range: diag.Range{File: "my app.yaml", Line: 2, Column: 9},
			Notes: []diag.Note{{Message: "in this node", Range: diag.Range{File: "my app.yaml", Line: 1, Column: 1, Length: 3}}, {Message: "no place"}},
		},
		{Severity: diag.Warning, Code: "limit", Message: "nowhere"},
	}.WithExcerpts(func(string) []byte { return []byte("web:\r\n  type: Compte # x\r\n") })
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func text(t *testing.T, ps diag.Problems, colour bool) string {
	t.Helper()
	return written(t, func(w io.Writer) error { return ps.WriteText(w, colour) })
}

func compact(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := json.Compact(&out, []byte(written(t, write))); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	want := `warning[limit]: nowhere

my app.yaml:2:9: error[unknown-type]: unknown node type "Compte"
    2 |   type: Compte # x
      |         ^^^^^^
  my app.yaml:1:1: note: in this node
    1 | web:
      | ^^^
  note: no place
  hint: did you mean "Compute"?

1 error, 1 warning
`
	if got := text(t, sample(), false); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := text(t, sample(), true); !strings.Contains(got, "\x1b[1;31m^^^^^^\x1b[0m") {
		t.Errorf("no colour in %q", got)
	}
	if got := text(t, nil, false); got != "" {
		t.Errorf("got %q for no problems", got)
	}
}

func TestMarks(t *testing.T) {
	long := strings.Repeat("a", 500) + " here " + strings.Repeat("b", 500)
	for _, c := range []struct {
		line           string
		column, length int
		shown, marks   string
	}{
		{"网页: 值 x", 5, 1, "网页: 值 x", "      ^^"},
		{"e\u0301: x", 5, 0, "e\u0301: x", "   ^"},
		{"\ta: b", 2, 0, "    a: b", "    ^"},
		{"a: 'b c', d", 4, 0, "a: 'b c', d", "   ^^^^^"},
		{"a: [b]", 4, 0, "a: [b]", "   ^"},
		{"a: b", 4, 99, "a: b", "   ^"},
		{"a:", 9, 0, "a:", "  ^"},
		{"\x1b\xff\u202e x", 5, 1, `\x1b\xff\u202e x`, strings.Repeat(" ", 15) + "^"},
		{long, 502, 0, "..." + long[461:581] + "...", strings.Repeat(" ", 43) + "^^^^"},
	} {
		p := diag.Problem{Range: diag.Range{File: "f", Line: 1, Column: c.column, Length: c.length}, Excerpt: c.line}
		want := "\n    1 | " + c.shown + "\n      | " + c.marks + "\n"
		if got := text(t, diag.Problems{p}, false); !strings.Contains(got, want) {
			t.Errorf("got\n%swant%s", got, want)
		}
	}
}

func TestControlCharactersAreNeverRaw(t *testing.T) {
	const bad = "x\x1b[2J\r\u009b\u202e\x7f\ny"
	place := diag.Range{File: bad, Line: 1, Column: 1}
	ps := diag.Problems{{Code: bad, Message: bad, Hint: bad, Range: place, Excerpt: bad, Notes: []diag.Note{{Message: bad, Range: place, Excerpt: bad}}}}
	for _, got := range []string{text(t, ps, false), written(t, ps.WriteJSON), written(t, ps.WriteSARIF)} {
		if strings.ContainsAny(got, "\x1b\r\u009b\u202e\x7f") || strings.Contains(got, "\ny") {
			t.Errorf("raw text in %q", got)
		}
	}
}

func TestJSON(t *testing.T) {
	want := `[{"severity":"error","code":"unknown-type","message":"unknown node type \"Compte\"",` +
		`"file":"my app.yaml","line":2,"column":9,"length":6,"excerpt":"  type: Compte # x","hint":"did you mean \"Compute\"?",` +
		`"notes":[{"message":"in this node","file":"my app.yaml","line":1,"column":1,"length":3,"excerpt":"web:"},{"message":"no place"}]},` +
		`{"severity":"warning","code":"limit","message":"nowhere"}]`
	if got := compact(t, sample().WriteJSON); got != want {
		t.Errorf("got %s", got)
	}
	if got := compact(t, diag.Problems(nil).WriteJSON); got != "[]" {
		t.Errorf("got %s for no problems", got)
	}
}

func TestSARIF(t *testing.T) {
	got := compact(t, sample().WriteSARIF)
	for _, want := range []string{
		`"version":"2.1.0"`,
		`"rules":[{"id":"unknown-type"},{"id":"limit"}]`,
		`"locations":[{"physicalLocation":{"artifactLocation":{"uri":"my%20app.yaml"},"region":{"endColumn":15,"startColumn":9,"startLine":2}}}]`,
		`"relatedLocations":[{"id":0,"message":{"text":"in this node"}`,
		`\nnote: no place\nhint: did you mean`,
		`{"level":"warning","message":{"text":"nowhere"},"ruleId":"limit","ruleIndex":1}`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}
