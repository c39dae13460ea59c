package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/load/csar"
)

// archiveFlags are -o and -f for a CSAR.
type archiveFlags struct {
	outputFlags
}

func (o *archiveFlags) register(command *cobra.Command) {
	o.registerPath(command)
	choiceFlag(command, &o.format, "format", "f", "the archive's format (default: by the -o extension, else zip)",
		string(csar.Zip), string(csar.Tar), string(csar.TarGzip))
}

func (o *archiveFlags) check(s *session) error {
	if o.isStdout() && isTerminal(s.stdout) {
		return wrongCall("an archive is binary, and would garble the terminal; redirect it, or use -o FILE")
	}
	return nil
}

func (s *session) writeArchive(ctx context.Context, o archiveFlags, files []csar.File, meta csar.Meta) error {
	format := cmp.Or(csar.Format(o.format), csar.FormatOf(o.path), csar.Zip)
	return s.writeWith(ctx, o.outputFlags, func(w io.Writer) error { return csar.Write(w, format, files, meta) })
}
