package codec

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
)

// This file holds the scalars that we spell alike in JSON and YAML.

// appendLiteral appends null, a boolean or a finite number.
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
	notation := byte('f')
	if size := math.Abs(number); size != 0 && (size < 1e-6 || size >= 1e17) {
		notation = 'e'
	}
	start := len(buf)
	buf = strconv.AppendFloat(buf, number, notation, -1, 64)
	if bytes.IndexByte(buf[start:], '.') >= 0 {
		return buf
	}
	if exponent := bytes.IndexByte(buf[start:], 'e'); exponent >= 0 {
		return slices.Insert(buf, start+exponent, '.', '0')
	}
	return append(buf, ".0"...)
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

// quoted reads a string in JSON's syntax. With printable set it refuses the
// raw characters that YAML treats in another way.
func (d *decoder) quoted(printable bool) (string, error) {
	src, start := d.src, d.pos+1
	unescaped, copied := d.scratch[:0], start
	for i := start; i < len(src); {
		switch c := src[i]; {
		case needsNoEscape(c):
			i++
		case c == '"':
			d.pos = i + 1
			if copied == start {
				return src[start:i], nil
			}
			unescaped = append(unescaped, src[copied:i]...)
			d.scratch = unescaped
			return string(unescaped), nil
		case c == '\\':
			d.pos = i
			r, err := d.escape()
			if err != nil {
				return "", err
			}
			unescaped = utf8.AppendRune(append(unescaped, src[copied:i]...), r)
			i, copied = d.pos, d.pos
		default:
			d.pos = i
			r, size := utf8.DecodeRuneInString(src[i:])
			switch {
			case !utf8.FullRuneInString(src[i:]):
				return "", d.truncated()
			case r == utf8.RuneError && size == 1:
				return "", d.fail(diag.CodeEncoding, "%v", errNotText)
			case r < ' ' || printable && !isPrintable(r):
				return "", d.fail(diag.CodeSyntax, "a string holds the control character %U, which needs an escape", r)
			}
			i += size
		}
	}
	return "", d.truncated()
}

func (d *decoder) escape() (rune, error) {
	if d.pos+2 > len(d.src) {
		return 0, d.truncated()
	}
	if i := strings.IndexByte(`"\/bfnrt`, d.src[d.pos+1]); i >= 0 {
		d.pos += 2
		return rune("\"\\/\b\f\n\r\t"[i]), nil
	}
	first, err := d.codeUnit()
	if err != nil || !utf16.IsSurrogate(first) {
		return first, err
	}
	if d.at(`\u`) || len(d.src)-d.pos < len(`\u`) {
		second, err := d.codeUnit()
		if r := utf16.DecodeRune(first, second); err != nil || r != utf8.RuneError {
			return r, err
		}
	}
	return 0, d.fail(diag.CodeEncoding, `the escape \u%04x is only half of a character`, first)
}

func (d *decoder) codeUnit() (rune, error) {
	const size = len(`\u0000`)
	rest := d.src[d.pos:]
	if len(rest) < size {
		return 0, d.truncated()
	}
	unit, err := strconv.ParseUint(rest[2:size], 16, 16)
	if rest[1] != 'u' || err != nil {
		return 0, d.fail(diag.CodeSyntax, "a string holds an unknown escape")
	}
	d.pos += size
	return rune(unit), nil
}

// literal reads null, a boolean or a number, in JSON's syntax.
func (d *decoder) literal() (any, error) {
	switch c := d.peek(); {
	case c == '-' || isDigit(c):
		return d.number()
	case d.take("null"):
		return nil, nil
	case d.take("true"):
		return true, nil
	case d.take("false"):
		return false, nil
	}
	for _, word := range [...]string{"null", "true", "false"} {
		if strings.HasPrefix(word, d.src[d.pos:]) {
			return nil, d.truncated()
		}
	}
	return nil, d.expected("a value")
}

func (d *decoder) number() (any, error) {
	start := d.pos
	d.takeByte('-')
	wellFormed := d.takeByte('0') || d.digits()
	integerEnd := d.pos
	if wellFormed && d.takeByte('.') {
		wellFormed = d.digits()
	}
	if wellFormed && (d.takeByte('e') || d.takeByte('E')) {
		_ = d.takeByte('+') || d.takeByte('-')
		wellFormed = d.digits()
	}
	if !wellFormed {
		return nil, d.expected("a digit")
	}
	text := d.src[start:d.pos]
	if d.pos > integerEnd {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number, nil
		}
	} else if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number, nil
	} else if number, err := strconv.ParseUint(text, 10, 64); err == nil {
		return number, nil
	}
	d.pos = start
	return nil, d.fail(diag.CodeInvalidValue, "the number %.40s does not fit in 64 bits", text)
}

func (d *decoder) digits() bool {
	start := d.pos
	for isDigit(d.peek()) {
		d.pos++
	}
	return d.pos > start
}

func isDigit(c byte) bool {
	return '0' <= c && c <= '9'
}
