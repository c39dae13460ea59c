package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Generated holds the part of a page between "<!-- generated: NAME -->" and "<!-- end -->" to the text that
// the code gives for it. With UPDATE_GOLDEN=1 it rewrites that part.
func Generated(tb testing.TB, page, name, want string) {
	tb.Helper()
	path := filepath.Join(Root(tb), page)
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	start, end := "<!-- generated: "+name+" -->\n\n", "\n<!-- end -->\n"
	before, rest, _ := strings.Cut(string(content), start)
	got, after, found := strings.Cut(rest, end)
	switch {
	case !found:
		tb.Fatalf("%s has no generated part %q", page, name)
	case got == want:
	case os.Getenv("UPDATE_GOLDEN") == "":
		tb.Errorf("the %s in %s are stale: run this test with UPDATE_GOLDEN=1", name, page)
	default:
		if err := os.WriteFile(path, []byte(before+start+want+end+after), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}
