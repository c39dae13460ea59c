package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/tools/explain"
)

func (s *session) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [CODE]",
		Short: "Explain a problem's code",
		Long: `Print the cause of a problem, with a wrong and a right example. CODE is what a
message shows in brackets, as in error[unknown-type]. Without it, all codes are
listed.`,
		Example: `  tosca explain unknown-type`,
		Args:    arguments(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (codes []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, e := range explain.All() {
				codes = append(codes, cobra.CompletionWithDesc(e.Code, e.Summary))
			}
			return codes, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: s.action(func(ctx context.Context, args []string) error {
			if len(args) == 0 {
				return s.writeText(ctx, outputFlags{}, explain.List())
			}
			var codes []string
			for _, e := range explain.All() {
				if args[0] == e.Code || args[0] == "error["+e.Code+"]" || args[0] == "warning["+e.Code+"]" {
					return s.writeText(ctx, outputFlags{}, e.Text())
				}
				codes = append(codes, e.Code)
			}
			return wrongCallf("unknown code %q; %s", args[0], cmp.Or(spell.Hint(args[0], codes), `"tosca explain" lists them`))
		}),
	}
}
