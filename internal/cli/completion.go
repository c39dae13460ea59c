package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/partitura/partitura/library"
)

// completeChoices offers the words of each choiceFlag. Cobra keeps them, and so the command, for as long as the process lives.
func completeChoices(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if c, ok := flag.Value.(*choice); ok {
			// It fails only for a flag that does not exist, or has a completion.
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, below := range command.Commands() {
		completeChoices(below)
	}
}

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
