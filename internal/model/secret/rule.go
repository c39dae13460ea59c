// Package secret says which of a Clout's values are secrets, and masks them.
//
// A secret is the value of a property, an attribute, an input or a map's key
// that is named as a password is, or whose definition is a credential or has
// the metadata `sensitive: true`. A mark on one definition counts for its name
// throughout the Clout.
package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// IsName reports whether a name alone makes a value a secret.
func IsName(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 {
		return false
	}
	// These say something about a secret, and are none.
	switch words[len(words)-1] {
	case "type", "length", "file", "path", "name", "policy", "ttl", "timeout", "enabled", "required":
		return false
	}
	for i, word := range words {
		word = strings.TrimSuffix(strings.TrimRightFunc(word, unicode.IsDigit), "s")
		switch {
		case word == "pwd" || word == "pas" || word == "token" || word == "apikey":
			return true
		case word == "key" && i > 0 && slices.Contains([]string{"private", "api", "access", "encryption"}, words[i-1]):
			return true
		}
		for _, ending := range []string{"password", "passwd", "passphrase", "secret", "credential"} {
			if strings.HasSuffix(word, ending) {
				return true
			}
		}
	}
	return false
}

// wordsOf splits snake_case, kebab-case, dotted and camelCase names.
func wordsOf(name string) []string {
	var spaced strings.Builder
	wasLower := false
	for _, r := range name {
		if wasLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		wasLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// IsMarked reports whether a DEFINITION makes its value a secret. definitions is the Clout's table.
func IsMarked(definitions, definition *data.Map) bool {
	for schema := definition; schema != nil; schema = data.MapAt(schema, graph.EntrySchemaKey) {
		typeName := graph.TypeName(schema)
		if isSensitive(schema) || typeName == credentialType {
			return true
		}
		for ancestor := range graph.Ancestry(definitions, graph.DataKey, typeName) {
			if isSensitive(ancestor) || data.StringAt(ancestor, graph.ParentKey) == credentialType {
				return true
			}
		}
	}
	return false
}

const credentialType = "tosca::Credential"

// isSensitive takes text as well, which is all that metadata can be before TOSCA 2.0.
func isSensitive(definition *data.Map) bool {
	mark := data.MapAt(definition, graph.MetadataKey).Get("sensitive")
	text, _ := mark.(string)
	return mark == true || strings.EqualFold(text, "true")
}
