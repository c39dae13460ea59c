package source

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/partitura/partitura/internal/load/private"
)

// The limits on a folder that travels in a Clout; docs/limits.md lists them.
const (
	maxFolderEntries = 10_000
	maxFolderSize    = 32 << 20
)

// ErrFolder is matched by the error of a folder that is there, and cannot travel.
var ErrFolder = errors.New("the folder cannot be embedded in a Clout")

var errLargeFolder = fmt.Errorf("%w: the limit is %d files, and %d MiB in those of up to 1 MiB", ErrFolder, maxFolderEntries, maxFolderSize>>20)

// entriesOf lists a folder as private.List does. The error is fs.ErrNotExist if it is no folder.
func (l *Loader) entriesOf(at location) (names []string, err error) {
	if archive, isArchived := at.store.(archiveStore); isArchived {
		all, _ := l.listed.get(location{store: at.store}, func() ([]string, error) { return archive.Names(), nil })
		prefix := strings.TrimPrefix(at.path+"/", "./")
		first, _ := slices.BinarySearch(all, prefix)
		for ; first < len(all) && strings.HasPrefix(all[first], prefix); first++ {
			names = append(names, strings.SplitAfterN(all[first][len(prefix):], "/", 2)[0])
		}
		if names == nil {
			return nil, fs.ErrNotExist
		}
		return slices.Compact(names), nil
	}
	files, err := l.local.folderFS(at.path)
	if err != nil || !l.local.isFolder(at.path) {
		return nil, fs.ErrNotExist
	}
	names, err = private.List(files, ".")
	// An archive has them in this order.
	slices.Sort(names)
	return names, err
}

func (l *Loader) privacyOf(at location, name string) private.Reason {
	return private.OfEntry(at.path, strings.HasSuffix(name, "/"), func(folder string) []string {
		names, _ := l.entriesOf(location{at.store, folder}) // Reading that folder reports a failure.
		return names
	})
}

// Neighbours returns the entries of the folder that holds a file, each with why its name makes it private.
// It opens none of them. The file must be one that Attach has read.
func (l *Loader) Neighbours(file Attachment) (map[string]private.Reason, error) {
	neighbours := map[string]private.Reason{}
	names, err := l.entriesOf(file.folder)
	for _, name := range slices.DeleteFunc(names, private.IsClutter) {
		neighbours[name] = l.privacyOf(file.folder.join(name), name)
	}
	return neighbours, err
}

// folderReader gathers one folder.
type folderReader struct {
	*Loader
	from          *File
	listing       Listing
	members       []Attachment
	omissions     []private.Omission
	entries, size int
}

// attachFolder reads a folder that from may read.
func (l *Loader) attachFolder(from *File, at location) (Attachment, error) {
	r := &folderReader{Loader: l, from: from, listing: Listing{}}
	if err := r.read(at, ""); err != nil {
		return Attachment{}, err
	}
	text, err := json.Marshal(r.listing)
	return Attachment{Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(text)), Data: text, Embedded: true, IsFolder: true, Members: r.members, Omissions: r.omissions}, err
}

func (r *folderReader) read(folder location, prefix string) error {
	names, err := r.entriesOf(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return err
	} else if err != nil {
		return fmt.Errorf("%w: %q cannot be listed: %w", ErrFolder, cmp.Or(prefix, "."), withoutPath(err))
	}
	if names = slices.DeleteFunc(names, private.IsClutter); len(names) == 0 && prefix != "" {
		r.listing[prefix] = ""
	}
	for _, name := range names {
		if !utf8.ValidString(name) {
			return fmt.Errorf("%w: the name %q in it is not UTF-8", ErrFolder, prefix+name)
		}
		if err := r.add(folder.join(name), prefix+name); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w: %q in it is a special file, or a link that is broken or leads out of the template", ErrFolder, prefix+name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *folderReader) add(written location, name string) error {
	// The count also ends a loop of links.
	if r.entries++; r.entries > maxFolderEntries {
		return errLargeFolder
	}
	if r.omits(name, r.privacyOf(written, name)) {
		return nil
	}
	at, err := r.permitted(r.from, written)
	if err != nil {
		return err
	} else if strings.HasSuffix(name, "/") {
		return r.read(at, name)
	}
	member, err := r.attached.get(at, func() (Attachment, error) { return r.digest(at) })
	if err != nil || member.Embedded && r.omits(name, private.OfFile(at.path, member.Data)) {
		return err
	}
	member.Name = name
	r.listing[name], r.members = member.Digest, append(r.members, member)
	if r.size += len(member.Data); r.size > maxFolderSize {
		return errLargeFolder
	}
	return nil
}

func (r *folderReader) omits(name string, reason private.Reason) bool {
	if reason != "" {
		r.omissions = append(r.omissions, private.Omission{Name: name, Reason: reason})
	}
	return reason != ""
}
