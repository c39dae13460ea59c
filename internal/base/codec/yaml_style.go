package codec

import (
	"strings"
	"unicode/utf8"
)

// This file decides which strings go without quotes. It admits only what
// YAML 1.1 and 1.2 read alike.

// YAML allows 1,024 characters in a key that has no "?" before it.
const longestImplicitKey = 1000

// The printable ASCII characters that mean something inside a plain scalar.
const (
	specialInBlock uint64 = 1<<' ' | 1<<'#' | 1<<':'
	specialInFlow         = specialInBlock | 1<<',' | 1<<'?'
	controls       uint64 = 1<<' ' - 1
)

// isOrdinary tells with one look, which the processor predicts, the bytes that are plain anywhere. Base64 has no others.
var isOrdinary = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/_.$" {
		table[c] = true
	}
	return table
}()

// plainPrefix returns the length of the longest start of text that can stand
// without quotes, and is then no number, date or indicator.
func plainPrefix(text string, flow bool) int {
	if text == "" || !startsPlain(text[0]) {
		return 0
	}
	special := controls | specialInBlock
	if flow {
		special = controls | specialInFlow
	}
	end := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case isOrdinary[c]:
			i++
			end = i
		case c >= utf8.RuneSelf:
			size := printableRune(text[i:])
			if size == 0 {
				return end
			}
			i += size
			end = i
		case c >= '@':
			if c == 0x7f || flow && (c|0x20 == '{' || c|0x20 == '}') {
				return end
			}
			i++
			end = i
		case special>>c&1 == 0:
			i++
			end = i
		case c == ':', c == ' ' && text[i-1] != ':':
			i++ // Counts only if an ordinary character follows.
		default:
			return end
		}
	}
	return end
}

func startsPlain(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '$' || c == '/' || c >= utf8.RuneSelf
}

// isReserved reports whether some YAML reader takes word for null or a boolean.
func isReserved(word string) bool {
	var lower [len("false")]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(word)]) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return true
	}
	return false
}

func isPlain(text string, flow bool) bool {
	return text != "" && plainPrefix(text, flow) == len(text) && !isReserved(text)
}

// fitsLiteralBlock reports whether text has lines that a "|" or "|-" block
// holds exactly, with no need of an indentation indicator.
func fitsLiteralBlock(text string) bool {
	if !strings.Contains(text, "\n") || text[0] <= ' ' || strings.HasSuffix(text, "\n\n") {
		return false
	}
	blank := false // The line has white space and nothing else so far.
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c > ' ' && c < 0x7f:
			blank = false
		case c == ' ' || c == '\t':
			blank = blank || text[i-1] == '\n'
		case c == '\n' && !blank:
		default:
			size := printableRune(text[i:])
			if size == 0 {
				return false
			}
			i += size - 1
			blank = false
		}
	}
	return !blank
}
