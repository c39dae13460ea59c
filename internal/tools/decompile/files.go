package decompile

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/library"
)

func isURL(name string) bool {
	return strings.Contains(name, "://")
}

// file packs a FILE that was written as name, and returns its keys in the template.
func (w *writer) file(name string, file *data.Map) *data.Map {
	from, digest := data.StringAt(file, graph.SourcePathKey), data.StringAt(file, graph.DigestKey)
	switch {
	case digest != "":
	case file.Has(graph.RepositoryKey):
		return data.NewMap("file", name, "repository", w.repository(name, file))
	case isURL(from):
		return data.NewMap("file", from)
	default:
		if w.files.claim(path.Clean(name), isReserved) && path.Ext(name) != "" && !strings.ContainsAny(name, " \n") {
			w.warnings.add(diag.CodeLeftOut, w.at, "the file %q is not in the archive: it was not there when the Clout was compiled", name)
		}
		return data.NewMap("file", name)
	}
	if data.BoolAt(file, graph.FolderKey) {
		return data.NewMap("file", w.folder(file, name, from, "Artifacts/"+strings.ReplaceAll(digest, ":", "-")))
	}
	if clean := path.Clean(name); w.files.owners[clean] == digest {
		return data.NewMap("file", name)
	}
	content, ok := w.files.content(w.root, file)
	if !ok {
		w.files.claim(path.Clean(name), isReserved)
		w.warnings.add(diag.CodeLeftOut, w.at, "the file %q is not in the archive: it is too large for a Clout, so give its template's folder with --files", from)
		return data.NewMap("file", name)
	}
	w.files.packed[digest] = true
	if placed := w.files.place(content, digest, name, from); placed != path.Clean(name) {
		name = placed
	}
	return data.NewMap("file", name)
}

// folder packs a folder at the first of the wanted paths where it can be just as it was, and returns that path.
func (w *writer) folder(folder *data.Map, wanted ...string) string {
	text, _ := w.files.content(w.root, folder)
	listing, _ := source.ReadListing(string(text))
	at := slices.IndexFunc(wanted, func(name string) bool { return w.files.hasRoomFor(path.Clean(name), listing) })
	if at < 0 {
		w.warnings.add(diag.CodeLeftOut, w.at, "the folder %q is not in the archive, where other files have its place", wanted[0])
		return wanted[0]
	}
	for _, name := range slices.Sorted(maps.Keys(listing)) {
		from := path.Join(data.StringAt(folder, graph.SourcePathKey), name)
		if content, ok := w.files.content(w.root, data.NewMap(graph.SourcePathKey, from, graph.DigestKey, listing[name])); ok {
			w.files.place(content, listing[name], path.Join(wanted[at], name))
		} else {
			w.warnings.add(diag.CodeLeftOut, w.at, "%q is not in the archive: it is an empty folder, or too large for a Clout and not under --files", from)
		}
	}
	w.files.packed[data.StringAt(folder, graph.DigestKey)] = true
	return wanted[at]
}

// companions packs what travels with an operation's implementation, beside where that is in the archive.
func (w *writer) companions(op *data.Map) {
	name := data.StringAt(op, graph.ImplementationKey)
	primary := data.MapAt(op, graph.FilesKey, name)
	for _, item := range data.ListAt(op, graph.CompanionsKey) {
		companion := data.MapAt(op, graph.FilesKey, asString(item))
		way, _ := filepath.Rel(path.Dir(name), asString(item))
		place := path.Join(path.Dir(data.StringAt(w.file(name, primary), "file")), filepath.ToSlash(way))
		if data.BoolAt(companion, graph.FolderKey) {
			w.folder(companion, place)
		} else {
			w.file(place, companion)
		}
	}
}

