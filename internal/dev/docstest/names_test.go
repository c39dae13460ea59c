package docstest

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

var (
	call    = regexp.MustCompile(`(?m)(?:^|\$ |\| )((?:tosca|clout) [a-z]+)([^|#\n]*)`)
	flag    = regexp.MustCompile(` (--?[a-z][a-z-]*)`)
	goPlace = regexp.MustCompile(`\bgo (?:test|run) (?:\S+ )*?(\./[\w/-]*)`)
)

// Commands within sentences, and those that cannot run here, must at least be spelled right.
func TestQuotedCommandsExist(t *testing.T) {
	t.Parallel()
	helps := map[string]string{}
	for _, p := range manual(t) {
		quotes := strings.Join(p.spans, "\n")
		for _, b := range p.blocks {
			if b.markers["tested by"] != "" {
				quotes += "\n" + b.text
			}
		}
		for _, match := range call.FindAllStringSubmatch(quotes, -1) {
			command := match[1]
			if helps[command] == "" {
				program, name, _ := strings.Cut(command, " ")
				help, _ := exec.CommandContext(t.Context(), program, name, "--help").CombinedOutput()
				helps[command] = string(help)
			}
			if !strings.Contains(helps[command], "  "+command) {
				t.Errorf("%s: there is no command %q", p.name, command)
				continue
			}
			for _, used := range flag.FindAllStringSubmatch(match[2], -1) {
				if !regexp.MustCompile(used[0] + `\b`).MatchString(helps[command]) {
					t.Errorf("%s: %q has no flag %s", p.name, command, used[1])
				}
			}
		}
		for _, match := range goPlace.FindAllStringSubmatch(quotes, -1) {
			if _, err := os.Stat(filepath.Join(testenv.Root(t), match[1])); err != nil {
				t.Errorf("%s: there is no package %s", p.name, match[1])
			}
		}
	}
}

// isTest reports whether a name is that of a file in the repository, or of a function in a test file.
func isTest(t *testing.T, name string) bool {
	t.Helper()
	repository := os.DirFS(testenv.Root(t))
	if strings.Contains(name, "/") {
		_, err := fs.Stat(repository, name)
		return err == nil
	}
	found := false
	err := fs.WalkDir(repository, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || found:
			return cmp.Or(err, fs.SkipAll)
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(path, "_test.go"):
			source, err := fs.ReadFile(repository, path)
			found = strings.Contains(string(source), "\nfunc "+name+"(")
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}
