package executor

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/graph"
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
	sum := sha256.Sum256(content)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Embedded returns the content of a file that is at hand in memory.
func (f *Files) Embedded(digest string) (string, bool) {
	for _, root := range f.Clouts {
		file := data.MapAt(graph.Topology(root), "files", digest)
		if text, ok := file.Get("text").(string); ok {
			return text, true
		}
		if content, err := base64.StdEncoding.DecodeString(data.StringAt(file, "base64")); err == nil && file.Has("base64") {
			return string(content), true
		}
	}
	content, ok := f.Extra[digest]
	return string(content), ok
}

// Check returns an error unless a file is there, with the right content.
func (f *Files) Check(file File) error {
	_, err := f.find(file)
	return err
}

// content is a file's, which may be too large to hold in memory.
type content struct {
	text, path string
	size       int64
}

func textContent(text string) content {
	return content{text: text, size: int64(len(text))}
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
		return content{}, fmt.Errorf("the file %q lies outside the template's folder", file.Path)
	}
	if text, ok := f.Embedded(file.Digest); ok {
		return textContent(text), nil
	}
	found := content{path: filepath.Join(f.Folder, filepath.FromSlash(file.Path))}
	info, err := os.Stat(found.path)
	if err != nil || !info.Mode().IsRegular() {
		return content{}, fmt.Errorf("the file %q is not in the Clout, nor at %s", file.Path, found.path)
	}
	found.size = info.Size()
	sum := sha256.New()
	if err := found.writeTo(sum); err != nil {
		return content{}, err
	}
	if "sha256:"+hex.EncodeToString(sum.Sum(nil)) != file.Digest {
		return content{}, fmt.Errorf("the file %s has changed since the Clout was compiled", found.path)
	}
	return found, nil
}
