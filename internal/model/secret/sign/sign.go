// Package sign tells a secret from a name or a text alone, which is all there is before a Clout exists.
package sign

import (
	"slices"
	"strings"
	"unicode"

	"github.com/partitura/partitura/internal/base/lazy"
)

// Mask is what stands in a secret's place.
const Mask = "********"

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

// IsOutputName is IsName for an output. That is there to be shown, so its name has to say what it is: db_password, but not token1_output.
func IsOutputName(name string) bool {
	return endsInSecret(wordsOf(name))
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

// People often leave "@" and ":" in a password unescaped, so it reaches to the last "@" before the path.
var urlPassword = lazy.Regexp(`(://[^\s:/@]*:)([^\s/]+)@`)

// MaskURLs masks the password of each URL in a text.
func MaskURLs(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlPassword().ReplaceAllString(text, "${1}"+Mask+"@")
}

// URLPasswords returns the passwords of the URLs in a text, as they are written.
func URLPasswords(text string) (passwords []string) {
	if strings.Contains(text, "://") {
		for _, match := range urlPassword().FindAllStringSubmatch(text, -1) {
			passwords = append(passwords, match[2])
		}
	}
	return passwords
}

// MaskSetting masks the value in NAME=VALUE if the name is a secret's, and otherwise the passwords of URLs.
func MaskSetting(text string) string {
	if name, value, _ := strings.Cut(text, "="); value != "" && !strings.ContainsAny(name, " :") && IsName(name) {
		return name + "=" + Mask
	}
	return MaskURLs(text)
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
