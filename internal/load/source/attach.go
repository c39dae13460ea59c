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

	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/load/csar"
)

// MaxEmbedded is the size of the largest file that travels inside a Clout.
const MaxEmbedded = 1 << 20

// mostNeighbours bounds the search for a similar name, which each absent file repeats.
const mostNeighbours = 200

// Attachment is a script or an artifact that lies with the template.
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
}

// Attach reads a file that from names. It reports false, and sets only Name and Hint,
// for one that it must not or cannot read: one that is absent, a folder,
// remote, given by an absolute path, or outside the template's own tree. The
// error is for a file that is there and may be read, but fails to be.
func (l *Loader) Attach(from *File, ref string) (Attachment, bool, error) {
	written := ref
	if schemeOf(ref) == "file" {
		if file, err := filePath(ref); err == nil {
			ref = file
		}
	}
	if ref == "" || schemeOf(ref) != "" || isAbsolute(ref) {
		return Attachment{Name: written}, false, nil
	}
	name := func(at location) string { return l.anchorOf(at, from.anchor).name(at) }
	if from.at.isRemote() {
		return Attachment{Name: name(from.at.folder().join(ref))}, false, nil
	}
	places := l.nearby(from, ref)
	for _, at := range places {
		a, err := l.attach(from, at)
		switch {
		case err == nil:
			a.Name = name(at)
			return a, true, nil
		case !errors.Is(err, fs.ErrNotExist):
			return Attachment{Name: name(at)}, false, readError(at, err)
		}
	}
	return Attachment{Name: name(places[0]), Hint: l.similarFile(from, places[0])}, false, nil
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
	if _, err := l.attach(from, folder.join(nearest)); err != nil {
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
	if at.isLocal() {
		// The answer is kept, because every node of a type asks the same.
		resolved, err := l.allowed.get([2]location{from.at, at}, func() (location, error) { return l.inOwnTree(from, at) })
		if err != nil {
			return Attachment{}, err
		}
		at = resolved
	}
	return l.attached.get(at, func() (Attachment, error) { return l.digest(at) })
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
	a := Attachment{Digest: fmt.Sprintf("sha256:%x", hash.Sum(nil))}
	if head.Len() <= MaxEmbedded {
		a.Data, a.Embedded = head.Bytes(), true
	}
	return a, nil
}
