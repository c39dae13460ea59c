package source

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// A mapping replaces a URL, and every URL below it, by another location.
type mapping struct {
	// from has no final slash.
	from string
	to   location
	// isFolder is set where the mapping is known not to be for one file.
	isFolder bool
}

func (l *Loader) setMappings(urlMap map[string]string) error {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, from := range slices.SortedFunc(maps.Keys(urlMap), longestFirst) {
		to, err := l.given(urlMap[from])
		if err != nil {
			return fmt.Errorf("cannot map %q: %w", from, err)
		}
		isFolder := strings.HasSuffix(from, "/") || strings.HasSuffix(urlMap[from], "/") || to.isLocal() && l.local.isFolder(to.path)
		l.mappings = append(l.mappings, mapping{strings.TrimSuffix(normalize(from), "/"), to, isFolder})
	}
	return nil
}

func normalize(ref string) string {
	if parseURL(ref).Host == "" {
		return ref
	}
	return resolveURL(ref, "")
}

// mapped returns what the longest fitting mapping makes of a reference.
func (l *Loader) mapped(ref string) (target, bool) {
	ref = normalize(ref)
	for _, m := range l.mappings {
		if ref == m.from {
			return target{m.to, outsideAnchor(ref, m.to)}, true
		}
		rest, below := strings.CutPrefix(ref, m.from+"/")
		if !below {
			continue
		}
		if unescaped, err := url.PathUnescape(rest); err == nil && m.to.isLocal() {
			rest = unescaped
		}
		// An escaped ".." or a backslash must not lead a remote file out of the mapped folder.
		if at := m.to.join("./" + rest); m.to.holds(at) {
			return target{at, outsideAnchor(ref, at)}, true
		}
	}
	return target{}, false
}

// anchorOf names the files at and around a mapping's target by the URLs that they stand for.
func (m mapping) anchorOf(at location) (anchor, bool) {
	if parseURL(m.from).Host == "" {
		return anchor{}, false
	}
	from := withoutPassword(m.from)
	if at != m.to && m.to.holds(at) {
		return anchor{from + "/", m.to}, true
	}
	return anchor{resolveURL(from, "."), m.to.folder()}, !m.isFolder && m.to.folder().holds(at)
}
