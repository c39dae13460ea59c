package values

import (
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/secret/sign"
)

// CredentialType is the normative type whose values are secrets.
const CredentialType = "tosca::Credential"

// Sensitivity returns "true" or "false" if metadata says whether a value is a secret.
// It takes text as well as a boolean, since text is all that metadata can be before TOSCA 2.0.
func Sensitivity(metadata *data.Map) string {
	return strings.ToLower(Text(metadata.Get("sensitive")))
}

// holdsSecret reports whether a value of s has a secret somewhere in it. If it is
// written in the wrong shape, nothing says which part that is, so a message shows none.
func (s *Schema) holdsSecret(seen map[*Type]bool) bool {
	switch {
	case s.untyped():
		return false
	case s.Entry.holdsSecret(seen):
		return true
	case seen[s.Type]:
		return false
	}
	seen[s.Type] = true
	for t := s.Type; t != nil; t = t.Parent {
		if t.Name == CredentialType || Sensitivity(t.Metadata) == "true" {
			return true
		}
	}
	for name, field := range s.Type.Fields.All() {
		if mark := Sensitivity(field.Metadata); mark == "true" || mark != "false" && sign.IsName(name) || field.holdsSecret(seen) {
			return true
		}
	}
	return s.Type.Entry.holdsSecret(seen)
}

// show returns what a message may say of a value of s.
func (s *Schema) show(shown string) string {
	if s.holdsSecret(map[*Type]bool{}) {
		return sign.Mask
	}
	return shown
}
