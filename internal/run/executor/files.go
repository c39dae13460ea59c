package executor

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/graph"
)

// Files finds the files of operations by their digests.
type Files struct {
	// Clouts are roots: the plan's, and for an update its previous one too.
	Clouts []*data.Map
	// Folder is the template's, where the files lie that are too large for a Clout.
	Folder string
	// Extra has further files, by digest.
	Extra map[string][]byte
}

// Digest returns a file's digest as a Clout writes it.
func Digest(content []byte) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(content))
}

// above stands for ".." in the work folder, so that what lies beside or above
// the entry file's folder keeps its layout there.
const above = "__"

// FileAt returns the file that has a sourcePath in a Clout.
func FileAt(sourcePath, digest string) File {
	if address, err := url.Parse(sourcePath); err == nil && address.Scheme != "" && address.Host != "" {
		// Files of one server keep their layout, and a query tells files apart.
		site := strings.ReplaceAll(address.Host, ":", "_")
		if address.RawQuery != "" {
			site += "_" + Digest([]byte(address.RawQuery))[len("sha256:"):][:8]
		}
		return File{Path: "@" + site + path.Join("/", cmp.Or(strings.Trim(address.Path, "/"), "index")), Digest: digest}
	}
	return File{Path: replaceLeading(path.Clean(sourcePath), "..", above), Digest: digest}
}

func replaceLeading(name, folder, with string) string {
	if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
		return with + "/" + replaceLeading(rest, folder, with)
	}
	return name
}

// OnDisk returns where a file is sought that is not Embedded.
func (f *Files) OnDisk(file File) string {
	inside := filepath.Join(f.Folder, filepath.FromSlash(file.Path))
	if _, err := os.Stat(inside); err == nil {
		return inside
	}
	return filepath.Join(f.Folder, filepath.FromSlash(replaceLeading(file.Path, above, "..")))
}

// Embedded returns the content of a file that is at hand in memory.
func (f *Files) Embedded(digest string) (string, bool) {
	for _, root := range f.Clouts {
		file := data.MapAt(graph.Topology(root), graph.FilesKey, digest)
		if text, ok := file.Get(graph.TextKey).(string); ok {
			return text, true
		}
		if content, err := base64.StdEncoding.DecodeString(data.StringAt(file, graph.Base64Key)); err == nil && file.Has(graph.Base64Key) {
			return string(content), true
		}
	}
	content, ok := f.Extra[digest]
	return string(content), ok
}

// Members returns what a folder holds, with a slash after each empty folder, or else the file itself.
func (f *Files) Members(file File) ([]File, error) {
	if !file.IsFolder {
		return []File{file}, nil
	}
	text, _ := f.Embedded(file.Digest)
	listing, err := source.ReadListing(text)
	if err != nil {
		return nil, fmt.Errorf("the folder %q: %w", file.Path, err)
	}
	var members []File
	for _, name := range slices.Sorted(maps.Keys(listing)) {
		member := File{Path: path.Join(file.Path, name), Digest: listing[name]}
		if strings.HasSuffix(name, "/") {
			member.Path += "/"
		}
		members = append(members, member)
	}
	return members, nil
}

// Plain returns the files themselves, and those that the folders among them hold.
func (f *Files) Plain(files []File) (plain []File, err error) {
	for _, file := range files {
		members, err := f.Members(file)
		if err != nil {
			return nil, err
		}
		plain = append(plain, slices.DeleteFunc(members, File.isEmptyFolder)...)
	}
	return plain, nil
}

func (file File) isEmptyFolder() bool {
	return strings.HasSuffix(file.Path, "/")
}

// Content returns a function that writes a file, or an error unless that is there with the right content.
func (f *Files) Content(file File) (func(io.Writer) error, error) {
	found, err := f.find(file)
	return found.writeTo, err
}

// content is a file's, which may be too large to hold in memory.
type content struct {
	text, path string
	size       int64
}

func textContent(text string) content {
	return content{text: text, size: int64(len(text))}
}

// withUnixLines undoes what an editor on Windows does to a script. Only the first
// line tells, as a script may have a carriage return or an archive further down.
func (c content) withUnixLines() content {
	if c.path != "" || strings.Contains(c.text, "\x00") {
		return c
	}
	text := strings.TrimPrefix(c.text, "\ufeff")
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return textContent(text)
}

func (c content) open() (io.ReadCloser, error) {
	if c.path != "" {
		return os.Open(c.path)
	}
	return io.NopCloser(strings.NewReader(c.text)), nil
}

func (c content) writeTo(w io.Writer) error {
	r, err := c.open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}

func (f *Files) find(file File) (content, error) {
	if !filepath.IsLocal(filepath.FromSlash(file.Path)) {
		return content{}, fmt.Errorf("the file %q is outside the template's folder", file.Path)
	}
	if text, ok := f.Embedded(file.Digest); ok || file.isEmptyFolder() {
		return textContent(text), nil
	}
	found := content{path: f.OnDisk(file)}
	info, err := os.Stat(found.path)
	// A small file would be in the Clout, which so cannot be used to guess at one outside the folder.
	isOutside := found.path != filepath.Join(f.Folder, filepath.FromSlash(file.Path))
	if err != nil || !info.Mode().IsRegular() || isOutside && info.Size() <= source.MaxEmbedded {
		return content{}, fmt.Errorf("the file %q is not in the Clout, nor at %s", replaceLeading(file.Path, above, ".."), found.path)
	}
	found.size = info.Size()
	sum := sha256.New()
	if err := found.writeTo(sum); err != nil {
		return content{}, err
	}
	if fmt.Sprintf("sha256:%x", sum.Sum(nil)) != file.Digest {
		return content{}, fmt.Errorf("the file %s has changed since the Clout was compiled", found.path)
	}
	return found, nil
}
