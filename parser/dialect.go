package parser

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/model/values"
)

// versions is a set of TOSCA versions.
type versions uint8

const (
	v10 versions = 1 << iota
	v11
	v12
	v13
	v20

	upTo11   = v10 | v11
	upTo12   = upTo11 | v12
	v1x      = upTo12 | v13
	all      = v1x | v20
	since11  = all &^ v10
	since12  = all &^ upTo11
	since13  = v13 | v20
	v12and13 = v12 | v13
)

func (v versions) String() string {
	names := []string{"1.0", "1.1", "1.2", "1.3", "2.0"}
	first, last := bits.TrailingZeros8(uint8(v)), bits.Len8(uint8(v))-1
	switch last - first {
	case 0:
		return "TOSCA " + names[first]
	case 1:
		return "TOSCA " + names[first] + " and " + names[last]
	}
	return "TOSCA " + names[first] + " to " + names[last]
}

// dialect is how the version of a file changes the meaning of what it says.
// Which keys a version has is stated where each key is read.
type dialect struct {
	version versions
	// profile names the normative types that the file sees, if any.
	profile string
	// lenient accepts, with a warning, what real templates write against the specification.
	lenient bool
	// dollarCalls is set where a function's name starts with $.
	dollarCalls bool
	// expressions is set where filters and conditions are boolean expressions, not clause lists.
	expressions bool
	// bareOperations is set where operations stand directly under their interface.
	bareOperations bool
	// implementedInterfaces is set where an interface type may hold implementations, with a
	// warning. The specification forbids them, but only the test suites of 1.0 and 2.0 insist.
	implementedInterfaces bool
	// namedImports is set where each import may stand under a name.
	namedImports bool
	// textMetadata is set where metadata holds only strings.
	textMetadata bool
	// fixedValues is set where a bare value in a refinement is final, and not just a default.
	fixedValues bool
	// requiredOnce is set where a requirement occurs exactly once unless it says otherwise.
	requiredOnce bool
	// describesAll is set where every map of the grammar may have a description and metadata.
	describesAll bool
	// mappingList is set where requirement mappings are a list.
	mappingList bool
	builtins    []string
}

func simpleDialect(version versions, profile string) *dialect {
	return &dialect{
		version:               version,
		profile:               profile,
		lenient:               true,
		bareOperations:        version&upTo12 != 0,
		namedImports:          version&upTo11 != 0,
		implementedInterfaces: version != v10,
		textMetadata:          true,
		fixedValues:           version == v13,
		requiredOnce:          true,
		builtins: []string{
			"string", "integer", "float", "boolean", "null", "timestamp", "version", "range", "list", "map",
			"scalar-unit.size", "scalar-unit.time", "scalar-unit.frequency", "scalar-unit.bitrate",
		},
	}
}

const simpleNamespace = "http://docs.oasis-open.org/tosca/ns/simple/yaml/"

func versionNames() []string {
	return []string{
		"tosca_2_0", "tosca_simple_yaml_1_3", "tosca_simple_yaml_1_2", "tosca_simple_yaml_1_1",
		"tosca_simple_yaml_1_0", "tosca_simple_profile_for_nfv_1_0",
	}
}

// dialectNamed returns the dialect of a tosca_definitions_version, or nil.
func dialectNamed(name string) *dialect {
	if number, ok := strings.CutPrefix(name, simpleNamespace); ok {
		name = "tosca_simple_yaml_" + strings.ReplaceAll(number, ".", "_")
	}
	switch name {
	case "tosca_simple_yaml_1_0", "tosca_simple_yaml_1_0_0":
		return simpleDialect(v10, "simple-1.0")
	case "tosca_simple_yaml_1_1":
		return simpleDialect(v11, "simple-1.1")
	case "tosca_simple_yaml_1_2":
		return simpleDialect(v12, "simple-1.2")
	case "tosca_simple_yaml_1_3":
		return simpleDialect(v13, "simple-1.3")
	case "tosca_simple_profile_for_nfv_1_0", "tosca_simple_profile_for_nfv_1_0_0":
		return simpleDialect(v12, "nfv-1.0")
	case "tosca_2_0":
		return &dialect{
			version:      v20,
			dollarCalls:  true,
			expressions:  true,
			mappingList:  true,
			describesAll: true,
			fixedValues:  true,
			builtins: []string{
				"string", "integer", "float", "boolean", "nil", "bytes", "timestamp", "version", "list", "map", "scalar",
			},
		}
	}
	return nil
}

// sameGrammar reports whether versions holds d's version or another of its
// major version, whose keys real templates mix.
func (d *dialect) sameGrammar(v versions) bool {
	return v&d.version != 0 || d.version&v1x != 0 && v&v1x != 0
}

// builtin returns the built-in data type of that name, or nil.
func (d *dialect) builtin(name string) *values.Type {
	if d.profile != "" {
		name = strings.TrimPrefix(name, "tosca:")
	}
	if !slices.Contains(d.builtins, name) {
		return nil
	}
	return values.Builtin(name)
}

func (d *dialect) hasBuiltin(name string) bool {
	return d.builtin(name) != nil
}
