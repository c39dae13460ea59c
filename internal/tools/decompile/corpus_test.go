package decompile_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/tools/decompile"
)

// corpusOptions reads a case's arguments, but for --coerce.
func corpusOptions(corpus, arguments string) compiler.Options {
	options := compiler.Options{Offline: true, URLMap: map[string]string{}}
	options.Inputs.Values = map[string]string{}
	words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(arguments, -1)
	for i, word := range words {
		value := strings.Trim(words[min(i+1, len(words)-1)], "'")
		name, given, _ := strings.Cut(value, "=")
		switch word {
		case "--input":
			options.Inputs.Values[name] = given
		case "--map-url":
			options.URLMap[name] = filepath.Join(corpus, given)
		case "--quirk":
			options.Quirks = append(options.Quirks, value)
		case "--resolve=false":
			options.Unresolved = true
		}
	}
	return options
}

func TestCorpusRoundTrips(t *testing.T) {
	corpus := testenv.Shared(t, "corpus")
	table, err := os.ReadFile(filepath.Join(corpus, "cases.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for line := range strings.Lines(string(table)) {
		fields := strings.Split(line, "\t")
		if len(fields) < 4 || fields[2] != "accept" {
			continue
		}
		t.Run(fields[1], func(t *testing.T) {
			c, _ := compiler.Compile(t.Context(), filepath.Join(corpus, fields[1]), corpusOptions(corpus, fields[3]))
			if c == nil {
				// The conformance test answers for these.
				counts["not compiled"]++
				return
			}
			files, problems := decompile.Files(t.Context(), c, decompile.Options{Allow: diag.Allowed{diag.CodeLeftOut, diag.CodeInexactPackage}})
			if files == nil {
				t.Fatal(problems)
			}
			counts[strings.Fields(template(t, files))[1]]++
			for _, code := range []string{"inexact-package", "non-standard"} {
				if found := withCode(problems, code); found != nil {
					counts[code]++
					t.Log(found)
				}
			}
		})
	}
	t.Log(counts)
}

func withCode(problems diag.Problems, code string) (found diag.Problems) {
	for _, problem := range problems {
		if problem.Code == code {
			found = append(found, problem)
		}
	}
	return found
}
