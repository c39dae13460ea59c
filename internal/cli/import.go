package cli

import (
	"context"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/tools/bpel4chor"
	"github.com/partitura/partitura/parser/bpel"
)

func (s *session) importCommand() *cobra.Command {
	var (
		output outputFlags
		bounds pairs
	)
	command := &cobra.Command{
		Use:   "import [ARCHIVE]",
		Short: "Make a Clout of a BPEL4Chor choreography",
		Long: `Make a Clout of a BPEL4Chor choreography: a zip, tar or tar.gz archive, or a
folder, with a topology, a grounding and the participants' processes. One BPEL
process alone needs no topology, and gives the choreography its name.

The choreography has the name of its topology, and clout plan turns it into one
plan. A loop that sends or receives a message needs a known number of rounds.`,
		Example: `  clout import travel.zip -o travel.clout
  clout import travel/ --rounds AskAirlines=3 | clout plan Travel`,
		Args: arguments(1),
		RunE: s.action(func(ctx context.Context, args []string) error {
			rounds := map[string]int{}
			for _, bound := range bounds.list {
				count, err := strconv.Atoi(bound.value)
				if err != nil || count < 0 || count > bpel.MaxRounds {
					return wrongCallf("--rounds %s takes a whole number from 0 to %d", bound.name, bpel.MaxRounds)
				}
				rounds[bound.name] = count
			}
			bundle, err := s.readBundle(args)
			if err != nil {
				return err
			}
			empty, problems := emptyClout(ctx)
			if empty == nil {
				return s.report(problems)
			}
			root, problems := bpel4chor.Import((*data.Map)(empty), bundle, bpel4chor.Options{Rounds: rounds, Allow: s.allowed})
			if err := s.report(problems); err != nil {
				return err
			}
			return s.write(ctx, output, clout.YAML, (*clout.Clout)(root))
		}),
	}
	bounds.register(command, "rounds", "", "LOOP=N", "the number of rounds of a forEach, or the most that a while or a repeatUntil has")
	output.register(command, orYAML)
	s.problemFlags(command)
	return command
}

func (s *session) readBundle(args []string) (bpel4chor.Bundle, error) {
	file, err := s.fileArgument(args)
	if err != nil {
		return bpel4chor.Bundle{}, err
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() && file != standardStream {
		bundle, err := bpel4chor.ReadFolder(file)
		for _, read := range bundle.Files {
			s.read.note(read.Display)
		}
		return bundle, err
	}
	archive, err := s.readDocument(file)
	if err != nil {
		return bpel4chor.Bundle{}, err
	}
	return bpel4chor.ReadArchive(archive.File, archive.Data)
}