// repository declares a file's repository, and returns its name. Parts may have used one name for several.
func (w *writer) repository(name string, file *data.Map) string {
	m := data.NewMap("url", strings.TrimSuffix(data.StringAt(file, graph.SourcePathKey), "/"+strings.TrimPrefix(name, "/")))
	if credential := data.MapAt(file, graph.CredentialKey); credential != nil {
		w.putBetterIn(v13, m, "credential", w.value(credential))
	}
	own := data.StringAt(file, graph.RepositoryKey)
	for w.repositories.Has(own) && flowOf(w.repositories.Get(own)) != flowOf(m) {
		own += "_"
	}
	w.repositories.Set(own, m)
	return own
}

func (w *writer) artifact(_ string, a *data.Map) *data.Map {
	m := w.entity(a, "artifacts", nil)
	if metadata := m.Get(graph.MetadataKey); metadata != nil {
		m.Delete("metadata")
		w.putIn(v20, m, "metadata", metadata)
	}
	copyKeys(m, w.file(data.StringAt(a, graph.FilenameKey), a), "file", "repository")
	w.putValue(m, "file", a, "file")
	w.putBetterIn(v13, m, "deploy_path", a.Get(graph.TargetPathKey))
	data.Put(m, "artifact_version", a.Get(graph.VersionKey))
	data.Put(m, "checksum_algorithm", a.Get(graph.ChecksumAlgorithmKey))
	return copyKeys(m, a, "checksum")
}

func (w *writer) implementation(op *data.Map) any {
	script := func(name any) any {
		file := data.MapAt(op, graph.FilesKey, asString(name))
		if artifact := data.StringAt(file, graph.ArtifactKey); artifact != "" {
			return artifact
		}
		m := w.putType(w.file(asString(name), file), "type", "artifacts", file, "type")
		w.putValues(m, file, "artifacts", nil)
		data.Put(m, "checksum_algorithm", file.Get(graph.ChecksumAlgorithmKey))
		return shortened(copyKeys(m, file, "checksum"), "file")
	}
	m := &data.Map{}
	if op.Has(graph.ImplementationKey) {
		m.Set("primary", script(op.Get(graph.ImplementationKey)))
		w.companions(op)
	}
	var dependencies []any
	for _, name := range data.ListAt(op, graph.DependenciesKey) {
		written := script(name)
		if moved, ok := written.(string); ok && moved != name && !isURL(moved) && !data.MapAt(op, graph.FilesKey, asString(name)).Has(graph.ArtifactKey) {
			w.warnings.add(diag.CodeInexactPackage, w.at, "the dependency %q of %s is %q in the archive, where a script may not look for it", name, w.owner, moved)
		}
		dependencies = append(dependencies, written)
	}
	data.Put(m, "dependencies", dependencies)
	copyKeys(m, op, "timeout")
	w.putIn(v13, m, "operation_host", op.Get(graph.HostKey))
	return shortened(m, "primary")
}

// scriptFile packs one of the Clout's scripts, and returns its path, or "" if there is no such script.
func (w *writer) scriptFile(name string) string {
	text, ok := graph.Script(w.root, name)
	if !ok {
		return ""
	}
	return w.files.place([]byte(text), digestOf([]byte(text)), "Scripts/"+strings.ReplaceAll(w.rename(name), " ", "_")+".js")
}

// addScripts packs the users' scripts, and names them in the template's metadata.
func (w *writer) addScripts(metadata *data.Map) {
	var changed []string
	for _, name := range graph.ScriptNames(w.root) {
		text, _ := graph.Script(w.root, name)
		ours, isOurs := library.Script(name)
		function, isFunction := strings.CutPrefix(name, values.FunctionPrefix)
		function, _, _ = strings.Cut(function, "~")
		switch {
		case isOurs && ours == text, isFunction && data.MapAt(w.definitions, graph.FunctionsKey).Has(function):
		case library.Covers(name):
			changed = append(changed, name)
		default:
			metadata.Set("puccini.scriptlet.import:"+w.rename(name), w.scriptFile(name))
		}
	}
	if changed != nil {
		w.warnings.add(diag.CodeLeftOut, w.at, "the Clout's own versions of the library scripts %s are not in the archive, whose compiler supplies them", list(changed))
	}
}
