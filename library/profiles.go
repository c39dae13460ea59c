package library

// Layer is one file of a profile.
type Layer struct {
	Name string
	Data []byte
}

// ProfileLayers returns the files of a profile, base first, or nil if there is no such profile.
// The profiles are "simple-1.0", "simple-1.1", "simple-1.2", "simple-1.3" and "nfv-1.0".
//
// A profile is a stack of files in TOSCA 1.3 grammar, with no imports and with full type names. A later
// file replaces whole types by name, or adds types. The metadata "partitura.names" of a type lists its other
// names, separated by spaces; a Clout calls the type by the first, behind "tosca::".
func ProfileLayers(profile string) []Layer {
	switch profile {
	case "simple-1.3", "simple-1.2":
		return []Layer{readLayer("simple-1.3.yaml")}
	case "simple-1.1":
		return append(ProfileLayers("simple-1.2"), readLayer("simple-1.1.yaml"))
	case "simple-1.0":
		return append(ProfileLayers("simple-1.1"), readLayer("simple-1.0.yaml"))
	case "nfv-1.0":
		return append(ProfileLayers("simple-1.2"), readLayer("nfv-1.0.yaml"))
	}
	return nil
}

func readLayer(name string) Layer {
	// The file is embedded, so reading it cannot fail.
	content, _ := files.ReadFile("profiles/" + name)
	return Layer{name, content}
}

// SuppliedTypes returns the types that are not normative, and that any 1.x
// profile falls back on where a template does not define them.
func SuppliedTypes() Layer {
	return readLayer("supplied.yaml")
}

// SimpleProfileNames are the names of the Simple Profile for TOSCA 2.0: the one that it
// declares, and the one that the standard's examples import.
var SimpleProfileNames = []string{"org.oasis-open.simple:2.0", "org.oasis-open.tosca.simple:2.0"}

// SimpleProfile returns the Simple Profile for TOSCA 2.0, which is an ordinary TOSCA file.
func SimpleProfile() Layer {
	return readLayer("simple-2.0.yaml")
}
