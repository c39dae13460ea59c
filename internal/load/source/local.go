package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

var (
	errFolder  = errors.New("it is a folder")
	errSpecial = errors.New("it is not a regular file")
)

// localStore is the operating system's files, by absolute path, or those of an fs.FS.
type localStore struct {
	files fs.FS
	// working is the working folder. It has no links, so that ".." from it is right.
	working string
	// showAbsolute is set if the user gave the entry by an absolute path.
	showAbsolute bool
	opened       func(path string)
}

func newLocalStore(files fs.FS, opened func(path string)) *localStore {
	s := &localStore{files: files, working: ".", opened: opened}
	if files == nil {
		if working, err := os.Getwd(); err == nil {
			s.working, _ = s.resolveLinks(filepath.ToSlash(working))
		}
	}
	return s
}

// locate returns the location of a path that is absolute or starts from the working folder.
func (s *localStore) locate(name string) location {
	if s.files == nil && isAbsolute(name) {
		return location{s, path.Clean(filepath.ToSlash(name))}
	}
	return location{s, path.Join(s.working, filepath.ToSlash(name))}
}

func (s *localStore) display(name string) string {
	if s.files != nil {
		return name
	}
	way := relative(s.working, name)
	if s.showAbsolute || leaves(way) && len(way) >= len(name) {
		way = name
	}
	return filepath.FromSlash(way)
}

func (s *localStore) stat(name string) (fs.FileInfo, error) {
	if s.files != nil {
		if !fs.ValidPath(name) {
			return nil, fs.ErrNotExist
		}
		return fs.Stat(s.files, name)
	}
	info, err := os.Stat(name)
	// None of these can be a file's name; the last two are what an inline script gives.
	if errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.EINVAL) {
		err = fs.ErrNotExist
	}
	return info, err
}

func (s *localStore) isFolder(name string) bool {
	info, err := s.stat(name)
	return err == nil && info.IsDir()
}

// open refuses pipes and devices, which could keep a reader waiting for ever.
func (s *localStore) open(name string) (io.ReadCloser, int64, error) {
	info, err := s.stat(name)
	switch {
	case err != nil:
		return nil, 0, err
	case info.IsDir():
		return nil, 0, errFolder
	case !info.Mode().IsRegular():
		return nil, 0, errSpecial
	}
	file, err := s.openAny(name)
	return file, info.Size(), err
}

func (s *localStore) openAny(name string) (io.ReadCloser, error) {
	if s.files != nil {
		return s.files.Open(name)
	}
	s.noteOpened(name)
	return os.Open(name)
}

func (s *localStore) noteOpened(name string) {
	if s.opened != nil && s.files == nil {
		s.opened(filepath.FromSlash(name))
	}
}

func (s *localStore) folderFS(name string) (fs.FS, error) {
	if s.files != nil {
		return fs.Sub(s.files, name)
	}
	return os.DirFS(name), nil
}

// resolveLinks returns where a path really leads, or the path itself and
// false if that cannot be told, as for any link in an fs.FS.
func (s *localStore) resolveLinks(name string) (string, bool) {
	if s.files == nil {
		resolved, err := filepath.EvalSymlinks(name)
		if err != nil {
			return name, false
		}
		return filepath.ToSlash(resolved), true
	}
	walked := "."
	for part := range strings.SplitSeq(name, "/") {
		walked = path.Join(walked, part)
		if info, err := fs.Lstat(s.files, walked); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return name, false
		}
	}
	return name, true
}
