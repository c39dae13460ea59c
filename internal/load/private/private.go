// Package private tells which files stay behind when a folder is packed in a
// CSAR, embedded in a Clout or copied into a state, so that they are not given away.
package private

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/lazy"
)

// Reason says what a private file is. It is "" for any other.
type Reason string

// The kinds of private file.
const (
	State       Reason = "the state of a deployment"
	Clout       Reason = "a Clout, which may hold the values of inputs"
	Environment Reason = "a file of environment variables"
	Key         Reason = "a private key"
)

// IsResult reports whether such a file is one that a compile or a run has made, which no operation needs.
func (r Reason) IsResult() bool {
	return r == State || r == Clout
}

// Omission is a file or a folder that is left out.
type Omission struct {
	// Name ends in "/" for a folder.
	Name   string
	Reason Reason
}

// IsDebris recognizes a path into what macOS and Windows add to a folder unasked.
func IsDebris(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "__MACOSX" || part == ".DS_Store" || part == "Thumbs.db" || strings.HasPrefix(part, "._") {
			return true
		}
	}
	return false
}

// IsClutter recognizes debris, and what tools keep for themselves. Nobody misses it, so it is left out without a word.
func IsClutter(name string) bool {
	return IsDebris(name) || slices.Contains([]string{".git", ".hg", ".svn", ".terraform", "__pycache__"}, path.Base(name))
}

// List returns the names in a folder, with "/" after those that lead to folders.
func List(files fs.FS, folder string) ([]string, error) {
	entries, err := fs.ReadDir(files, folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		isFolder := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := fs.Stat(files, path.Join(folder, entry.Name()))
			isFolder = err == nil && target.IsDir()
		}
		if names[i] = entry.Name(); isFolder {
			names[i] += "/"
		}
	}
	return names, err
}

// In is OfEntry for a walk of a file system.
func In(files fs.FS, name string, isFolder bool) Reason {
	return OfEntry(name, isFolder, func(folder string) []string {
		names, _ := List(files, folder) // The walk reports a folder that cannot be read.
		return names
	})
}

// OfEntry judges a file or a folder without opening a file. list answers as List does.
func OfEntry(name string, isFolder bool, list func(folder string) []string) Reason {
	switch base := path.Base(name); {
	case isFolder && (strings.HasSuffix(base, ".tfstate.d") || isState(list(name))), IsStateFile(base) && !isFolder && isState(list(path.Dir(name))):
		return State
	case isFolder:
		return ""
	}
	return ofName(name)
}

// OfFile judges a file by its name and its content, as .pem and .key also name certificates and public keys.
func OfFile(name string, content []byte) Reason {
	const largestKey = 1 << 20
	switch extension := strings.ToLower(path.Ext(name)); {
	case len(content) > largestKey, slices.Contains([]string{".yaml", ".yml", ".sh", ".py", ".md", ".xml"}, extension):
	case extension == ".key" && !bytes.Contains(content, []byte("-----BEGIN ")), bytes.Contains(content, []byte("PRIVATE KEY")) && keyHeader().Match(content):
		return Key
	}
	return ofName(name)
}

var keyHeader = lazy.Regexp(`(?m)^-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----\r?$`)

func ofName(file string) Reason {
	name := strings.ToLower(path.Base(file))
	switch extension := path.Ext(name); {
	case slices.Contains([]string{".example", ".sample", ".template", ".dist", ".j2"}, extension):
		return ""
	case extension == ".env" || name == ".envrc" || strings.HasPrefix(name, ".env."):
		return Environment
	case strings.Contains(name, ".tfstate"):
		return State
	case extension == ".clout":
		return Clout
	case slices.Contains([]string{".p12", ".pfx", ".jks", ".keystore", ".ppk"}, extension),
		slices.Contains([]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}, name), strings.HasSuffix("/"+file, "/partitura/key"):
		return Key
	}
	return ""
}

// IsStateFile reports whether a name is that of a file in which a run keeps its state.
func IsStateFile(name string) bool {
	return name == "state.db" || name == "journal" || name == "temporal.json"
}

// isState knows a deployment's folder by the names in it, and likewise the one that it has for each instance of a module.
func isState(names []string) bool {
	has := func(name string) bool { return slices.Contains(names, name) }
	isOther := func(name string) bool { return !IsStateFile(name) && name != "modules/" && name[0] != '.' }
	// Among other files, one of the state's names alone is too common to tell.
	return has("state.db") && has("journal") || slices.ContainsFunc(names, IsStateFile) && !slices.ContainsFunc(names, isOther) ||
		has("laid.json") && has("module/")
}
