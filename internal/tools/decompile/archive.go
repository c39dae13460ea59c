package decompile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/load/private"
	"github.com/partitura/partitura/internal/model/graph"
)

// archive collects the files of a CSAR.
type archive struct {
	files []csar.File
	// owners gives, for each path that is taken, the digest of its file or else what it is kept for.
	owners map[string]string
	// packed holds the digests of the artifacts that are there.
	packed map[string]bool
	// isPrivate holds the paths of the files that do not count as part of their folder.
	isPrivate map[string]bool
	// folders are searched for the files that are too large to travel in a Clout.
	folders []fs.FS
}

const (
	isFolder   = "folder"
	isReserved = "reserved"
)

func newArchive(folders []fs.FS) *archive {
	a := &archive{owners: map[string]string{}, packed: map[string]bool{}, isPrivate: map[string]bool{}, folders: folders}
	for _, name := range []string{Entry, profileFile, csar.MetaPath, path.Base(csar.MetaPath)} {
		a.claim(name, isReserved)
	}
	return a
}

// claim reports whether name is free or already owner's, and takes it.
func (a *archive) claim(name, owner string) bool {
	if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `\:`) || cmp.Or(a.owners[name], owner) != owner {
		return false
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if cmp.Or(a.owners[folder], isFolder) != isFolder {
			return false
		}
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		a.owners[folder] = isFolder
	}
	a.owners[name] = owner
	return true
}

// hasRoomFor reports whether a folder is free, or has only files that the listing has too.
func (a *archive) hasRoomFor(folder string, listing map[string]string) bool {
	for name, owner := range a.owners {
		if inside, ok := strings.CutPrefix(name, folder+"/"); ok && owner != isFolder && listing[inside] != owner && !a.isPrivate[name] {
			return false
		}
	}
	return a.claim(folder, isFolder)
}

func (a *archive) put(name string, content []byte) {
	a.isPrivate[name] = private.OfFile(name, content) != ""
	a.files = append(a.files, csar.File{Name: name, Data: content, Executable: bytes.HasPrefix(content, []byte("#!"))})
}

func digestOf(content []byte) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(content))
}

// place adds a file under the first of the wanted paths that is free, and returns that path.
func (a *archive) place(content []byte, digest string, wanted ...string) string {
	fallback := strings.ReplaceAll(digest, ":", "-")
	base := strings.NewReplacer(`\`, "_", ":", "_").Replace(path.Base(wanted[0]))
	for _, name := range append(wanted, path.Join("Artifacts", fallback[:min(len(fallback), 19)], base), fallback) {
		name = path.Clean(name)
		if isNew := a.owners[name] == ""; a.claim(name, digest) {
			if isNew {
				a.put(name, content)
			}
			return name
		}
	}
	return wanted[0]
}

// content returns a FILE's bytes, from the Clout or else from the folders.
func (a *archive) content(root, file *data.Map) ([]byte, bool) {
	digest := data.StringAt(file, graph.DigestKey)
	if stored := data.MapAt(graph.Topology(root), graph.FilesKey, digest); stored != nil {
		decoded, err := base64.StdEncoding.DecodeString(data.StringAt(stored, graph.Base64Key))
		return append(decoded, data.StringAt(stored, graph.TextKey)...), err == nil
	}
	for _, folder := range a.folders {
		if content, err := fs.ReadFile(folder, data.StringAt(file, graph.SourcePathKey)); err == nil && digestOf(content) == digest {
			return content, true
		}
	}
	return nil, false
}
