package diag_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestSARIFIsValid(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(testenv.NodeModule(t, "@microsoft/jest-sarif"), "lib", "schemas", "sarif-2.1.0-rtm.5.json"))
	if err != nil {
		t.Fatal(err)
	}
	validate := func(log string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		if err != nil {
			return err
		}
		return schema.Validate(document)
	}
	if validate(strings.Replace(written(t, sample().WriteSARIF), `"warning"`, `"grave"`, 1)) == nil {
		t.Fatal("the schema accepts an unknown level")
	}

	var awkward diag.Problems
	for _, file := range []string{
		"", "<stdin>", "/top/a b.yaml", "a:b.yaml", "100%.yaml", "a#b?c.yaml", `a\b.yaml`, "[é]🛒.yaml", "a\x1b\n\xff.yaml", "//a/b.yaml",
		"app.csar!/Definitions/app.yaml", "https://example.org/a b.yaml?c=<d> {e}|f", "https://example.org/100%.yaml", "https://example.org/a[1].yaml",
	} {
		for _, at := range []diag.Range{{}, {Line: 3}, {Line: 3, Column: 2}, {Column: 2}, {Line: -1, Column: -1, Length: -1}} {
			at.File = file
			note := diag.Note{Message: "twice", Range: at}
			awkward = append(awkward, diag.Problem{Code: file, Message: file, Range: at, Notes: []diag.Note{note, note, {Range: at}}})
		}
	}
	for name, problems := range map[string]diag.Problems{"none": nil, "usual": sample(), "awkward": awkward} {
		log := written(t, problems.WriteSARIF)
		if err := validate(log); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		// The validator lets through characters that RFC 3986 forbids.
		for line := range strings.Lines(log) {
			uri, isURI := strings.CutPrefix(strings.TrimSpace(line), `"uri": `)
			if isURI && strings.ContainsAny(uri, " <>{}|[]\\^`") {
				t.Errorf("%s: %s is no URI", name, uri)
			}
		}
	}
}

func TestSARIFKeepsTextAsText(t *testing.T) {
	const text, want = "[a](1) {0}", `{"text":"[a\\](1) {{0}}"}`
	got := compact(t, diag.Problems{{Message: text, Notes: []diag.Note{{Message: text, Range: diag.Range{File: "f"}}}}}.WriteSARIF)
	if strings.Count(got, want) != 2 {
		t.Errorf("%s should have %s twice", got, want)
	}
}
