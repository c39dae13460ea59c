package yamltree

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/partitura/partitura/diag"
)

// Decode returns src as Parse sees it: without its byte order mark, and as UTF-8 if that says UTF-16.
func Decode(src []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), src) // It replaces what it cannot decode.
	return text
}

// checkText returns a problem at the first byte that cannot be part of YAML.
func checkText(file string, text []byte) diag.Problems {
	const lastControl = 0x9F
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c <= '~' || c == '\n' || c == '\t' || c == '\r' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if size > 1 && r > lastControl {
			i += size - 1
			continue
		}
		p := diag.Problem{Code: diag.CodeEncoding, Range: rangeAt(file, text, i)}
		switch {
		case bytes.IndexByte(text[:min(len(text), 1024)], 0) >= 0:
			p.Message, p.Range = "the file is binary, not UTF-8 text", diag.Range{File: file}
			p.Hint = "if it is text in UTF-16 or UTF-32, save it as UTF-8"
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
