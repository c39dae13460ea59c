package scriptlets

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// JoinedInputs warns of Puccini's -i a=1,b=2, which sets two inputs there and one here.
func JoinedInputs(root *data.Map, given map[string]string, name string) diag.Problems {
	for _, part := range strings.Split(given[name], ",")[1:] {
		other, _, isPair := strings.Cut(part, "=")
		if _, isGiven := given[other]; isPair && !isGiven && graph.Inputs(graph.Topology(root)).Has(other) {
			return diag.Problems{{
				Severity: diag.Warning, Code: diag.CodeInvalidInput,
				Message: fmt.Sprintf("input %q takes all of its text, commas too, so input %q is not set", name, other),
				Hint:    "give each input its own -i",
			}}
		}
	}
	return nil
}
