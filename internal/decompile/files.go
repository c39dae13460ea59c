package decompile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/csar"
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/graph"
	"github.com/partitura/partitura/internal/host"
	"github.com/partitura/partitura/internal/library"
	"github.com/partitura/partitura/internal/values"
)

// archive collects the files of a CSAR.
type archive struct {
	files []csar.File
	// owners gives, for each path that is taken, the digest of its file or else what it is kept for.
	owners map[string]string
	// packed holds the digests of the artifacts that are there.
	packed map[string]bool
	// folders are searched for the files that are too large to travel in a Clout.
	folders []fs.FS
}

const (
	isFolder   = "folder"
	isReserved = "reserved"
)

func newArchive(folders []fs.FS) *archive {
	a := &archive{owners: map[string]string{}, packed: map[string]bool{}, folders: folders}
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

func (a *archive) put(name string, content []byte) {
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
	digest := data.StringAt(file, "digest")
	if stored := data.MapAt(graph.Topology(root), "files", digest); stored != nil {
		decoded, err := base64.StdEncoding.DecodeString(data.StringAt(stored, "base64"))
		return append(decoded, data.StringAt(stored, "text")...), err == nil
	}
	for _, folder := range a.folders {
		if content, err := fs.ReadFile(folder, data.StringAt(file, "sourcePath")); err == nil && digestOf(content) == digest {
			return content, true
		}
	}
	return nil, false
}

func isURL(name string) bool {
	return strings.Contains(name, "://")
}

// file packs a FILE that was written as name, and returns its keys in the template.
func (w *writer) file(name string, file *data.Map) *data.Map {
	source, digest := data.StringAt(file, "sourcePath"), data.StringAt(file, "digest")
	switch {
	case file.Has("repository"):
		return data.NewMap("file", name, "repository", w.repository(name, file))
	case isURL(source):
		return data.NewMap("file", source)
	case digest == "":
		if w.files.claim(path.Clean(name), isReserved) && path.Ext(name) != "" && !strings.ContainsAny(name, " \n") {
			w.warnings.add("left-out", w.at, "the file %q is not in the archive: it was not there when the Clout was compiled", name)
		}
		return data.NewMap("file", name)
	}
	if clean := path.Clean(name); w.files.owners[clean] == digest {
		return data.NewMap("file", name)
	}
	content, ok := w.files.content(w.root, file)
	if !ok {
		w.files.claim(path.Clean(name), isReserved)
		w.warnings.add("left-out", w.at, "the file %q is not in the archive: it is too large for a Clout, so give its template's folder with --files", source)
		return data.NewMap("file", name)
	}
	w.files.packed[digest] = true
	if placed := w.files.place(content, digest, name, source); placed != path.Clean(name) {
		name = placed
	}
	return data.NewMap("file", name)
}

// repository declares a file's repository, and returns its name. Parts may have used one name for several.
func (w *writer) repository(name string, file *data.Map) string {
	m := data.NewMap("url", strings.TrimSuffix(data.StringAt(file, "sourcePath"), "/"+strings.TrimPrefix(name, "/")))
	if credential := data.MapAt(file, "credential"); credential != nil {
		w.putBetterIn(v13, m, "credential", w.value(credential))
	}
	own := data.StringAt(file, "repository")
	for w.repositories.Has(own) && flowOf(w.repositories.Get(own)) != flowOf(m) {
		own += "_"
	}
	w.repositories.Set(own, m)
	return own
}

func (w *writer) artifact(_ string, a *data.Map) *data.Map {
	m := w.entity(a, "artifacts", nil)
	if metadata := m.Get("metadata"); metadata != nil {
		m.Delete("metadata")
		w.putIn(v20, m, "metadata", metadata)
	}
	copyKeys(m, w.file(data.StringAt(a, "filename"), a), "file", "repository")
	w.putBetterIn(v13, m, "deploy_path", a.Get("targetPath"))
	data.Put(m, "artifact_version", a.Get("version"))
	data.Put(m, "checksum_algorithm", a.Get("checksumAlgorithm"))
	return copyKeys(m, a, "checksum")
}

func (w *writer) implementation(op *data.Map) any {
	script := func(name any) any {
		file := data.MapAt(op, "files", asString(name))
		if artifact := data.StringAt(file, "artifact"); artifact != "" {
			return artifact
		}
		return shortened(w.putType(w.file(asString(name), file), "type", "artifacts", file, "type"), "file")
	}
	m := &data.Map{}
	if op.Has("implementation") {
		m.Set("primary", script(op.Get("implementation")))
	}
	var dependencies []any
	for _, name := range data.ListAt(op, "dependencies") {
		written := script(name)
		if moved, ok := written.(string); ok && moved != name && !isURL(moved) && !data.MapAt(op, "files", asString(name)).Has("artifact") {
			w.warnings.add(codeInexact, w.at, "the dependency %q of %s is %q in the archive, where a script may not look for it", name, w.owner, moved)
		}
		dependencies = append(dependencies, written)
	}
	data.Put(m, "dependencies", dependencies)
	copyKeys(m, op, "timeout")
	w.putIn(v13, m, "operation_host", op.Get("host"))
	return shortened(m, "primary")
}

// scriptFile packs one of the Clout's scripts, and returns its path, or "" if there is no such script.
func (w *writer) scriptFile(name string) string {
	text, ok := host.Script(w.root, name)
	if !ok {
		return ""
	}
	return w.files.place([]byte(text), digestOf([]byte(text)), "Scripts/"+strings.ReplaceAll(w.rename(name), " ", "_")+".js")
}

// addScripts packs the users' scripts, and names them in the template's metadata.
func (w *writer) addScripts(metadata *data.Map) {
	var folders, changed []string
	for _, name := range library.Names() {
		if end := strings.LastIndexByte(name, '.'); name[:end] != "tosca" && library.IsEmbedded(name) {
			folders = append(folders, name[:end+1])
		}
	}
	for _, name := range host.Scripts(w.root) {
		text, _ := host.Script(w.root, name)
		ours, isOurs := library.Script(name)
		function, isFunction := strings.CutPrefix(name, values.FunctionPrefix)
		switch {
		case isOurs && ours == text, isFunction && data.MapAt(w.definitions, "functions").Has(function):
		case isOurs && library.IsEmbedded(name) || slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder) }):
			changed = append(changed, name)
		default:
			metadata.Set("puccini.scriptlet.import:"+w.rename(name), w.scriptFile(name))
		}
	}
	if changed != nil {
		w.warnings.add("left-out", w.at, "the Clout's own versions of the library scripts %s are not in the archive, whose compiler supplies them", list(changed))
	}
}
