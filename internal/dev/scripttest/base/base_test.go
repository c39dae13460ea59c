// Package base_test runs the unit tests of library/scripts/base, which are the JavaScript files beside it.
package base_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/js"
	"github.com/partitura/partitura/library"
)

const template = `tosca_definitions_version: tosca_2_0
service_template:
  inputs: {given: {type: integer, default: 3}, open: {type: integer}}
  node_templates: {}
`

// TestModules wants a file of tests for each module.
func TestModules(t *testing.T) {
	c, problems := compiler.Compile(t.Context(), "-", compiler.Options{Stdin: strings.NewReader(template), Unresolved: true})
	if c == nil {
		t.Fatal(problems)
	}
	for _, name := range library.ScriptNames() {
		module, isBase := strings.CutPrefix(name, "tosca.base.")
		if !isBase {
			continue
		}
		t.Run(module, func(t *testing.T) {
			file := module + ".test.js"
			if _, problems := js.Run(t.Context(), c, file, js.Options{Source: slices.Concat(read(t, file), read(t, "runner.js"))}); len(problems) > 0 {
				t.Error(problems)
			}
		})
	}
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
