package cli_test

import (
	"errors"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// knownDisagreements are the public cases whose verdict we do not give. docs/tosca.md has the reasons.
var knownDisagreements = map[string]string{
	"oasis-2.0/scalar/scalar-invalid-prefixes-with-multiple-units.yaml":       "accepted",
	"puccini-examples/2.0/namespaces.yaml":                                    "refused",
	"tosca-parser/datatypes/test_custom_datatypes_nested_datatype_error.yaml": "accepted",
}

// score gives the program to a scorer that lies with the public test files. TestMain has put tosca on PATH.
func score(t *testing.T, scorer string, sets ...string) (report string, allHeld bool) {
	t.Helper()
	script := testenv.Shared(t, "tools", scorer)
	output, err := exec.CommandContext(t.Context(), testenv.Program(t, "python3"), append([]string{script, "tosca"}, sets...)...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("%s", output)
	return string(output), err == nil
}

func TestConformance(t *testing.T) {
	report, _ := score(t, "conformance.py")
	if !strings.HasSuffix(report, " held\n") {
		t.Fatal("the scorer did not finish")
	}
	tally := regexp.MustCompile(`^([\w.-]+: )?\d+ of \d+( held)?$`)
	misses := map[string]string{}
	for line := range strings.Lines(report) {
		if line = strings.TrimSpace(line); !tally.MatchString(line) {
			parts := strings.SplitN(line+": ", ": ", 3)
			misses[parts[0]] = parts[1]
		}
	}
	if !maps.Equal(misses, knownDisagreements) {
		t.Errorf("the misses are %v, want exactly %v", slices.Sorted(maps.Keys(misses)), slices.Sorted(maps.Keys(knownDisagreements)))
	}
}

func TestPublishedTemplates(t *testing.T) {
	report, _ := score(t, "wild.py", "grycap", "micado", "turandot", "vintner", "onap", "tacker", "toscana", "winery-yaml")
	const want = "103 of 114: grycap 18/19, micado 9/15, turandot 5/7, vintner 10/10, onap 19/19, tacker 23/23, toscana 4/6, winery-yaml 15/15\n"
	if !strings.HasSuffix(report, want) {
		t.Errorf("docs/guides/published-templates.md gives the score %s", want)
	}
}

func TestRoughFiles(t *testing.T) {
	if _, allHeld := score(t, "rough.py"); !allHeld {
		t.Error("not all rough files held")
	}
}
