package bpel4chor

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/load/csar"
)

// Bundle holds the XML files of a choreography.
type Bundle struct {
	// Name is the archive or the folder, as the user wrote it.
	Name  string
	Files []File
	size  int
}

// File is one file of a Bundle.
type File struct {
	// Name is relative to the bundle, and goes into the Clout. Display is for problems.
	Name, Display string
	Data          []byte
}

// ReadArchive reads a zip, tar or tar.gz archive, or one XML file. The error is a diag.Problems.
func ReadArchive(name string, src []byte) (Bundle, error) {
	bundle := Bundle{Name: name}
	if xmltree.IsXML(src) {
		bundle.Files = []File{{filepath.Base(name), name, src}}
		return bundle, nil
	}
	archive, err := csar.ReadFiles(name, src)
	if err != nil {
		return bundle, err
	}
	for _, member := range archive.Names() {
		err := bundle.add(member, archive.Display(member), func() (io.ReadCloser, error) {
			contents, _, err := archive.Open(member)
			return contents, err
		})
		if err != nil {
			return bundle, err
		}
	}
	return bundle, nil
}

// ReadFolder reads a folder and those in it, but for hidden ones. The error is a diag.Problems.
func ReadFolder(folder string) (Bundle, error) {
	bundle := Bundle{Name: folder}
	entries := 0
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		display := filepath.Join(folder, filepath.FromSlash(name))
		entries++
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return unreadable(display, err)
		case entries > csar.MaxEntries:
			return problemIn(folder, diag.CodeLimit, "the folder has too many entries: the limit is %d", csar.MaxEntries)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		return bundle.add(name, display, func() (io.ReadCloser, error) {
			// Opening a pipe would wait forever.
			if info, err := os.Stat(display); err == nil && !info.Mode().IsRegular() {
				return nil, errors.New("it is not a regular file")
			}
			return os.Open(display)
		})
	})
	return bundle, err
}

func (b *Bundle) add(name, display string, open func() (io.ReadCloser, error)) error {
	if !slices.Contains([]string{".xml", ".pbd", ".bpel"}, strings.ToLower(path.Ext(name))) {
		return nil
	}
	contents, err := open()
	if err != nil {
		return unreadable(display, err)
	}
	defer contents.Close()
	src, err := io.ReadAll(io.LimitReader(contents, int64(MaxSize-b.size+1)))
	if err != nil {
		return unreadable(display, err)
	}
	if b.size += len(src); b.size > MaxSize {
		return problemIn(display, diag.CodeLimit, "the choreography's XML files are too large: the limit is %d MiB in all", MaxSize>>20)
	}
	b.Files = append(b.Files, File{name, display, src})
	return nil
}

func unreadable(file string, err error) diag.Problems {
	return disk.Problem(diag.CodeUnreadable, "cannot read the file", file, err)
}

func problemIn(file, code, format string, arguments ...any) diag.Problems {
	return diag.Problems{{Code: code, Range: diag.Range{File: file}, Message: fmt.Sprintf(format, arguments...)}}
}
