// Package terminal keeps users' text from steering a terminal, or passing for lines of ours.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text with everything that a terminal would act on, or
// that would reorder the line, written as an escape.
func Line(text string) string {
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			shown.WriteString("    ")
		case r == utf8.RuneError && size == 1, r < utf8.RuneSelf && unicode.IsControl(r):
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		case IsUnsafe(r):
			fmt.Fprintf(&shown, `\u%04x`, r)
		default:
			shown.WriteRune(r)
		}
		text = text[size:]
	}
	return shown.String()
}

// IsUnsafe reports whether a terminal would act on r, or reorder a line for it.
func IsUnsafe(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
