package parser

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
)

// The quirks have Puccini's names. Those that ask for what we accept anyway
// turn its warning off.
const (
	noImplicitImport     = "imports.implicit.disable"
	ignoreImportTopology = "imports.topology_template.ignore"
	anyImportVersion     = "imports.version.permissive"
	namedImports         = "imports.sequencedlist"
	looseStrings         = "data_types.string.permissive"
	looseTimestamps      = "data_types.timestamp.permissive"
	looseOccurrences     = "capabilities.occurrences.permissive"
	ignoreNormative      = "namespace.normative.ignore"
	noShortcuts          = "namespace.normative.shortcuts.disable"
	mappingsAsList       = "substitution_mappings.requirements.list"
	looseMappings        = "substitution_mappings.requirements.permissive"
	ignoreAnnotations    = "annotations.ignore"
	bareOperations       = "interfaces.operations.permissive"
	etsiNFV              = "etsinfv"
	onap                 = "onap"
)

// Quirks is a set of departures from the specification that the user asked for.
type Quirks struct {
	names []string
}

func quirkNames() []string {
	return []string{
		noImplicitImport, ignoreImportTopology, anyImportVersion, namedImports, looseStrings, looseTimestamps,
		looseOccurrences, ignoreNormative, noShortcuts, mappingsAsList, looseMappings, ignoreAnnotations,
		bareOperations, etsiNFV, onap,
	}
}

// NewQuirks returns the named quirks, or a problem for each unknown name.
func NewQuirks(names []string) (Quirks, diag.Problems) {
	var set []string
	var problems diag.Problems
	for _, name := range names {
		switch {
		case name == etsiNFV:
			set = append(set, ignoreImportTopology, looseStrings, looseOccurrences, mappingsAsList, looseMappings)
		case name == onap:
			set = append(set, ignoreAnnotations, namedImports, anyImportVersion)
		case slices.Contains(quirkNames(), name):
			set = append(set, name)
		default:
			problems = append(problems, diag.Problem{
				Code:    diag.CodeUnknownQuirk,
				Message: fmt.Sprintf("unknown quirk %q", name),
				Hint:    spell.Hint(name, quirkNames()),
			})
		}
	}
	slices.Sort(set)
	return Quirks{slices.Compact(set)}, problems
}

func (q Quirks) has(name string) bool {
	return slices.Contains(q.names, name)
}
