// Package quirk names the departures from the specification that a user may ask for.
package quirk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
)

// The quirks have Puccini's names. Those that ask for what we accept anyway
// turn its warning off.
const (
	NoImplicitImport     = "imports.implicit.disable"
	IgnoreImportTopology = "imports.topology_template.ignore"
	AnyImportVersion     = "imports.version.permissive"
	NamedImports         = "imports.sequencedlist"
	LooseStrings         = "data_types.string.permissive"
	LooseTimestamps      = "data_types.timestamp.permissive"
	LooseOccurrences     = "capabilities.occurrences.permissive"
	IgnoreNormative      = "namespace.normative.ignore"
	NoShortcuts          = "namespace.normative.shortcuts.disable"
	MappingsAsList       = "substitution_mappings.requirements.list"
	LooseMappings        = "substitution_mappings.requirements.permissive"
	IgnoreAnnotations    = "annotations.ignore"
	IgnorePlans          = "plans.ignore"
	BareOperations       = "interfaces.operations.permissive"
	ETSINFV              = "etsinfv"
	ONAP                 = "onap"
)

// Set holds the quirks that the user asked for.
type Set struct {
	names []string
}

func known() []string {
	return []string{
		NoImplicitImport, IgnoreImportTopology, AnyImportVersion, NamedImports, LooseStrings, LooseTimestamps,
		LooseOccurrences, IgnoreNormative, NoShortcuts, MappingsAsList, LooseMappings, IgnoreAnnotations,
		BareOperations, IgnorePlans, ETSINFV, ONAP,
	}
}

// NewSet returns the named quirks, or a problem for each unknown name.
func NewSet(names []string) (Set, diag.Problems) {
	var set []string
	var problems diag.Problems
	for _, name := range names {
		switch {
		case name == ETSINFV:
			set = append(set, ETSINFV, IgnoreImportTopology, LooseStrings, LooseOccurrences, MappingsAsList, LooseMappings)
		case name == ONAP:
			set = append(set, ONAP, IgnoreImportTopology, LooseStrings, LooseOccurrences, IgnoreAnnotations, NamedImports, AnyImportVersion)
		case slices.Contains(known(), name):
			set = append(set, name)
		default:
			problems = append(problems, diag.Problem{
				Code:    diag.CodeUnknownQuirk,
				Message: fmt.Sprintf("unknown quirk %q", name),
				Hint:    spell.Hint(name, known()),
			})
		}
	}
	slices.Sort(set)
	return Set{slices.Compact(set)}, problems
}

// Has reports whether a quirk is on.
func (q Set) Has(name string) bool {
	return slices.Contains(q.names, name)
}

// String returns the names in alphabetical order, with commas between them.
func (q Set) String() string {
	return strings.Join(q.names, ",")
}
