// Package profiles embeds the normative TOSCA types.
//
// A profile is a stack of files in TOSCA 1.3 grammar, with no imports and with full type names. A later
// file replaces whole types by name, or adds types. The metadata "partitura.names" of a type lists its other
// names, separated by spaces; a Clout calls the type by the first, behind "tosca::".
package profiles

import _ "embed" // for go:embed

var (
	//go:embed simple-1.3.yaml
	simple13 []byte
	//go:embed simple-1.1.yaml
	simple11 []byte
	//go:embed simple-1.0.yaml
	simple10 []byte
	//go:embed nfv-1.0.yaml
	nfv10 []byte
)

// File is one layer of a profile. Data is shared and must not be changed.
type File struct {
	Name string
	Data []byte
}

// Layers returns the files of a profile, base first, or nil if there is no such profile.
// The profiles are "simple-1.0", "simple-1.1", "simple-1.2", "simple-1.3" and "nfv-1.0".
func Layers(profile string) []File {
	switch profile {
	case "simple-1.3", "simple-1.2":
		return []File{{"simple-1.3.yaml", simple13}}
	case "simple-1.1":
		return append(Layers("simple-1.2"), File{"simple-1.1.yaml", simple11})
	case "simple-1.0":
		return append(Layers("simple-1.1"), File{"simple-1.0.yaml", simple10})
	case "nfv-1.0":
		return append(Layers("simple-1.2"), File{"nfv-1.0.yaml", nfv10})
	}
	return nil
}
