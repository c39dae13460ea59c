package source

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/partitura/partitura/internal/load/csar"
)

// A store is somewhere that files are: the local files, an archive, or the web.
type store interface {
	display(path string) string
}

type archiveStore struct {
	*csar.Archive
}

func (a archiveStore) display(name string) string {
	return a.Display(name)
}

// location is a file or a folder. Its path is clean and has slashes; on the
// web it is a whole URL. Equal locations are the same file.
type location struct {
	store store
	path  string
}

func (at location) String() string {
	return at.store.display(at.path)
}

func (at location) isLocal() bool {
	_, ok := at.store.(*localStore)
	return ok
}

func (at location) isRemote() bool {
	_, ok := at.store.(*webStore)
	return ok
}

func (at location) folder() location {
	if at.isRemote() {
		return location{at.store, resolveURL(at.path, ".")}
	}
	return location{at.store, path.Dir(at.path)}
}

// join returns the location of a relative reference from the folder at.
func (at location) join(ref string) location {
	if at.isRemote() {
		return location{at.store, resolveURL(asFolder(at.path), ref)}
	}
	return location{at.store, path.Join(at.path, ref)}
}

// holds reports whether other is in the folder at, or below it, going by their paths alone.
func (at location) holds(other location) bool {
	return at.store == other.store && !leaves(at.pathTo(other))
}

// pathTo returns the way from the folder at to a location in the same store.
func (at location) pathTo(other location) string {
	if at.isRemote() {
		from, to := parseURL(asFolder(at.path)), parseURL(other.path)
		if from.Scheme != to.Scheme || from.Host != to.Host {
			return "../" + other.String()
		}
		way := relative(path.Join("/", from.EscapedPath()), path.Join("/", to.EscapedPath()))
		if to.RawQuery != "" {
			way += "?" + to.RawQuery
		}
		return way
	}
	return relative(at.path, other.path)
}

func relative(folder, file string) string {
	way, err := filepath.Rel(filepath.FromSlash(folder), filepath.FromSlash(file))
	if err != nil {
		// They are on different drives.
		return "../" + path.Base(file)
	}
	return filepath.ToSlash(way)
}

func leaves(way string) bool {
	return way == ".." || strings.HasPrefix(way, "../")
}

func isAbsolute(ref string) bool {
	return strings.HasPrefix(ref, "/") || filepath.IsAbs(ref)
}

// schemeOf returns a reference's URL scheme in lower case, or "". One letter is a drive.
func schemeOf(ref string) string {
	scheme, _, found := strings.Cut(ref, ":")
	scheme = strings.ToLower(scheme)
	if !found || len(scheme) < 2 || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return ""
	}
	return scheme
}

// HasScheme reports whether a reference is a full URL.
func HasScheme(ref string) bool {
	return schemeOf(ref) != ""
}

// parseURL reads text that is no valid URL, such as "100%.yaml", as a path.
func parseURL(text string) *url.URL {
	if u, err := url.Parse(text); err == nil {
		return u
	}
	return &url.URL{Path: text}
}

func resolveURL(base, ref string) string {
	u := parseURL(base).ResolveReference(parseURL(ref))
	u.Host, u.Fragment = strings.ToLower(u.Host), ""
	return u.String()
}

func asFolder(address string) string {
	u := parseURL(address)
	if strings.HasSuffix(u.Path, "/") || u.Host == "" {
		return address
	}
	return u.JoinPath("/").String()
}

// filePath returns the path of a file: URL. "file:types/a.yaml" is relative.
func filePath(ref string) (string, error) {
	u, err := url.Parse(ref)
	switch {
	case err != nil:
		return "", fmt.Errorf("%q is not a valid URL", ref)
	case u.Host != "" && u.Host != "localhost":
		return "", fmt.Errorf("the URL %q names the host %q; a local file is written file:///PATH or file:PATH", ref, u.Host)
	case u.Opaque != "":
		return url.PathUnescape(u.Opaque)
	case filepath.VolumeName(strings.TrimPrefix(u.Path, "/")) != "":
		return strings.TrimPrefix(u.Path, "/"), nil
	}
	return u.Path, nil
}

// remote returns the location of a URL whose scheme is not file.
func (l *Loader) remote(ref string) (location, error) {
	if scheme := schemeOf(ref); scheme != "http" && scheme != "https" {
		return location{}, fmt.Errorf("cannot read %q: %s URLs are not supported; --map-url can replace it with a local copy", ref, scheme)
	}
	if parseURL(ref).Host == "" {
		return location{}, fmt.Errorf("%q is not a valid URL", ref)
	}
	return location{l.web, resolveURL(ref, "")}, nil
}

// given returns the location of a path or URL that the user gave as an option.
func (l *Loader) given(name string) (location, error) {
	switch scheme := schemeOf(name); {
	case scheme == "file":
		file, err := filePath(name)
		return l.local.locate(file), err
	case scheme != "" && strings.HasPrefix(name[len(scheme):], "://"):
		return l.remote(name)
	}
	return l.local.locate(name), nil
}
