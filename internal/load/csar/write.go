package csar

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// File is a file to put in an archive. Its Name is a path from the root, with slashes.
type File struct {
	Name       string
	Data       []byte
	Executable bool
}

func (f File) mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// IsMeta reports whether f is a TOSCA.meta file.
func (f File) IsMeta() bool {
	return f.Name == MetaPath || f.Name == rootMetaPath
}

// Write writes an archive whose bytes depend only on the files' names,
// contents and modes. If no file is a TOSCA.meta, it adds one from meta.
func Write(w io.Writer, format Format, files []File, meta Meta) error {
	files, err := arrange(files, meta)
	if err != nil {
		return err
	}
	switch format {
	case Zip:
		return writeZip(w, files)
	case Tar:
		return writeTar(w, files)
	case TarGzip:
		zipped := gzip.NewWriter(w)
		return errors.Join(writeTar(zipped, files), zipped.Close())
	}
	return fmt.Errorf("unknown archive format %q", format)
}

// arrange checks the files and sorts them, with TOSCA.meta first so that a
// reader of a stream meets it first.
func arrange(files []File, meta Meta) ([]File, error) {
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	for i, f := range files {
		if name, inside := cleanName(f.Name); !inside || name != f.Name || name == "." {
			return nil, fmt.Errorf("%q cannot be the name of a file in an archive", f.Name)
		}
		if i > 0 && files[i-1].Name == f.Name {
			return nil, fmt.Errorf("two files are named %q", f.Name)
		}
	}
	if at := slices.IndexFunc(files, File.IsMeta); at >= 0 {
		return slices.Concat(files[at:at+1], files[:at], files[at+1:]), nil
	}
	var entry []byte
	for _, name := range append(slices.Clone(meta.Others), meta.Entry) {
		at := slices.IndexFunc(files, func(f File) bool { return f.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("the template %q is not among the archive's files", name)
		}
		if strings.ContainsAny(name, "\"\r\n") {
			return nil, fmt.Errorf("TOSCA.meta cannot name %q, which has a quote or a line break", name)
		}
		entry = files[at].Data
	}
	return slices.Insert(files, 0, File{Name: MetaPath, Data: meta.text(entry)}), nil
}

// fixedTime is every file's time: the earliest that zip can state in any time zone.
func fixedTime() time.Time {
	return time.Date(1980, time.January, 2, 0, 0, 0, 0, time.UTC)
}

func writeZip(w io.Writer, files []File) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Name, Method: zip.Deflate, Modified: fixedTime()}
		header.SetMode(f.mode())
		contents, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := contents.Write(f.Data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeTar(w io.Writer, files []File) error {
	archive := tar.NewWriter(w)
	for _, f := range files {
		header := &tar.Header{Name: f.Name, Size: int64(len(f.Data)), Mode: int64(f.mode()), ModTime: fixedTime()}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.Data); err != nil {
			return err
		}
	}
	return archive.Close()
}
