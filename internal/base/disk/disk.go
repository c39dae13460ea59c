// Package disk writes files whole or not at all, also when Ctrl-C or a loss of power comes between.
package disk

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/partitura/partitura/diag"
)

// The modes of new files. The umask applies to them.
const (
	Plain      fs.FileMode = 0o666
	Executable fs.FileMode = 0o777
	Private    fs.FileMode = 0o600
)

const ownerOnly fs.FileMode = 0o700

// Privately returns the file with no permissions for others than its owner.
func (f File) Privately() File {
	f.Mode &= ownerOnly
	return f
}

// Content writes a file's content, which so need not be in memory.
type Content = func(io.Writer) error

// File is a file to write under a folder.
type File struct {
	// Path is relative, with "/" between its parts.
	Path    string
	Mode    fs.FileMode
	Content Content
}

// FileOf returns a file whose content is in memory.
func FileOf(path string, content []byte, isExecutable bool) File {
	file := File{path, Plain, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}}
	if isExecutable {
		file.Mode = Executable
	}
	return file
}

// UntilInterrupted returns a context that Ctrl-C cancels, for work that must
// clean up after itself. At other times Ctrl-C just ends the process.
func UntilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// Replace gives a file new content in one step, or leaves it as it was.
func Replace(ctx context.Context, path string, mode fs.FileMode, write Content) error {
	old, err := os.Stat(path)
	switch {
	case err == nil && old.IsDir(), os.IsPathSeparator(path[len(path)-1]):
		return diag.Problems{{Code: diag.CodeUnwritable, Message: "this names a folder, but the result is one file", Range: diag.Range{File: path}}}
	case err == nil && !old.Mode().IsRegular():
		// A device or a pipe cannot be replaced.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	if path, err = followLinks(path); err != nil {
		return err
	}
	ctx, stop := UntilInterrupted(ctx)
	defer stop()
	return inOneStep(ctx, filepath.Dir(path), func(b *batch) error {
		return b.add(filepath.Base(path), mode, write)
	})
}

// followLinks returns the file that a write to path would reach, which need not exist.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		target, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(folder, name), nil
		}
		if path = target; !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target
		}
	}
	return "", &fs.PathError{Op: "open", Path: path, Err: syscall.ELOOP}
}

// WriteAll writes files under a folder, and never outside it, whatever links
// it holds. Other files there are left alone.
func WriteAll(ctx context.Context, folder string, files []File) error {
	if err := os.MkdirAll(folder, Executable); err != nil {
		return Unwritable(folder, err)
	}
	ctx, stop := UntilInterrupted(ctx)
	defer stop()
	return Unwritable(folder, inOneStep(ctx, folder, func(b *batch) error {
		for _, file := range files {
			name := filepath.FromSlash(file.Path)
			if err := b.add(name, file.Mode, file.Content); err != nil {
				return Unwritable(filepath.Join(folder, name), err)
			}
		}
		return nil
	}))
}

// WritePrivate writes a file of the program's own, which only its owner can read.
// Unless it may replace one, the error can be fs.ErrExist.
func WritePrivate(path string, content []byte, mayReplace bool) error {
	folder, name := filepath.Dir(path), filepath.Base(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return inOneStep(context.Background(), folder, func(b *batch) error {
		b.mustBeNew = !mayReplace
		return b.create(name, Private, true, FileOf(name, content, false).Content)
	})
}

// batch is a set of files that are written under temporary names, and take
// their own only when all are complete.
type batch struct {
	root      *os.Root
	pending   []rename
	mustBeNew bool
}

type rename struct {
	from, to string
}

func inOneStep(ctx context.Context, folder string, fill func(*batch) error) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()

	b := &batch{root: root}
	if err = fill(b); err == nil {
		err = ctx.Err()
	}
	place := root.Rename
	if b.mustBeNew {
		place = root.Link
	}
	folders := map[string]bool{}
	for _, file := range b.pending {
		if err == nil {
			err, folders[filepath.Dir(file.to)] = place(file.from, file.to), true
		}
		if err != nil || b.mustBeNew {
			_ = root.Remove(file.from) // The first error is the one to report.
		}
	}
	// This makes the new names last. Windows cannot sync a folder, and need not.
	for name := range folders {
		if folder, err := root.Open(name); err == nil {
			_ = errors.Join(folder.Sync(), folder.Close())
		}
	}
	return err
}

// add writes a file. One that exists keeps its permissions, which may guard secrets, unless it is to be private.
func (b *batch) add(name string, mode fs.FileMode, write Content) error {
	if err := b.root.MkdirAll(filepath.Dir(name), Executable); err != nil {
		return err
	}
	old, err := b.root.Lstat(name)
	if err == nil && old.IsDir() {
		return &fs.PathError{Op: "write", Path: name, Err: syscall.EISDIR}
	}
	replaces := err == nil && old.Mode().IsRegular()
	if replaces {
		kept := old.Mode().Perm()
		const read = 0o444
		if mode&^ownerOnly == 0 {
			kept &= ownerOnly
		}
		// Whoever may read it may run it, if it is to be run at all.
		mode = kept&Plain | (kept&read>>2)&mode
	}
	return b.create(name, mode, replaces, write)
}

func (b *batch) create(name string, mode fs.FileMode, isExactMode bool, write Content) error {
	temporary := filepath.Join(filepath.Dir(name), "."+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	file, err := b.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	b.pending = append(b.pending, rename{temporary, name})
	if isExactMode {
		_ = file.Chmod(mode) // Undoes the umask, where the file system has permissions.
	}
	return errors.Join(write(file), file.Sync(), file.Close())
}
