package source

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// The limits on a folder that travels in a Clout; docs/limits.md lists them.
const (
	maxFolderEntries = 10_000
	maxFolderSize    = 32 << 20
)

// ErrFolder is matched by the error of a folder that is there, and cannot travel.
var ErrFolder = errors.New("the folder cannot be embedded in a Clout")

var errLargeFolder = fmt.Errorf("%w: the limit is %d files, and %d MiB in those of up to 1 MiB", ErrFolder, maxFolderEntries, maxFolderSize>>20)

// isLeftBehind knows what tools keep in a folder, which is no part of the template and may hold secrets.
func isLeftBehind(name string) bool {
	return strings.HasPrefix(name, "._") || slices.Contains([]string{".DS_Store", ".git", ".hg", ".svn", ".terraform", "__pycache__"}, name) ||
		path.Ext(name) == ".clout" || strings.Contains(name, ".tfstate")
}

// isState knows the folder of a deployment by the files in it.
func isState(names []string) bool {
	return slices.Contains(names, "state.db") && slices.Contains(names, "journal") || slices.Contains(names, "temporal.json")
}

// IsLeftBehind reports whether an entry of a folder on the disk would not travel with it.
func IsLeftBehind(folder fs.FS, name string) bool {
	var names []string
	entries, _ := fs.ReadDir(folder, name)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return isLeftBehind(path.Base(name)) || isState(names)
}

// entriesOf lists a folder, and reports whether it is one.
func (l *Loader) entriesOf(at location) (names []string, isFolder bool) {
	archive, isArchived := at.store.(archiveStore)
	if !isArchived {
		if !l.local.isFolder(at.path) {
			return nil, false
		}
		return l.namesIn(at), true
	}
	all, _ := l.listed.get(location{store: at.store}, func() ([]string, error) { return archive.Names(), nil })
	prefix := strings.TrimPrefix(at.path+"/", "./")
	first, _ := slices.BinarySearch(all, prefix)
	for ; first < len(all) && strings.HasPrefix(all[first], prefix); first++ {
		name, _, _ := strings.Cut(all[first][len(prefix):], "/")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), len(names) > 0
}

// folderReader gathers one folder.
type folderReader struct {
	*Loader
	from          *File
	listing       Listing
	members       []Attachment
	entries, size int
}

// attachFolder reads a folder that from may read.
func (l *Loader) attachFolder(from *File, at location, names []string) (Attachment, error) {
	r := &folderReader{Loader: l, from: from, listing: Listing{}}
	if err := r.read(at, "", names); err != nil {
		return Attachment{}, err
	}
	text, err := json.Marshal(r.listing)
	return Attachment{Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(text)), Data: text, Embedded: true, IsFolder: true, Members: r.members}, err
}

func (r *folderReader) read(folder location, prefix string, names []string) error {
	names = slices.DeleteFunc(names, isLeftBehind)
	if len(names) == 0 && prefix != "" {
		r.listing[prefix] = ""
	}
	for _, name := range names {
		// The count also ends a loop of links.
		if r.entries++; r.entries > maxFolderEntries || r.size > maxFolderSize {
			return errLargeFolder
		}
		if err := r.add(folder.join(name), prefix+name); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w: %q in it is a special file, or a link that is broken or leads out of the template", ErrFolder, prefix+name)
		} else if err != nil {
			return err
		}
	}
	if r.size > maxFolderSize {
		return errLargeFolder
	}
	return nil
}

func (r *folderReader) add(at location, name string) error {
	at, err := r.permitted(r.from, at)
	if err != nil {
		return err
	}
	if names, isFolder := r.entriesOf(at); isFolder && isState(names) {
		return nil
	} else if isFolder {
		return r.read(at, name+"/", names)
	}
	member, err := r.attached.get(at, func() (Attachment, error) { return r.digest(at) })
	r.listing[name], r.members, r.size = member.Digest, append(r.members, member), r.size+len(member.Data)
	return err
}
