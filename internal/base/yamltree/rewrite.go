package yamltree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"unicode/utf8"
)

// forLibrary rewrites the two things in ordinary files that the library refuses. Lines and columns stay.
func forLibrary(text []byte) []byte {
	if bytes.Contains(text, []byte("%YAML")) {
		// The library reads 1.2, but accepts only this directive.
		text = regexp.MustCompile(`((?:\A|\n\.\.\.\s)(?:\s|#.*\n|%TAG.*\n)*%YAML[ \t]+1\.)2`).ReplaceAll(text, []byte("${1}1"))
	}
	if (bytes.Contains(text, []byte(`\ud`)) || bytes.Contains(text, []byte(`\uD`))) && json.Valid(text) {
		text = joinSurrogates(text)
	}
	return text
}

// joinSurrogates writes each of JSON's surrogate pairs as YAML's one escape, and pads after the string.
func joinSurrogates(text []byte) []byte {
	escapes := regexp.MustCompile(`\\\\|(?i:\\ud[89ab]..\\ud[c-f]..)`)
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllFunc(text, func(quoted []byte) []byte {
		joined := escapes.ReplaceAllFunc(quoted, func(escape []byte) []byte {
			var character string
			_ = json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &character) // The whole text is valid.
			if r, _ := utf8.DecodeRuneInString(character); r != '\\' {
				return fmt.Appendf(nil, `\U%08X`, r)
			}
			return escape
		})
		return append(joined, bytes.Repeat([]byte(" "), len(quoted)-len(joined))...)
	})
}
