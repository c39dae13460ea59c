package yamltree

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
)

const byteOrderMark = "\uFEFF"

// Decode returns src as Parse sees it: UTF-8 with no byte order mark. What is
// not valid in its encoding comes out as bytes that are not valid UTF-8.
func Decode(src []byte) []byte {
	if width, order := wideEncoding(src); width > 0 {
		src = narrow(src, width, order)
	}
	return bytes.TrimPrefix(src, []byte(byteOrderMark))
}

// wideEncoding recognizes UTF-16 and UTF-32 as YAML 1.2 section 5.2 does: by
// a byte order mark, or by the zero bytes around a first ASCII character.
func wideEncoding(src []byte) (width int, order binary.ByteOrder) {
	opens := func(r uint32) bool { return r == 0xFEFF || r >= '\t' && r < utf8.RuneSelf }
	orders := [...]binary.ByteOrder{binary.BigEndian, binary.LittleEndian}
	for _, order := range orders {
		if len(src) >= 4 && opens(order.Uint32(src)) {
			return 4, order
		}
	}
	for _, order := range orders {
		if len(src) >= 2 && opens(uint32(order.Uint16(src))) {
			return 2, order
		}
	}
	return 0, nil
}

func narrow(src []byte, width int, order binary.ByteOrder) []byte {
	const invalid = 0xFF
	text := make([]byte, 0, len(src)/width)
	for ; len(src) >= width; src = src[width:] {
		r := rune(order.Uint16(src))
		if width == 4 {
			r = rune(order.Uint32(src)) //nolint:gosec // ValidRune refuses what wraps around.
		} else if utf16.IsSurrogate(r) && len(src) >= 4 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(src[2:]))); pair != utf8.RuneError {
				r, src = pair, src[2:]
			}
		}
		if utf8.ValidRune(r) {
			text = utf8.AppendRune(text, r)
		} else {
			text = append(text, invalid)
		}
	}
	if len(src) > 0 {
		text = append(text, invalid)
	}
	return text
}

// checkText returns a problem at the first byte that cannot be part of YAML.
func checkText(file string, text []byte) diag.Problems {
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c < utf8.RuneSelf || c == '\n' || c == '\t' || c == '\r' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if size > 1 {
			i += size - 1
			continue
		}
		p := diag.Problem{Code: diag.CodeEncoding, Range: rangeAt(file, text, i)}
		switch {
		case bytes.IndexByte(text[:min(len(text), 1024)], 0) >= 0:
			p.Message, p.Range = "the file is binary, not UTF-8 text", diag.Range{File: file}
		case r == utf8.RuneError:
			p.Message = fmt.Sprintf("the file is not valid UTF-8: found the byte 0x%02X", c)
			p.Hint = "save the file in the UTF-8 encoding"
		default:
			p.Message = fmt.Sprintf("the control character U+%04X is not allowed in YAML", r)
			p.Hint = fmt.Sprintf(`remove it, or write \x%02X inside double quotes`, r)
		}
		return diag.Problems{p}
	}
	return nil
}

// rangeAt returns the place of the character at a byte offset.
func rangeAt(file string, text []byte, offset int) diag.Range {
	line, start := 1, 0
	for i, c := range text[:offset] {
		if c == '\n' || c == '\r' && text[i+1] != '\n' {
			line, start = line+1, i+1
		}
	}
	return diag.Range{File: file, Line: line, Column: utf8.RuneCount(text[start:offset]) + 1, Length: 1}
}
