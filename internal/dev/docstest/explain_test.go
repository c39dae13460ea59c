package docstest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/tools/explain"
)

// These examples need a server, an image builder or a Go program around them.
var notRunHere = []string{"builder", "canceled", "registry", "temporal", "temporal-key"}

func TestExplanationsAreTrue(t *testing.T) {
	t.Parallel()
	for _, e := range explain.All() {
		if slices.Contains(notRunHere, e.Code) {
			continue
		}
		t.Run(e.Code, func(t *testing.T) {
			t.Parallel()
			reported := regexp.MustCompile(`(error|warning)\[` + e.Code + `\]|"code": ?"` + e.Code + `"`)
			if output, _ := try(t, e.Wrong); !reported.MatchString(output) {
				t.Errorf("the wrong example does not have the problem:\n%s", output)
			}
			if output, status := try(t, e.Right); status != 0 || reported.MatchString(output) || strings.Contains(output, "warning[") {
				t.Errorf("the right example ends with status %d, or has a problem:\n%s", status, output)
			}
		})
	}
}

// try returns the messages and the exit status of an example.
func try(t *testing.T, example explain.Example) (string, int) {
	t.Helper()
	s := newShell(t, "tosca explain")
	for _, file := range example.Files {
		s.save(file.Name, file.Text)
	}
	return s.run("exec >/dev/null\n" + strings.Join(example.Commands, "\n"))
}
