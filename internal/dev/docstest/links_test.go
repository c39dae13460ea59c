package docstest

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, p := range manual(t) {
		for _, link := range p.links {
			if fault := faultOfLink(t, p, link); fault != "" {
				t.Errorf("%s: the link to %s %s", p.name, link, fault)
			}
		}
	}
}

func TestBrokenLinksAreNoticed(t *testing.T) {
	p := parsePage("docs/page.md", []byte("# `clout run`, again\n\n# Twice\n\n# Twice\n"))
	for link, want := range map[string]string{
		"#clout-run-again":       "",
		"#twice-1":               "",
		"../examples":            "",
		"commands.md#clout-exec": "",
		"#thrice":                "names no heading",
		"commands.md#nothing":    "names no heading",
		"nothing.md":             "names no file",
		"../..":                  "leaves the repository",
	} {
		if got := faultOfLink(t, p, link); got != want {
			t.Errorf("%s: got %q, want %q", link, got, want)
		}
	}
}

func faultOfLink(t *testing.T, from *page, link string) string {
	t.Helper()
	address, err := url.Parse(link)
	if err != nil {
		return "is no URL"
	}
	if address.IsAbs() {
		return ""
	}
	target := from
	if address.Path != "" {
		name := path.Join(path.Dir(from.name), address.Path)
		if !filepath.IsLocal(name) {
			return "leaves the repository"
		}
		if _, err := os.Stat(filepath.Join(testenv.Root(t), name)); err != nil {
			return "names no file"
		}
		if address.Fragment != "" {
			target = readPage(t, name)
		}
	}
	if address.Fragment != "" && !target.anchors[address.Fragment] {
		return "names no heading"
	}
	return ""
}
