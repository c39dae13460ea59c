package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (s *session) manualCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:     "manual",
		Short:   "Print the man page",
		Example: fmt.Sprintf("  %s manual > ~/.local/share/man/man1/%[1]s.1", root.Name()),
		Args:    arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			return s.writeText(ctx, outputFlags{}, manPage(root))
		}),
	}
}

// manPage writes the help of all commands as roff. Cobra's own generator would
// read the help as Markdown, and leave out the names of the flags' values.
func manPage(root *cobra.Command) string {
	page := &strings.Builder{}
	fmt.Fprintf(page, ".TH %s 1 \"\" \"Partitura %s\" \"Partitura Manual\"\n.nh\n.ad l\n", strings.ToUpper(root.Name()), version())
	fmt.Fprintf(page, ".SH NAME\n%s \\- %s\n", roff(root.Name()), roff(root.Short))
	fmt.Fprintf(page, ".SH SYNOPSIS\n.B %s\nCOMMAND [flags]\n.SH DESCRIPTION\n", roff(root.Name()))
	writeHelp(page, root)
	page.WriteString(".SH COMMANDS\n")
	writeCommands(page, root)
	return page.String()
}

func writeCommands(page *strings.Builder, group *cobra.Command) {
	for _, command := range group.Commands() {
		if !command.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(page, ".SS %s\n", roff(command.UseLine()))
		writeHelp(page, command)
		// The help for each shell is long, and is Markdown.
		if command.Name() != "completion" {
			writeCommands(page, command)
		}
	}
}

func writeHelp(page *strings.Builder, command *cobra.Command) {
	text := cmp.Or(command.Long, command.Short+".")
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		writeParagraph(page, paragraph)
	}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		names := "--" + flag.Name
		if flag.Shorthand != "" {
			names = "-" + flag.Shorthand + ", " + names
		}
		value, usage := pflag.UnquoteUsage(flag)
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintf(page, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(names), roff(value), roff(usage))
	})
	if command.Example != "" {
		writeParagraph(page, command.Example)
	}
}

// writeParagraph keeps the lines of indented text as they are.
func writeParagraph(page *strings.Builder, text string) {
	if strings.Contains("\n"+text, "\n ") || strings.Contains(text, "\t") {
		fmt.Fprintf(page, ".PP\n.nf\n%s\n.fi\n", roff(text))
	} else {
		fmt.Fprintf(page, ".PP\n%s\n", roff(text))
	}
}

// roff keeps text from being read as a request, and its dashes and quotes fit for pasting into a shell.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "~", `\(ti`, "\t", "  ", "\n", "\n\\&").Replace(text)
}
