package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/library"
)

// A Clout holds the library's scripts packed. Those that users have added or
// replaced are text, in maps that nest by the parts of their dotted names.

// ScriptletsPath leads to the scripts that are text.
var ScriptletsPath = []string{MetadataKey, PucciniKey, ScriptletsKey}

// Library returns the program's own library, as a Clout holds it. The digest
// is last, so that a file that is cut short lacks at least a part of it.
func Library() *data.Map {
	pack := library.Own()
	return data.NewMap(PackedKey, pack.Text, DigestKey, pack.Digest)
}

func packOf(held *data.Map) library.Pack {
	return library.Pack{Text: data.StringAt(held, PackedKey), Digest: data.StringAt(held, DigestKey)}
}

func isSoundLibrary(_ *checker, held any) string {
	if err := packOf(held.(*data.Map)).Verify(); err != nil {
		return "is damaged or truncated: " + err.Error()
	}
	return ""
}

// Scriptlets returns the sources of the scripts that are text, by dotted name.
func Scriptlets(root *data.Map) map[string]string {
	return ScriptsIn(data.MapAt(root, ScriptletsPath...), "")
}

// ScriptsIn is like Scriptlets, for one of the nested maps and the prefix of its names.
func ScriptsIn(folder *data.Map, prefix string) map[string]string {
	scripts := map[string]string{}
	for name, entry := range folder.All() {
		switch entry := entry.(type) {
		case string:
			scripts[prefix+name] = entry
		case *data.Map:
			maps.Copy(scripts, ScriptsIn(entry, prefix+name+"."))
		}
	}
	return scripts
}

func scriptlet(root *data.Map, name string) (string, bool) {
	var found any = data.MapAt(root, ScriptletsPath...)
	for part := range strings.SplitSeq(name, ".") {
		folder, _ := found.(*data.Map)
		found = folder.Get(part)
	}
	source, ok := found.(string)
	return source, ok
}

// HasScript reports whether a user has given a Clout the script of that dotted name.
func HasScript(root *data.Map, name string) bool {
	_, ok := scriptlet(root, name)
	return ok
}

// Script returns the source of one of a Clout's scripts, whether text or packed.
func Script(root *data.Map, name string) (string, bool) {
	if source, ok := scriptlet(root, name); ok {
		return source, true
	}
	if HasOldLibrary(root) {
		return "", false
	}
	return packOf(data.MapAt(root, LibraryKey)).Script(name)
}

// HasOldLibrary reports whether a Clout holds the library of format 1 as text, which it tells by a module
// that no later one has. The packed scripts would not work with those modules, so the program's stand in for them.
func HasOldLibrary(root *data.Map) bool {
	return HasScript(root, "tosca.resolution.tables")
}

// PackedNames returns the names of a Clout's packed scripts.
func PackedNames(root *data.Map) []string {
	if HasOldLibrary(root) {
		return nil
	}
	return packOf(data.MapAt(root, LibraryKey)).Names()
}

// ScriptNames returns the names of all of a Clout's scripts, sorted.
func ScriptNames(root *data.Map) []string {
	names := slices.AppendSeq(slices.Clone(PackedNames(root)), maps.Keys(Scriptlets(root)))
	slices.Sort(names)
	return slices.Compact(names)
}
