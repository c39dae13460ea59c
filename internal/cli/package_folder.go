package cli

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/load/private"
	"github.com/partitura/partitura/js"
)

// packFlags are the flags of tosca package.
type packFlags struct {
	source   sourceFlags
	script   scriptFlags
	output   archiveFlags
	meta     csar.Meta
	included []string
}

func (s *session) packageFolderCommand() *cobra.Command {
	var f packFlags
	command := &cobra.Command{
		Use:   "package DIR",
		Short: "Validate a folder and pack it as a CSAR",
		Long: `Pack a folder as a CSAR, adding a TOSCA.meta if it has none. The archive is
written only if it is valid by itself. The same files give the same bytes.

The state of deployments, .env files, private keys, the files given with -n and
what .gitignore excludes are left out, and each is named.`,
		Example: `  tosca package app -o app.csar
  tosca package app --entry-definitions definitions/main.yaml -o app.tar.gz`,
		Args: arguments(0, "DIR"),
		RunE: s.action(func(ctx context.Context, args []string) error { return s.packFolder(ctx, args[0], &f) }),
	}
	f.output.register(command)
	command.Flags().StringVar(&f.meta.Entry, "entry-definitions", "", "the entry `FILE`, from DIR (default: the only template at its root)")
	command.Flags().StringArrayVar(&f.meta.Others, "other-definitions", nil, "list `FILE`, from DIR, as a substituting template (repeatable)")
	command.Flags().StringArrayVar(&f.included, "include", nil, "pack `PATH`, from DIR, though it would be left out (repeatable)")
	f.source.register(command)
	f.script.registerTimeout(command)
	s.problemFlags(command)
	s.verboseFlag(command)
	return command
}

func (s *session) packFolder(ctx context.Context, folder string, f *packFlags) error {
	if err := f.output.check(s); err != nil {
		return err
	}
	options, err := f.source.read(s, f.script.timeout)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return disk.Problem(diag.CodeUnreadable, "cannot read the folder", folder, err)
	}
	defer root.Close()
	files, err := s.collect(folder, root.FS(), f)
	if err != nil {
		return err
	}
	meta, err := f.templates(folder, root.FS(), files)
	if err != nil {
		return err
	}
	if err := s.report(validatePacked(ctx, folder, files, meta, options)); err != nil {
		return err
	}
	return s.writeArchive(ctx, f.output, files, meta)
}

// collect reads the files to pack, and says which it leaves out.
func (s *session) collect(folder string, tree fs.FS, f *packFlags) ([]csar.File, error) {
	selection := csar.Selection{}
	for _, written := range f.included {
		name := path.Clean(filepath.ToSlash(written))
		if _, err := fs.Stat(tree, name); err != nil {
			return nil, wrongCallf("the folder %s has no file %q", folder, written)
		}
		selection.Included = append(selection.Included, name)
	}
	earlier := s.earlierArchive(f.output)
	selection.Skip = func(file fs.FileInfo) (bool, private.Reason) {
		isGiven := func(path string) bool {
			given, err := os.Stat(path)
			return err == nil && os.SameFile(file, given)
		}
		if slices.ContainsFunc(f.source.inputs.files, isGiven) {
			return true, "a file of inputs"
		}
		return earlier != nil && os.SameFile(file, earlier), ""
	}
	files, omissions, err := csar.Collect(folder, tree, selection)
	for _, file := range files {
		s.read.note(filepath.Join(folder, file.Name))
	}
	for _, omission := range omissions {
		s.read.note(filepath.Join(folder, omission.Name))
		s.tell(diag.CodeLeftOut, "left out %q: %s", omission.Name, omission.Reason)
	}
	return files, err
}

// earlierArchive returns the file that is to be written, which may lie in the folder being packed.
// It is nil if that is no CSAR, and so one of the template's own files.
func (s *session) earlierArchive(o archiveFlags) fs.FileInfo {
	if o.isStdout() {
		info, _ := s.stdout.Stat()
		return info
	}
	info, err := os.Stat(o.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || strings.EqualFold(filepath.Ext(o.path), ".csar") {
		return info
	}
	content, _ := os.ReadFile(o.path)
	if _, err := csar.Read(o.path, content); err != nil {
		return nil
	}
	return info
}

// templates returns the archive's templates, by the flags or else by the folder.
func (f *packFlags) templates(folder string, tree fs.FS, files []csar.File) (csar.Meta, error) {
	if slices.ContainsFunc(files, csar.File.IsMeta) {
		if f.meta.Entry != "" || f.meta.Others != nil {
			return csar.Meta{}, wrongCall("the folder has a TOSCA.meta; name its templates there, not by flags")
		}
		return csar.DescribeFolder(folder, tree)
	}
	entry := f.meta.Entry
	if entry == "" {
		found, err := csar.DescribeFolder(folder, tree)
		if problems, ok := errors.AsType[diag.Problems](err); ok {
			problems[0].Hint = "name it with --entry-definitions FILE"
			return found, problems
		}
		entry = found.Entry
	}
	names := append([]string{entry}, f.meta.Others...)
	for i, written := range names {
		names[i] = path.Clean(filepath.ToSlash(written))
		if !slices.ContainsFunc(files, func(file csar.File) bool { return file.Name == names[i] }) {
			return csar.Meta{}, wrongCallf("the folder %s has no file %q", folder, written)
		}
	}
	return csar.Meta{Entry: names[0], Others: names[1:]}, nil
}

// validatePacked checks each template from inside an archive, where it cannot
// lean on files that are left behind.
func validatePacked(ctx context.Context, folder string, files []csar.File, meta csar.Meta, options compiler.Options) diag.Problems {
	files = slices.DeleteFunc(slices.Clone(files), csar.File.IsMeta)
	var problems diag.Problems
	for _, template := range append([]string{meta.Entry}, meta.Others...) {
		var packed bytes.Buffer
		if err := csar.Write(&packed, csar.Tar, files, csar.Meta{Entry: template}); err != nil {
			return diag.Problems{{Code: diag.CodeArchive, Range: diag.Range{File: folder}, Message: err.Error()}}
		}
		options.Stdin = &packed
		problems = append(problems, compiler.Validate(ctx, standardStream, options)...)
		// The inputs given are the entry's.
		options.Inputs = js.Inputs{}
	}
	return inFolder(problems, folder)
}

// inFolder moves problems from the archive to the folder, where they can be fixed.
func inFolder(problems diag.Problems, folder string) diag.Problems {
	prefix := strings.TrimPrefix(path.Clean(filepath.ToSlash(folder))+"/", "./")
	move := strings.NewReplacer(stdinName+"!/", prefix).Replace
	for i := range problems {
		p := &problems[i]
		p.Range.File, p.Message = move(p.Range.File), move(p.Message)
		for j := range p.Notes {
			p.Notes[j].Range.File = move(p.Notes[j].Range.File)
		}
	}
	return problems
}
