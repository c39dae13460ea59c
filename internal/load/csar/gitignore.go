package csar

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/partitura/partitura/internal/load/private"
)

const ignored private.Reason = "excluded by .gitignore"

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
	content, _ := fs.ReadFile(files, path.Join(folder, ".gitignore")) // Most folders have none.
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			g.patterns = append(g.patterns, gitignore.ParsePattern(line, g.stepsTo(folder)))
		}
	}
}

func (g *ignoring) excludes(name string, isFolder bool) bool {
	return gitignore.NewMatcher(g.patterns).Match(g.stepsTo(name), isFolder)
}
