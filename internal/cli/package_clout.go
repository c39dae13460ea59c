package cli

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/tools/decompile"
)

// packCloutFlags are the flags of clout package.
type packCloutFlags struct {
	script  scriptFlags
	output  archiveFlags
	folders []string
}

func (s *session) packageCloutCommand() *cobra.Command {
	var f packCloutFlags
	command := &cobra.Command{
		Use:   "package [FILE]",
		Short: "Turn a Clout back into a standard CSAR",
		Long: `Write a Clout, also a merged or substituted one, as a CSAR with one service
template, its types, artifacts, scripts and plans. The archive is written only
if compiling it gives the same topology and the same order of operations. The
same Clout gives the same bytes.`,
		Example: `  clout package merged.clout -o app.csar
  clout package app.clout --files templates -o app.tar.gz`,
		Args: arguments(1),
		RunE: s.action(func(ctx context.Context, args []string) error { return s.packClout(ctx, args, &f) }),
	}
	f.output.register(command)
	command.Flags().StringArrayVar(&f.folders, "files", nil, "look for artifacts above 1 MiB in `DIR`, a template's folder (repeatable)")
	f.script.registerTimeout(command)
	s.problemFlags(command)
	return command
}

func (s *session) packClout(ctx context.Context, args []string, f *packCloutFlags) error {
	if err := f.output.check(s); err != nil {
		return err
	}
	options := decompile.Options{Allow: s.allowed, Timeout: time.Duration(f.script.timeout)}
	for _, folder := range f.folders {
		if _, err := os.ReadDir(folder); err != nil {
			return disk.Problem(diag.CodeUnreadable, "cannot read the folder", folder, err)
		}
		options.Folders = append(options.Folders, notingFolder{folder, &s.read})
	}
	c, _, err := s.readClout(args)
	if err != nil {
		return err
	}
	files, problems := decompile.Files(ctx, c, options)
	if err := s.report(problems); err != nil {
		return err
	}
	return s.writeArchive(ctx, f.output, files, csar.Meta{Entry: decompile.Entry})
}
