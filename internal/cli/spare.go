package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/partitura/partitura/internal/load/private"
	"github.com/partitura/partitura/internal/model/secret"
)

// readFiles are the files that a command has read, and so must not write over.
type readFiles struct {
	lock  sync.Mutex
	paths map[string]bool
	// clout is the file of the Clout itself, which a newer Clout may replace.
	clout string
}

// note is safe for concurrent use, as imports are read side by side.
func (r *readFiles) note(path string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.paths == nil {
		r.paths = map[string]bool{}
	}
	r.paths[path] = true
}

// notingFolder is a folder whose files count as read once they are opened.
type notingFolder struct {
	path string
	read *readFiles
}

func (f notingFolder) Open(name string) (fs.File, error) {
	f.read.note(filepath.Join(f.path, name))
	return os.DirFS(f.path).Open(name)
}

// spare refuses a path that leads, by whatever name or link, to a file that the command reads.
func (s *session) spare(path string, writesClout bool) error {
	written, err := os.Stat(path)
	if err != nil || !written.Mode().IsRegular() {
		return nil
	}
	isWritten := func(file string) bool {
		read, err := os.Stat(file)
		if file == standardStream {
			read, err = s.stdin.Stat()
		}
		return err == nil && os.SameFile(read, written)
	}
	if writesClout && isWritten(s.read.clout) {
		return nil
	}
	if key, _ := secret.KeyFile(); isWritten(key) {
		return wrongCallf("-o would replace %s, which is the key of your secrets; name another file", path)
	}
	s.read.lock.Lock()
	defer s.read.lock.Unlock()
	for file := range s.read.paths {
		if isWritten(file) {
			return wrongCallf("-o would replace %s, which this command reads; name another file", path)
		}
	}
	return nil
}

// noteState counts the files of a state folder as read.
func (s *session) noteState(folder string) {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read is reported when it is opened.
	for _, entry := range entries {
		if private.IsStateFile(entry.Name()) {
			s.read.note(filepath.Join(folder, entry.Name()))
		}
	}
}
