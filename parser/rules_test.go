package parser_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
)

// TestRules compiles each file of each archive in testdata/rules, but for those under lib/, which are imports.
//
// A case with no version line begins with the archive's file lib/header. One whose name starts with "resolve-"
// is resolved too. "# want: REGEXP" on a line expects an error there and "# warn: REGEXP" a warning; the
// expression is matched against "CODE: MESSAGE HINT". A missing problem and an extra one both fail.
func TestRules(t *testing.T) {
	paths, err := filepath.Glob("testdata/rules/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasPrefix(file.Name, "lib/") {
				continue
			}
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, func(t *testing.T) {
				t.Parallel()
				checkRule(t, archive, file)
			})
		}
	}
}

func checkRule(t *testing.T, archive *txtar.Archive, entry txtar.File) {
	t.Helper()
	files := fstest.MapFS{}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	if !strings.Contains(string(entry.Data), "tosca_definitions_version") {
		files[entry.Name].Data = slices.Concat(files["lib/header"].Data, entry.Data)
	}
	options := compiler.Options{
		FS: files, Paths: []string{"lib"}, Offline: true,
		Unresolved: !strings.HasPrefix(entry.Name, "resolve-"),
	}
	_, problems := compiler.Compile(t.Context(), entry.Name, options)

	for i, line := range strings.Split(string(files[entry.Name].Data), "\n") {
		for _, want := range expectations(t, line) {
			found := slices.IndexFunc(problems, func(p diag.Problem) bool {
				return p.Range.File == entry.Name && p.Range.Line == i+1 &&
					p.Severity == want.severity && want.text.MatchString(problemText(p))
			})
			if found < 0 {
				t.Errorf("line %d: missing %s: %s", i+1, want.severity, strings.TrimSpace(line))
				continue
			}
			problems = slices.Delete(problems, found, found+1)
		}
	}
	for _, p := range problems {
		t.Errorf("%s: unexpected %s %s", p.Range, p.Severity, problemText(p))
	}
}

func problemText(p diag.Problem) string {
	return fmt.Sprintf("%s: %s %s", p.Code, p.Message, p.Hint)
}

type expectation struct {
	severity diag.Severity
	text     *regexp.Regexp
}

func expectations(t *testing.T, line string) []expectation {
	t.Helper()
	severities := map[string]diag.Severity{"want": diag.Error, "warn": diag.Warning}
	var all []expectation
	for comment := range strings.SplitSeq(line, " # ") {
		marker, pattern, _ := strings.Cut(comment, ": ")
		if severity, ok := severities[marker]; ok {
			text, err := regexp.Compile(strings.TrimSpace(pattern))
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, expectation{severity, text})
		}
	}
	return all
}
