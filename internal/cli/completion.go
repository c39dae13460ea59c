package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/library"
)

// completeScript offers the library's scripts as the first argument. Where
// none fits, the shell offers files.
func completeScript(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for name := range library.Embedded() {
		isModule := strings.Count(name, ".") > 1
		if len(args) == 0 && !isModule && strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}
