// Package source finds and reads the files of a template: on disk, in
// archives and over HTTP. It decides what each file may reach, and gives each
// a name that is the same on any machine. docs/sources.md states the rules.
package source

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/partitura/partitura/internal/base/checksum"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/csar"
)

// maxFiles ends a chain of imports that a server makes up as it goes.
const maxFiles = 10_000

// Options says where files are looked for.
type Options struct {
	// Paths are further folders or URLs to look for imports in, and folders to look for profiles in.
	Paths []string
	// URLMap replaces a URL, or the folders that it starts with, by a path or another URL.
	URLMap map[string]string
	// Offline reads URLs from the cache alone.
	Offline bool
	// Stdin is what the entry "-" reads.
	Stdin io.Reader
	// FS stands in for the operating system's files, unless it is nil.
	FS fs.FS
	// Opened, if set, is told the path of each of the operating system's files that is read, perhaps from several goroutines.
	Opened func(path string)
}

// File is a file that has been read. It is never changed.
type File struct {
	// Name is relative to the entry file's folder, or a URL. It goes into Clouts.
	Name string
	// Display is the name by which the user finds the file from the working folder.
	Display string
	Data    []byte

	// meta is the TOSCA.meta that names this entry file, if there is one.
	meta   csar.Meta
	at     location
	anchor anchor
}

// Loader reads the files of one template, each once. Call Entry first; after
// that it is safe for concurrent use.
type Loader struct {
	stdin    io.Reader
	local    *localStore
	web      *webStore
	paths    []location
	mappings []mapping
	// setup is a fault in the options, which Entry reports.
	setup error

	// home names files from the entry file's folder. root is the top of the
	// template's own tree: that folder, or the one above it with a TOSCA.meta.
	home anchor
	root location
	// isDescribed is set if root is a folder laid out as an archive.
	isDescribed bool
	// repositories are Winery's, in the order in which they are searched.
	repositories []target
	ofKind       memo[string, []*File]
	// remoteSums has the checksums that the manifest gives for URLs.
	remoteSums map[string]checksum.Sum

	files    memo[location, *File]
	attached memo[location, Attachment]
	folders  memo[[2]location, Attachment]
	allowed  memo[[2]location, location]
	listed   memo[location, []string]
	profiles memo[location, profileIndex]
	// answered holds remote files by the URL at the end of their redirects.
	answered memo[location, *File]
	count    atomic.Int64
	size     atomic.Int64
}

// NewLoader returns a loader that has read nothing.
func NewLoader(options Options) *Loader {
	l := &Loader{stdin: options.Stdin, local: newLocalStore(options.FS, options.Opened), web: newWebStore(options.Offline)}
	l.setup = l.configure(options)
	return l
}

func (l *Loader) configure(options Options) error {
	for _, written := range options.Paths {
		at, err := l.given(written)
		if err != nil {
			return fmt.Errorf("cannot search %q: %w", written, err)
		}
		l.paths = append(l.paths, at)
	}
	return l.setMappings(options.URLMap)
}

// load reads the file at a location. An archive stands for its entry file.
// route names the file if nothing about its location does.
func (l *Loader) load(ctx context.Context, at location, route anchor) (*File, error) {
	return l.files.get(at, func() (*File, error) {
		data, answered, err := l.read(ctx, at, yamltree.MaxSize)
		if err != nil {
			return nil, err
		}
		if l.count.Add(1) > maxFiles || l.size.Add(int64(len(data))) > csar.MaxSize {
			return nil, fmt.Errorf("the template imports too much: the limit is %d files and %d GiB", maxFiles, csar.MaxSize>>30)
		}
		return l.answered.get(answered, func() (*File, error) {
			f := l.newFile(answered, route, data)
			if !f.isArchive() {
				return f, nil
			}
			return l.unpack(ctx, f, f.Name+"!/")
		})
	})
}

func (l *Loader) newFile(at location, route anchor, data []byte) *File {
	a := l.anchorOf(at, route)
	return &File{Name: a.name(at), Display: at.String(), Data: data, at: at, anchor: a}
}

// isArchive goes by content, but takes a file that only claims to be an
// archive for one too, so that it is refused as such and not as bad YAML.
func (f *File) isArchive() bool {
	return csar.Detect(f.Data) != "" || csar.FormatOf(f.at.path) != ""
}

// unpack returns the entry file of an archive. Its files are named from its
// root after prefix or, with no prefix, from the entry file's folder.
func (l *Loader) unpack(ctx context.Context, packed *File, prefix string) (*File, error) {
	if _, nested := packed.at.store.(archiveStore); nested {
		return nil, fmt.Errorf("%s is an archive inside an archive, which cannot be imported", packed.Display)
	}
	archive, err := csar.Read(packed.Display, packed.Data)
	if err != nil {
		return nil, err
	}
	root := location{archiveStore{archive}, "."}
	entry, route := root.join(archive.Entry), anchor{prefix, root}
	if prefix == "" {
		l.home, l.root = anchor{folder: entry.folder()}, root
	}
	f, err := l.load(ctx, entry, route)
	if err != nil {
		return nil, readError(entry, err)
	}
	if prefix == "" {
		f.meta = archive.Meta
	}
	return f, nil
}

// memo computes the value of each key once, however many ask at a time.
type memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mutex.Lock()
	once := m.values[key]
	if once == nil {
		if m.values == nil {
			m.values = map[K]func() (V, error){}
		}
		once = sync.OnceValues(compute)
		m.values[key] = once
	}
	m.mutex.Unlock()
	return once()
}
