package cli_test

import (
	"os/exec"
	"testing"

	"github.com/partitura/partitura/internal/testenv"
)

// TestPublicCases gives the program to the scorers that lie with the public test files.
func TestPublicCases(t *testing.T) {
	for _, scorer := range []string{"rough.py"} {
		t.Run(scorer, func(t *testing.T) {
			script := testenv.Shared(t, "tools", scorer)
			// TestMain has put tosca on PATH.
			report, err := exec.CommandContext(t.Context(), testenv.Program(t, "python3"), script, "tosca").CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, report)
			}
			t.Logf("%s", report)
		})
	}
}
