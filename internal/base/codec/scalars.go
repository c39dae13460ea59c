package codec

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// This file holds the scalars that we spell alike in JSON and YAML.

// appendLiteral appends null, a boolean or a number.
func appendLiteral(buf []byte, datum any) []byte {
	switch v := datum.(type) {
	case bool:
		return strconv.AppendBool(buf, v)
	case int64:
		return strconv.AppendInt(buf, v, 10)
	case uint64:
		return strconv.AppendUint(buf, v, 10)
	case float64:
		return appendFloat(buf, v)
	}
	return append(buf, "null"...)
}

// appendFloat always writes a point, without which YAML 1.1 sees no float.
func appendFloat(buf []byte, number float64) []byte {
	start := len(buf)
	buf = data.AppendFloat(buf, number)
	if bytes.IndexByte(buf[start:], '.') >= 0 {
		return buf
	}
	return slices.Insert(buf, start+bytes.IndexByte(buf[start:], 'e'), '.', '0')
}

// nonFiniteName returns "inf", "-inf" or "nan", or "" for any other number.
func nonFiniteName(number float64) string {
	switch {
	case math.IsNaN(number):
		return "nan"
	case math.IsInf(number, 1):
		return "inf"
	case math.IsInf(number, -1):
		return "-inf"
	}
	return ""
}

// isPrintable reports whether every YAML reader and terminal takes r, which is
// beyond ASCII, as itself: not as a control, a line break or a byte order mark.
func isPrintable(r rune) bool {
	return r >= 0xa0 && r != 0xfeff && r != 0xfffe && r != 0xffff && !diag.IsUnprintable(r)
}

// printableRune returns the size of the character beyond ASCII that starts
// text, or 0 if it is malformed or not printable.
func printableRune(text string) int {
	r, size := utf8.DecodeRuneInString(text)
	if size == 1 || !isPrintable(r) {
		return 0
	}
	return size
}

func needsNoEscape(c byte) bool {
	return c >= ' ' && c < 0x7f && c != '"' && c != '\\'
}

func appendQuoted(buf []byte, text string) []byte {
	const hex = "0123456789abcdef"
	buf = append(buf, '"')
	copied := 0
	for i := 0; i < len(text); {
		if needsNoEscape(text[i]) {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if isPrintable(r) {
			i += size
			continue
		}
		buf = append(buf, text[copied:i]...)
		switch r {
		case '"', '\\':
			buf = append(buf, '\\', text[i])
		case '\n':
			buf = append(buf, `\n`...)
		case '\r':
			buf = append(buf, `\r`...)
		case '\t':
			buf = append(buf, `\t`...)
		default:
			buf = append(buf, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		i += size
		copied = i
	}
	return append(append(buf, text[copied:]...), '"')
}
