package tofu

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/partitura/partitura/internal/base/disk"
)

// Workspace is the absolute path of an instance's folder.
type Workspace string

// The files of a workspace.
const (
	// appliedFile has the layout of the last apply, and laidFile the names of the one that is in workFolder.
	appliedFile = "applied.json"
	laidFile    = "laid.json"
	workFolder  = "module"
	// shownFile is the plan that a preview has kept, and shownForFile the digest of its layout.
	shownFile    = "shown.tfplan"
	shownForFile = "shown.digest"
	planFile     = "current.tfplan"
	// unfinishedFile lists what an apply creates. It stays only if OpenTofu is killed, which then may not have saved its state.
	unfinishedFile = "unfinished.json"
	// destroyedFile is all that stays of a workspace whose resources are gone.
	destroyedFile = "destroyed"
)

// The files in a module's folder. OpenTofu reads the variables unasked, so by hand it asks only for the secret ones.
const (
	variablesFile = "zz_clout.auto.tfvars.json"
	stateFile     = "terraform.tfstate"
	lockFile      = ".terraform.lock.hcl"
	dataFolder    = ".terraform"
)

// layout is a module with its variables.
type layout struct {
	Folder    string          `json:"folder"`
	Files     Files           `json:"files"`
	Variables json.RawMessage `json:"variables,omitempty"`
	// Secrets names some of the variables. In a file, Sealed has those.
	Secrets []string        `json:"secrets,omitempty"`
	Sealed  json.RawMessage `json:"sealed,omitempty"`
	// Backend is a digest of the module's own.
	Backend string `json:"backend,omitempty"`
}

func digestOf(content []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

// digest leaves out the variable tosca unless the module reads it.
func (l layout) digest(readsTosca bool) string {
	read := readVariables(l.Variables)
	if !readsTosca {
		delete(read, ToscaVariable)
	}
	// Both were read from JSON.
	text, _ := json.Marshal([]any{l.Folder, l.Files, read})
	return digestOf(text)
}

func (w Workspace) path(names ...string) string {
	return filepath.Join(string(w), filepath.FromSlash(path.Join(names...)))
}

func (w Workspace) has(names ...string) bool {
	_, err := os.Stat(w.path(names...))
	return err == nil
}

// readJSON leaves value as it is if the file is absent.
func (w Workspace) readJSON(name string, value any) error {
	text, err := os.ReadFile(w.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = json.Unmarshal(text, value)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", w.path(name), err)
	}
	return nil
}

func (w Workspace) writeJSON(name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return disk.WritePrivate(w.path(name), text, true)
}

// Lock makes the folder, and waits until no other process uses it. Closing the file unlocks it.
func (w Workspace) Lock(ctx context.Context, waiting func()) (*os.File, error) {
	if err := os.MkdirAll(string(w), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(w.path("lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for tries := 0; isLockedByAnother(file); tries++ {
		if tries == 10 {
			waiting()
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			file.Close()
			return nil, ctx.Err()
		}
	}
	return file, nil
}

type laidOut struct {
	Folder string   `json:"folder"`
	Names  []string `json:"names"`
	Digest string   `json:"digest"`
}

// lay puts a layout in the place of the one before. The state follows the module's folder, and what a module has written stays.
func (w Workspace) lay(l layout) error {
	var before laidOut
	if err := w.readJSON(laidFile, &before); err != nil {
		return err
	}
	now := laidOut{l.Folder, slices.Sorted(maps.Keys(l.Files)), layout{Files: l.Files}.digest(false)}
	if slices.ContainsFunc(append(slices.Concat(now.Names, before.Names), l.Folder), func(name string) bool { return !fs.ValidPath(name) }) {
		return errors.New("a file of the module is outside its folder")
	}
	stale := before.Names
	if before.Digest != now.Digest {
		// Other files may ask for other versions of the providers.
		stale = append(stale, path.Join(before.Folder, lockFile))
	}
	for _, name := range append(stale, path.Join(before.Folder, variablesFile)) {
		os.Remove(w.path(workFolder, name))
	}
	err := os.MkdirAll(w.path(workFolder, l.Folder), 0o700)
	for _, name := range []string{stateFile, dataFolder} {
		if err == nil && before.Folder != "" && before.Folder != l.Folder && w.has(workFolder, before.Folder, name) {
			err = os.Rename(w.path(workFolder, before.Folder, name), w.path(workFolder, l.Folder, name))
		}
	}
	if err == nil {
		err = w.writeJSON(laidFile, now)
	}
	for name, content := range l.Files {
		// A Clout knows no modes, and a module may run its own scripts.
		file := w.path(workFolder, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o700))
	}
	return errors.Join(err, os.WriteFile(w.path(workFolder, l.Folder, variablesFile), l.Variables, 0o600))
}

func (w Workspace) empty() error {
	if err := disk.WritePrivate(w.path(destroyedFile), nil, true); err != nil {
		return err
	}
	var err error
	for _, name := range []string{appliedFile, laidFile, shownFile, shownForFile, planFile, unfinishedFile, workFolder} {
		err = errors.Join(err, os.RemoveAll(w.path(name)))
	}
	return err
}

// Snapshot returns all that another machine needs to go on.
func (w Workspace) Snapshot() (Files, error) {
	files := Files{}
	err := fs.WalkDir(os.DirFS(string(w)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name != ".":
			// A module may have removed it meanwhile.
			return nil
		case err != nil:
			return err
		case entry.Name() == dataFolder:
			return fs.SkipDir
		case path.Ext(name) == ".tfstate" || slices.Contains([]string{appliedFile, laidFile, shownFile, shownForFile, unfinishedFile, destroyedFile}, name):
			files[name], err = os.ReadFile(w.path(name))
		}
		return err
	})
	return files, err
}

// Restore replaces what Snapshot covers. With no files, it leaves no state and no variables.
func (w Workspace) Restore(files Files) error {
	own, err := w.Snapshot()
	var laid laidOut
	if err = errors.Join(err, w.readJSON(laidFile, &laid)); err != nil {
		return err
	}
	for _, name := range append(laid.Names, path.Join(laid.Folder, variablesFile), path.Join(laid.Folder, stateFile+".backup")) {
		os.Remove(w.path(workFolder, name))
	}
	for name := range own {
		err = errors.Join(err, os.Remove(w.path(name)))
	}
	for name, content := range files {
		if !fs.ValidPath(name) {
			return errors.New("a file of the workspace is outside its folder")
		}
		err = errors.Join(err, disk.WritePrivate(w.path(name), content, true))
	}
	return err
}
