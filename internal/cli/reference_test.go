package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestReferenceIsGenerated(t *testing.T) {
	s := newSession()
	temporal := &cobra.Command{Use: temporalProgram}
	temporal.AddCommand(s.workerCommand())
	commands := slices.Concat(leaves(s.toscaCommand()), leaves(s.cloutCommand()), leaves(temporal))
	testenv.Generated(t, "docs/commands.md", "commands", commandTable(commands))
	testenv.Generated(t, "docs/commands.md", "flags", flagTable(commands))
}

func leaves(group *cobra.Command) (commands []*cobra.Command) {
	for _, command := range group.Commands() {
		switch {
		case command.Hidden:
		case command.HasSubCommands():
			commands = append(commands, leaves(command)...)
		default:
			commands = append(commands, command)
		}
	}
	return commands
}

var inCell = strings.NewReplacer("|", `\|`, "\n", " ")

func commandTable(commands []*cobra.Command) string {
	var table strings.Builder
	table.WriteString("| Command | What it does |\n|---|---|\n")
	for _, command := range commands {
		fmt.Fprintf(&table, "| `%s` | %s |\n", inCell.Replace(strings.TrimSuffix(command.UseLine(), " [flags]")), command.Short)
	}
	return table.String()
}

// flagTable has one row for all the commands in which a flag means the same.
func flagTable(commands []*cobra.Command) string {
	type row struct{ name, spelling, usage string }
	users := map[row][]string{}
	for _, command := range commands {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Hidden {
				return
			}
			value, usage := pflag.UnquoteUsage(flag)
			spelling := strings.TrimSpace("--" + flag.Name + " " + value)
			if flag.Shorthand != "" {
				spelling = "-" + flag.Shorthand + ", " + spelling
			}
			key := row{flag.Name, spelling, usage}
			users[key] = append(users[key], shortName(command, commands))
		})
	}
	var table strings.Builder
	table.WriteString("| Flag | Meaning | Commands |\n|---|---|---|\n")
	for _, r := range slices.SortedFunc(maps.Keys(users), func(a, b row) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.usage, b.usage), cmp.Compare(a.spelling, b.spelling))
	}) {
		where := strings.Join(users[r], ", ")
		if len(users[r]) > len(commands)/2 {
			where = "most"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", inCell.Replace(r.spelling), inCell.Replace(r.usage), where)
	}
	return table.String()
}

// shortName leaves out the program, unless another has a command of the same name.
func shortName(command *cobra.Command, all []*cobra.Command) string {
	if slices.ContainsFunc(all, func(other *cobra.Command) bool { return other != command && other.Name() == command.Name() }) {
		return command.CommandPath()
	}
	return strings.TrimPrefix(command.CommandPath(), command.Root().Name()+" ")
}
