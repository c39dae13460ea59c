package yamltree

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A mask hides valid YAML 1.2 that the library would refuse or misread: the
// characters that only YAML 1.1 calls line breaks, the control characters
// that JSON allows in strings, and the backslashes of JSON's surrogate pairs.
// Each becomes one private-use character that the file does not have, so
// lines and columns stay right, and is put back in the scalars afterwards.
//
// The value is the first of 256 such characters, or 0 if nothing is hidden.
type mask rune

const (
	pairLength = len(`\ud83d\uded2`)
	// hiddenWide are the hidden characters above U+00FF. They stand at the
	// start of the mask's block, and the others at their own code.
	hiddenWide = "\u2028\u2029\uFFFE\uFFFF"
)

// hide returns the text to give to the library, and the mask that undoes it.
func hide(text []byte) ([]byte, mask) {
	text = downgradeDirectives(text)
	var m mask
	var hidden []byte
	copied := 0
	replace := func(at, size int, offset rune) {
		if m == 0 {
			m = freeBlock(text)
		}
		hidden = utf8.AppendRune(append(hidden, text[copied:at]...), rune(m)+offset)
		copied = at + size
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && text[i+1] == '\\':
			i++
		case c == '\\':
			if _, ok := surrogatePair(string(text[i:min(len(text), i+pairLength)])); ok {
				replace(i, 1, '\\')
				replace(i+pairLength/2, 1, '\\')
				i += pairLength - 1
			}
		case c >= 0x7F:
			r, size := utf8.DecodeRune(text[i:])
			if r <= 0x9F {
				replace(i, size, r)
			} else if at := strings.IndexRune(hiddenWide, r); at >= 0 {
				replace(i, size, rune(at)) //nolint:gosec // An index into a short constant.
			}
			i += size - 1
		}
	}
	if m == 0 {
		return text, 0
	}
	return append(hidden, text[copied:]...), m
}

// freeBlock finds 256 private-use characters that text neither has nor escapes.
func freeBlock(text []byte) mask {
	const first, last, escape = 0xF0000, 0x10FE00, len(`\U0010FFFF`)
	used := map[rune]bool{}
	for i, r := range string(text) {
		if r == '\\' && i+escape <= len(text) && text[i+1] == 'U' {
			code, _ := strconv.ParseInt(string(text[i+2:i+escape]), 16, 32)
			r = rune(code)
		}
		if r >= first {
			used[r&^0xFF] = true
		}
	}
	block := rune(last)
	for block > first && used[block] {
		block -= 0x100
	}
	return mask(block)
}

// surrogatePair decodes the two escapes with which JSON writes a character above U+FFFF.
func surrogatePair(text string) (rune, bool) {
	if len(text) < pairLength || text[:2] != `\u` || text[6:8] != `\u` {
		return 0, false
	}
	high, _ := strconv.ParseUint(text[2:6], 16, 16)
	low, _ := strconv.ParseUint(text[8:12], 16, 16)
	r := utf16.DecodeRune(rune(high), rune(low))
	return r, r != utf8.RuneError
}

// restore undoes the mask in a scalar. escapes says that it was in double quotes.
func (m mask) restore(text string, escapes bool) string {
	if m == 0 || !strings.ContainsFunc(text, m.covers) {
		return text
	}
	backslash := string(rune(m) + '\\')
	var restored strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if m.covers(r) {
			r -= rune(m)
			if end := pairLength + 2*(size-1); r == '\\' && escapes && end <= len(text) {
				r, _ = surrogatePair(strings.ReplaceAll(text[:end], backslash, `\`))
				size = end
			} else if int(r) < len(hiddenWide) {
				r, _ = utf8.DecodeRuneInString(hiddenWide[r:])
			}
		}
		restored.WriteRune(r)
		text = text[size:]
	}
	return restored.String()
}

func (m mask) covers(r rune) bool {
	return r&^0xFF == rune(m)
}

// downgradeDirectives rewrites %YAML 1.2 as 1.1, the only version that the
// library accepts. Directives stand before a stream's or a document's start.
func downgradeDirectives(text []byte) []byte {
	const directive = "%YAML"
	if !bytes.Contains(text, []byte(directive)) {
		return text
	}
	text = bytes.Clone(text)
	inPrologue := true
	for line := range bytes.Lines(text) {
		if !inPrologue && line[0] != '.' {
			continue
		}
		switch words := bytes.Fields(line); {
		case len(words) == 0 || words[0][0] == '#':
		case line[0] == '%':
			if string(words[0]) == directive && len(words) > 1 && string(words[1]) == "1.2" {
				copy(words[1], "1.1")
			}
		default:
			inPrologue = string(words[0]) == "..."
		}
	}
	return text
}
