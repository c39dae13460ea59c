package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/run/state"
)

// completeNodes offers the deployed nodes. Like all completion it reads only a state on this machine, and reports nothing.
func (f *engineFlags) completeNodes(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	if store, err := state.Read(f.state); err == nil {
		for _, fact := range store.State.Facts.Deployed() {
			names = append(names, fact.Of.Name())
		}
	}
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}
