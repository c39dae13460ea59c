package csar

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Omission is a file or a folder that Collect has left out, so that it is not given away.
type Omission struct {
	// Name ends in "/" for a folder.
	Name, Reason string
}

// The reasons for an Omission.
const (
	stateFolder = "the state of a deployment"
	envFile     = "a file of environment variables"
	keyFile     = "a private key"
	cloutFile   = "a Clout, which may hold the values of inputs"
	ignored     = "excluded by .gitignore"
)

const ignoreFile = ".gitignore"

// IsStateFile reports whether a name is that of a file in which a run keeps its state.
func IsStateFile(name string) bool {
	return name == "state.db" || name == "journal" || name == "temporal.json"
}

func isStateFolder(folder fs.FS, name string) bool {
	entries, _ := fs.ReadDir(folder, name)
	isOther := func(entry fs.DirEntry) bool {
		return entry.IsDir() || !IsStateFile(entry.Name()) && !strings.HasPrefix(entry.Name(), ".")
	}
	has := func(file string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == file && !entry.IsDir() })
	}
	// Among other files, one of these names alone is too common to tell.
	return has("state.db") && has("journal") ||
		(has("state.db") || has("journal") || has("temporal.json")) && !slices.ContainsFunc(entries, isOther)
}

// privacyOfName returns why a file of that name is not packed, or "".
func privacyOfName(file string) string {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	switch {
	case slices.Contains([]string{".example", ".sample", ".template", ".dist", ".j2"}, extension):
		return ""
	case extension == ".env" || name == ".envrc" || strings.HasPrefix(name, ".env."):
		return envFile
	case strings.HasSuffix(strings.TrimSuffix(name, ".backup"), ".tfstate"):
		return stateFolder
	case extension == ".clout":
		return cloutFile
	case slices.Contains([]string{".p12", ".pfx", ".jks", ".keystore", ".ppk"}, extension),
		slices.Contains([]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}, name), strings.HasSuffix("/"+file, "/partitura/key"):
		return keyFile
	}
	return ""
}

var keyHeader = regexp.MustCompile(`(?m)^-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----\r?$`)

// isKey goes by the content, as .pem and .key also name certificates and public keys.
func isKey(file string, content []byte) bool {
	const largestKey = 1 << 20
	switch extension := strings.ToLower(path.Ext(file)); {
	case len(content) > largestKey, slices.Contains([]string{".yaml", ".yml", ".sh", ".py", ".md", ".xml"}, extension):
		return false
	case extension == ".key" && !bytes.Contains(content, []byte("-----BEGIN ")):
		return true
	}
	return keyHeader.Match(content)
}

// ignoring follows the .gitignore files of a walk.
type ignoring struct {
	// above leads from the top of the repository to the folder that is packed.
	above    []string
	patterns []gitignore.Pattern
}

// ignoringAbove starts with the patterns of the folders around one, up to the top of its repository.
// They do not count if they exclude the folder itself, as that is then packed on purpose.
func ignoringAbove(folder string) *ignoring {
	top, err := filepath.Abs(folder)
	var above []string
	for ; err == nil; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if top == filepath.Dir(top) {
			return &ignoring{}
		}
		above = slices.Insert(above, 0, filepath.Base(top))
	}
	g := &ignoring{}
	for i := range above {
		g.enter(os.DirFS(top), path.Join(append([]string{"."}, above[:i]...)...))
		if g.excludes(path.Join(above[:i+1]...), true) {
			return &ignoring{}
		}
	}
	g.above = above
	return g
}

func (g *ignoring) stepsTo(name string) []string {
	if name == "." {
		return g.above
	}
	return slices.Concat(g.above, strings.Split(name, "/"))
}

func (g *ignoring) enter(files fs.FS, folder string) {
	content, _ := fs.ReadFile(files, path.Join(folder, ignoreFile)) // Most folders have none.
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			g.patterns = append(g.patterns, gitignore.ParsePattern(line, g.stepsTo(folder)))
		}
	}
}

func (g *ignoring) excludes(name string, isFolder bool) bool {
	return gitignore.NewMatcher(g.patterns).Match(g.stepsTo(name), isFolder)
}
