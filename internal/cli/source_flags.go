package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/compiler"
)

// sourceFlags say how a template and its imports are read.
type sourceFlags struct {
	inputs   inputFlags
	template string
	paths    []string
	quirks   []string
	urlMap   pairs
	offline  bool
}

func (f *sourceFlags) register(command *cobra.Command) {
	f.inputs.register(command)
	flags := command.Flags()
	flags.StringVarP(&f.template, "template", "t", "", "in a CSAR, take the Other-Definitions file with this `PATH` or number")
	flags.StringArrayVarP(&f.paths, "path", "b", nil, "also look for imports and profiles in `DIR` (repeatable)")
	flags.StringSliceVarP(&f.quirks, "quirk", "x", nil, "turn on the quirk `NAME` (repeatable, or with commas)")
	f.urlMap.register(command, "map-url", "u", "FROM=TO", "replace the URL FROM by TO, also in the URLs below it")
	flags.BoolVar(&f.offline, "offline", false, "take remote files from the cache only")
}

func (f *sourceFlags) read(s *session, timeout seconds) (compiler.Options, error) {
	inputs, err := f.inputs.read(s)
	return compiler.Options{
		Inputs:   inputs,
		Template: f.template,
		Paths:    f.paths,
		URLMap:   f.urlMap.byName(),
		Quirks:   f.quirks,
		Strict:   s.strict,
		Allow:    s.allowed,
		Offline:  f.offline,
		Opened:   s.read.note,
		Stdin:    s.stdin,
		Timeout:  time.Duration(timeout),
	}, err
}
