// Package child prepares the processes that a run starts.
package child

import (
	"os"
	"slices"
	"strings"
)

// Environment returns the runner's, without the runner's own secrets.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "PARTITURA_KEY=") || strings.HasPrefix(variable, "PARTITURA_INPUT_")
	})
}
