// Package secret says which of a Clout's values are secrets, seals them, and masks them.
//
// A secret is the value of a property, an attribute, an input or a map's key
// that is named as a password is, whose definition is a credential or has the
// metadata `sensitive: true`, or that such a one takes as it is. A mark on one
// definition counts for its name throughout the Clout. Package eval follows
// secrets into the values that are made from them.
package secret

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// canBeSecret leaves out what has nothing to hide.
func canBeSecret(plain any) bool {
	_, isBoolean := plain.(bool)
	return plain != nil && !isBoolean
}

// IsPublicPart reports whether a key leads to a part of a credential that is no secret.
func IsPublicPart(key string) bool {
	return key == "user" || key == "protocol" || key == "token_type"
}

// isMarked reports whether a DEFINITION makes its value a secret. definitions is the Clout's table.
func isMarked(definitions, definition *data.Map) bool {
	for schema := definition; schema != nil; schema = data.MapAt(schema, graph.EntrySchemaKey) {
		typeName := graph.TypeName(schema)
		if isSensitive(schema) || typeName == values.CredentialType {
			return true
		}
		for ancestor := range graph.Ancestry(definitions, graph.DataKey, typeName) {
			if isSensitive(ancestor) || data.StringAt(ancestor, graph.ParentKey) == values.CredentialType {
				return true
			}
		}
	}
	return false
}

func isSensitive(definition *data.Map) bool {
	return sensitivityOf(definition) == "true"
}

func sensitivityOf(definition *data.Map) string {
	return values.Sensitivity(data.MapAt(definition, graph.MetadataKey))
}
