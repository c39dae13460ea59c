package csar

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/private"
)

// ErrLink is the error for opening a symbolic link or a device in an archive.
var ErrLink = errors.New("it is a link or a special file, which is never followed in an archive")

// Archive is a CSAR that has been read. It is safe for concurrent use.
type Archive struct {
	Meta
	name string
	// folder is what stands before every name, in an archive made by zipping a folder.
	folder  string
	members map[string]member
	entries int
	size    int64
}

// member is a file of an archive. A link has no open.
type member struct {
	size int64
	open func() (io.ReadCloser, error)
}

// Read reads the archive in src, whose format it detects, and finds its entry
// file. Problems are reported under name.
func Read(name string, src []byte) (*Archive, error) {
	a, err := ReadFiles(name, src)
	if err != nil {
		return nil, err
	}
	if a.Meta, err = a.layout().describe(); err != nil {
		return nil, err
	}
	return a, nil
}

// ReadFiles is Read for an archive that need not be a CSAR. It has no Meta.
func ReadFiles(name string, src []byte) (*Archive, error) {
	a := &Archive{name: name, members: map[string]member{}}
	format := Detect(src)
	var err error
	switch format {
	case Zip:
		err = a.readZip(src)
	case Tar:
		err = a.readTar(bytes.NewReader(src))
	case TarGzip:
		err = a.readTarGzip(src)
	default:
		return nil, fault(name, "the file is not a zip, tar or tar.gz archive")
	}
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return nil, problems
	} else if err != nil {
		return nil, fault(name, "the %s archive is truncated or damaged: %v", format, err)
	}
	a.enterFolder()
	return a, nil
}

// Names returns the archive's files, sorted, as paths from its root.
func (a *Archive) Names() []string {
	return slices.Sorted(maps.Keys(a.members))
}

// Open returns a file's contents and size.
func (a *Archive) Open(name string) (io.ReadCloser, int64, error) {
	m, ok := a.members[name]
	switch {
	case !ok:
		return nil, 0, fs.ErrNotExist
	case m.open == nil:
		return nil, 0, ErrLink
	}
	contents, err := m.open()
	return contents, m.size, err
}

// Display returns how a file of the archive is shown to a user.
func (a *Archive) Display(name string) string {
	return a.name + "!/" + a.folder + name
}

func (a *Archive) layout() layout {
	l := layout{name: a.name, kind: "archive", display: a.Display}
	l.open = func(name string) (io.ReadCloser, error) {
		contents, _, err := a.Open(name)
		return contents, err
	}
	for _, name := range a.Names() {
		if !strings.Contains(name, "/") {
			l.rootFiles = append(l.rootFiles, name)
		}
	}
	return l
}

func (a *Archive) readZip(src []byte) error {
	// The library lists every entry before they can be counted. The slack is
	// for archives stored inside this one.
	if bytes.Count(src, []byte("PK\x01\x02")) > 20*MaxEntries {
		return tooMany(a.name)
	}
	reader, err := zip.NewReader(bytes.NewReader(src), int64(len(src)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, file := range reader.File {
		const encrypted = 1
		if file.Flags&encrypted != 0 {
			return fault(a.name, "the archive is encrypted, which a CSAR must not be")
		}
		// The library fails a read that goes past the stated size.
		m := member{size: int64(min(file.UncompressedSize64, MaxSize+1))}
		if file.Mode().IsRegular() {
			m.open = file.Open
		}
		name, err := a.admit(file.Name, m.size)
		if err == nil && !file.Mode().IsDir() && !strings.HasSuffix(file.Name, `\`) {
			err = a.add(name, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Archive) readTarGzip(src []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(src))
	if err != nil {
		return err
	}
	// Headers and padding are not counted as files, so bound the stream as well.
	stream := &io.LimitedReader{R: unzipped, N: MaxSize + 2*MaxEntries*HeadSize}
	if err = a.readTar(stream); err == nil {
		_, err = io.Copy(io.Discard, stream) // The checksum comes last.
	}
	if stream.N == 0 {
		return tooLarge(a.name)
	}
	return err
}

func (a *Archive) readTar(stream io.Reader) error {
	reader := tar.NewReader(stream)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := a.readTarEntry(header, reader); err != nil {
			return err
		}
	}
}

func (a *Archive) readTarEntry(header *tar.Header, contents io.Reader) error {
	if header.Typeflag == tar.TypeXGlobalHeader {
		return nil
	}
	name, err := a.admit(header.Name, max(header.Size, 0))
	if err != nil || header.Typeflag == tar.TypeDir {
		return err
	}
	var m member
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse:
		data := make([]byte, header.Size)
		if _, err := io.ReadFull(contents, data); err != nil {
			return err
		}
		m = member{header.Size, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
	case tar.TypeLink:
		// A hard link is how tar stores a file that it has already seen.
		target := path.Clean(header.Linkname)
		if target == name {
			return nil
		}
		m = a.members[target]
		if a.size += m.size; a.size > MaxSize {
			return tooLarge(a.name)
		}
	}
	return a.add(name, m)
}

// admit counts an entry against the limits, and returns its clean name.
func (a *Archive) admit(written string, size int64) (string, error) {
	if a.entries++; a.entries > MaxEntries {
		return "", tooMany(a.name)
	}
	if size > MaxSize-a.size {
		return "", tooLarge(a.name)
	}
	a.size += size
	name, inside := cleanName(written)
	if !inside {
		return "", fault(a.name, "the entry %q would be outside the archive", written)
	}
	return name, nil
}

// cleanName accepts the backslashes that some Windows tools write.
func cleanName(written string) (name string, inside bool) {
	name = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	first, _, _ := strings.Cut(name, "/")
	isDrive := len(first) == 2 && first[1] == ':'
	return name, first != "" && first != ".." && !isDrive
}

func (a *Archive) add(name string, m member) error {
	if private.IsDebris(name) {
		return nil
	}
	if _, twice := a.members[name]; twice {
		return fault(a.name, "the archive has two entries named %q", name)
	}
	a.members[name] = m
	return nil
}

// enterFolder moves the root down to the deepest folder that holds everything.
func (a *Archive) enterFolder() {
	names := a.Names()
	if len(names) == 0 {
		return
	}
	first, last := names[0], names[len(names)-1]
	for i := 0; i < min(len(first), len(last)) && first[i] == last[i]; i++ {
		if first[i] == '/' && first[len(a.folder):i] != path.Dir(MetaPath) {
			a.folder = first[:i+1]
		}
	}
	moved := make(map[string]member, len(names))
	for name, m := range a.members {
		moved[name[len(a.folder):]] = m
	}
	a.members = moved
}
