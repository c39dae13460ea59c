// Package profiles finds the normative TOSCA types, which lie in library/profiles.
//
// A profile is a stack of files in TOSCA 1.3 grammar, with no imports and with full type names. A later
// file replaces whole types by name, or adds types. The metadata "partitura.names" of a type lists its other
// names, separated by spaces; a Clout calls the type by the first, behind "tosca::".
package profiles

import (
	"github.com/partitura/partitura/internal/library/files"
	_ "github.com/partitura/partitura/library" // fills files.FS
)

// File is one layer of a profile.
type File struct {
	Name string
	Data []byte
}

// Layers returns the files of a profile, base first, or nil if there is no such profile.
// The profiles are "simple-1.0", "simple-1.1", "simple-1.2", "simple-1.3" and "nfv-1.0".
func Layers(profile string) []File {
	switch profile {
	case "simple-1.3", "simple-1.2":
		return []File{read("simple-1.3.yaml")}
	case "simple-1.1":
		return append(Layers("simple-1.2"), read("simple-1.1.yaml"))
	case "simple-1.0":
		return append(Layers("simple-1.1"), read("simple-1.0.yaml"))
	case "nfv-1.0":
		return append(Layers("simple-1.2"), read("nfv-1.0.yaml"))
	}
	return nil
}

func read(name string) File {
	// The file is embedded, so reading it cannot fail.
	content, _ := files.FS.ReadFile("profiles/" + name)
	return File{name, content}
}
