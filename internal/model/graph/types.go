package graph

import (
	"iter"

	"github.com/partitura/partitura/internal/base/data"
)

// Definitions returns a Clout's table of definitions.
func Definitions(root *data.Map) *data.Map {
	return data.MapAt(Topology(root), DefinitionsKey)
}

// IsA reports whether a typed thing has typeName in its ancestry.
func IsA(typed *data.Map, typeName string) bool {
	return data.MapAt(typed, TypesKey).Has(typeName)
}

// Ancestry yields the definition of a type of a family, such as "nodes", and
// then those of its ancestors.
func Ancestry(definitions *data.Map, family, typeName string) iter.Seq[*data.Map] {
	return func(yield func(*data.Map) bool) {
		types, name := data.MapAt(definitions, family), typeName
		// The bound ends a loop of parents in a damaged Clout.
		for range types.Len() {
			definition := data.MapAt(types, name)
			if definition == nil || !yield(definition) {
				return
			}
			name = data.StringAt(definition, ParentKey)
		}
	}
}

// Inherited returns the map at path in the nearest of a type and its ancestors
// that has one, or nil.
func Inherited(definitions *data.Map, family, typeName string, path ...string) *data.Map {
	for definition := range Ancestry(definitions, family, typeName) {
		if member := data.MapAt(definition, path...); member != nil {
			return member
		}
	}
	return nil
}
