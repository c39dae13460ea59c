package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/partitura/partitura/internal/base/checksum"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/load/private"
)

// MaxEmbedded is the size of the largest file that travels inside a Clout.
const MaxEmbedded = 1 << 20

// mostNeighbours bounds the search for a similar name, which each absent file repeats.
const mostNeighbours = 200

// Attachment is a script or an artifact that comes with the template.
type Attachment struct {
	// Name is formed as a File's is.
	Name string
	// Digest is "sha256:" and 64 hexadecimal digits.
	Digest string
	// Data is nil unless the file is small enough to be Embedded.
	Data     []byte
	Embedded bool
	// Hint offers a file of a similar name, for one that is absent.
	Hint string
	// IsFolder says that Data is a Listing of the Members, which are named from the folder.
	IsFolder bool
	Members  []Attachment
	// Omissions are the private files in the folder, which are not among them.
	Omissions []private.Omission
	// Sum is what the manifest says of a remote file, if anything.
	Sum checksum.Sum

	// at is where the file really is, and folder the one in which it was found, which may have only a link to it.
	at, folder location
}

// Attach reads a file or a folder that from names, in the repository at
// repositoryURL unless that is "". It reports false, and sets only Name, Hint and
// Sum, for one that it must not or cannot read: one that is absent, remote, given
// by an absolute path, or outside the template's own tree. The error is for one
// that is there and may be read, but fails to be.
func (l *Loader) Attach(from *File, repositoryURL, ref string) (Attachment, bool, error) {
	if repositoryURL != "" && !IsFetchable(ref) {
		ref = inRepository(repositoryURL, ref)
	}
	written := ref
	if copied, ok := l.mapped(ref); ok && copied.at.isLocal() {
		if a, err := l.attached.get(copied.at, func() (Attachment, error) { return l.digest(copied.at) }); err == nil {
			a.Name, a.folder = written, copied.at.folder()
			return a, true, nil
		}
	}
	if schemeOf(ref) == "file" {
		if file, err := filePath(ref); err == nil {
			ref = file
		}
	}
	if ref == "" || schemeOf(ref) != "" || isAbsolute(ref) && (ref != written || path.Clean(ref) == "/" || !l.isPackaged(from)) {
		return Attachment{Name: written, Sum: l.remoteSums[written]}, false, nil
	}
	name := func(at location) string { return l.anchorOf(at, from.anchor).name(at) }
	if from.at.isRemote() {
		return Attachment{Name: name(from.at.folder().join(ref))}, false, nil
	}
	places := append(l.nearby(from, ref), l.inRepositories(from, ref)...)
	for _, at := range places {
		a, err := l.attach(from, at)
		switch {
		case err == nil:
			a.Name, a.folder = name(at), at.folder()
			return a, true, nil
		case !errors.Is(err, fs.ErrNotExist):
			return Attachment{Name: name(at)}, false, readError(at, err)
		}
	}
	if isAbsolute(ref) || repositoryURL != "" {
		return Attachment{Name: written}, false, nil
	}
	return Attachment{Name: name(places[0]), Hint: l.similarFile(from, places[0])}, false, nil
}

// isPackaged reports whether a file is in an archive, or in a folder that is laid out like one.
func (l *Loader) isPackaged(f *File) bool {
	_, isArchived := f.at.store.(archiveStore)
	return isArchived || l.isDescribed && l.root.holds(f.at)
}

// similarFile offers only what Attach could read, so it tells nothing of other folders.
func (l *Loader) similarFile(from *File, absent location) string {
	folder, name := absent.folder(), path.Base(absent.path)
	names, _ := l.listed.get(folder, func() ([]string, error) { return l.namesIn(folder), nil })
	if len(names) > mostNeighbours || slices.Contains(names, name) {
		return ""
	}
	nearest := spell.Nearest(name, names)
	if nearest == "" {
		return ""
	}
	if a, err := l.attach(from, folder.join(nearest)); err != nil || a.IsFolder {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}

// Script reads JavaScript that from names. It is found as an import is, but
// since it is copied into the Clout, a local one must lie where Attach would
// read it, or be a mapped URL's copy.
func (l *Loader) Script(ctx context.Context, from *File, ref string) (*File, error) {
	f, err := l.Import(ctx, from, "", ref)
	if err != nil || !f.at.isLocal() {
		return f, err
	}
	_, isMapped := l.mapped(ref)
	if _, err := l.inOwnTree(from, f.at); err != nil && !isMapped {
		return nil, fmt.Errorf("the script %q is outside the template's folder; to allow it, give its folder with --path", ref)
	}
	return f, nil
}

// attach takes a file that may not be read for an absent one.
func (l *Loader) attach(from *File, at location) (Attachment, error) {
	at, err := l.permitted(from, at)
	if err != nil {
		return Attachment{}, err
	}
	a, err := l.attached.get(at, func() (Attachment, error) { return l.digest(at) })
	if !errors.Is(err, fs.ErrNotExist) {
		return a, err
	}
	return l.folders.get([2]location{from.at, at}, func() (Attachment, error) { return l.attachFolder(from, at) })
}

// permitted returns where a file really is, if from may read it.
func (l *Loader) permitted(from *File, at location) (location, error) {
	if !at.isLocal() {
		return at, nil
	}
	// The answer is kept, because every node of a type asks the same.
	return l.allowed.get([2]location{from.at, at}, func() (location, error) { return l.inOwnTree(from, at) })
}

// inOwnTree follows the links to a local file, and returns where it really
// is, provided that is under the template's root, the folder of the file that
// names it, or a folder of Paths.
func (l *Loader) inOwnTree(from *File, at location) (location, error) {
	resolve := func(at location) (location, bool) {
		if !at.isLocal() {
			return at, false
		}
		resolved, ok := l.local.resolveLinks(at.path)
		return location{l.local, resolved}, ok
	}
	file, ok := resolve(at)
	holdsFile := func(folder location) bool {
		folder, ok := resolve(folder)
		return ok && folder.holds(file)
	}
	if ok && (holdsFile(l.root) || holdsFile(from.at.folder()) || slices.ContainsFunc(l.paths, holdsFile)) {
		return file, nil
	}
	return location{}, fs.ErrNotExist
}

func (l *Loader) digest(at location) (Attachment, error) {
	file, _, err := l.open(at)
	if errors.Is(err, errFolder) || errors.Is(err, errSpecial) || errors.Is(err, csar.ErrLink) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return Attachment{}, err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	var head bytes.Buffer
	if _, err := head.ReadFrom(io.TeeReader(io.LimitReader(file, MaxEmbedded+1), hash)); err != nil {
		return Attachment{}, err
	}
	if _, err := io.Copy(hash, file); err != nil {
		return Attachment{}, err
	}
	a := Attachment{Digest: fmt.Sprintf("sha256:%x", hash.Sum(nil)), at: at}
	if head.Len() <= MaxEmbedded {
		a.Data, a.Embedded = head.Bytes(), true
	}
	return a, nil
}
