package library

import (
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"
)

const (
	namePrefix = "tosca."
	folder     = "scripts/"
	extension  = ".js"
)

// Script returns the source of the library's script with that dotted name.
// The file scripts/a/b.js is the script tosca.a.b.
func Script(name string) (string, bool) {
	rest, ok := strings.CutPrefix(name, namePrefix)
	if !ok || strings.Contains(rest, "/") {
		return "", false
	}
	if known, ok := sources.Load(name); ok {
		return known.(string), true
	}
	content, err := files.ReadFile(folder + strings.ReplaceAll(rest, ".", "/") + extension)
	if err != nil {
		return "", false
	}
	source, _ := sources.LoadOrStore(name, string(content))
	return source.(string), true
}

// sources holds the scripts that have been read, as each reading makes two copies.
var sources sync.Map

// ScriptNames returns the names of all scripts, in the order of their files.
func ScriptNames() []string {
	var names []string
	// Walking an embedded folder cannot fail.
	_ = fs.WalkDir(files, "scripts", func(path string, _ fs.DirEntry, _ error) error {
		if stem, ok := strings.CutSuffix(path, extension); ok {
			names = append(names, namePrefix+strings.ReplaceAll(strings.TrimPrefix(stem, folder), "/", "."))
		}
		return nil
	})
	return names
}

// Embedded yields the name and source of each script that travels in a Clout.
func Embedded() iter.Seq2[string, string] {
	return func(yield func(name, source string) bool) {
		for _, name := range embeddedNames() {
			if source, _ := Script(name); !yield(name, source) {
				return
			}
		}
	}
}

var embeddedNames = sync.OnceValue(func() []string {
	return slices.DeleteFunc(ScriptNames(), func(name string) bool { return !IsEmbedded(name) })
})

// Covers reports whether a name is that of an embedded script, of a folder of them, or of something in such a folder.
func Covers(name string) bool {
	rest, ok := strings.CutPrefix(name, namePrefix)
	first, _, _ := strings.Cut(rest, ".")
	return ok && slices.ContainsFunc(embeddedNames(), func(embedded string) bool {
		return strings.HasPrefix(embedded+".", namePrefix+first+".")
	})
}

// IsEmbedded reports whether a script of the library travels in Clouts.
// Exporters do not: they give a Clout no meaning that must be kept. Nor does
// what only serves scripts written for Puccini.
func IsEmbedded(name string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, namePrefix), ".")
	switch first {
	case "export", "kubernetes", "bpmn", "bpel", "dot", "mermaid", "visualize", "lib":
		return false
	}
	return true
}
