// Package secret says which of a Clout's values are secrets, seals them, and masks them.
//
// A secret is the value of a property, an attribute, an input or a map's key
// that is named as a password is, whose definition is a credential or has the
// metadata `sensitive: true`, or that such a one takes as it is. A mark on one
// definition counts for its name throughout the Clout. Package eval follows
// secrets into the values that are made from them.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

var (
	secretWords   = strings.Fields("pw pwd pas psk token apikey privkey privatekey sshkey secretkey")
	secretEndings = strings.Fields("password passwd passphrase secret credential")
	// kindsOfKey make the word "key" after them a secret.
	kindsOfKey = strings.Fields("access account admin api app auth client deploy encryption licence license master priv private " +
		"secret session shared signing ssh ssl tls")
	// aboutSecrets end a name that says something about a secret, and is none.
	aboutSecrets = strings.Fields("count dir enabled endpoint expiry file length lifetime name path policy port pub public " +
		"required size timeout ttl type")
)

// IsName reports whether a name alone makes a value a secret.
func IsName(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 || slices.Contains(aboutSecrets, words[len(words)-1]) {
		return false
	}
	for i := range words {
		if endsInSecret(words[:i+1]) {
			return true
		}
	}
	return false
}

func endsInSecret(words []string) bool {
	last := len(words) - 1
	if last < 0 {
		return false
	}
	word := strings.TrimSuffix(strings.TrimRightFunc(words[last], unicode.IsDigit), "s")
	return slices.Contains(secretWords, word) ||
		word == "key" && last > 0 && slices.Contains(kindsOfKey, words[last-1]) ||
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// canBeSecret leaves out what has nothing to hide.
func canBeSecret(plain any) bool {
	_, isBoolean := plain.(bool)
	return plain != nil && !isBoolean
}

// IsPublicPart reports whether a key leads to a part of a credential that is no secret.
func IsPublicPart(key string) bool {
	return key == "user" || key == "protocol" || key == "token_type"
}

// People often leave "@" and ":" in a password unescaped, so it reaches to the last "@" before the path.
var urlPassword = regexp.MustCompile(`(://[^\s:/@]*:)([^\s/]+)@`)

func maskURLs(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlPassword.ReplaceAllString(text, "${1}"+Mask+"@")
}

// wordsOf splits snake_case, kebab-case, dotted and camelCase names. The path of a merged part does not count.
func wordsOf(name string) []string {
	var spaced strings.Builder
	wasLower := false
	for _, r := range name[strings.LastIndexByte(name, '/')+1:] {
		if wasLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		wasLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isMarked reports whether a DEFINITION makes its value a secret. definitions is the Clout's table.
func isMarked(definitions, definition *data.Map) bool {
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

func isSensitive(definition *data.Map) bool {
	return sensitivityOf(definition) == "true"
}

// sensitivityOf takes text as well as a boolean, since text is all that metadata can be before TOSCA 2.0.
func sensitivityOf(definition *data.Map) string {
	return strings.ToLower(values.Text(data.MapAt(definition, graph.MetadataKey).Get("sensitive")))
}
