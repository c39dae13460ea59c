package diag

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A line of more than snippetLength characters is cut to that length, keeping
// snippetLead of them before the place.
const (
	snippetLength = 120
	snippetLead   = 40
	ellipsis      = "..."
)

// snippet is a source line, or the part of a long one that is worth showing,
// split around a place.
type snippet struct {
	before, marked, after string
	// cutStart and cutEnd say that the line goes on past that end.
	cutStart, cutEnd bool
}

func newSnippet(line string, place Range) snippet {
	var s snippet
	lead := max(place.Column-1, 0)
	isLong := skip(line, snippetLength) < len(line)
	if isLong && lead > snippetLead {
		line, lead, s.cutStart = line[skip(line, lead-snippetLead):], snippetLead, true
	}
	if end := skip(line, snippetLength); end < len(line) {
		line, s.cutEnd = line[:end], true
	}
	start := skip(line, lead)
	s.before, s.after = line[:start], line[start:]
	if place.Column > 0 {
		end := skip(s.after, cmp.Or(place.Length, tokenLength(s.after)))
		s.marked, s.after = s.after[:end], s.after[end:]
	}
	return s
}

// skip returns the offset in text after count characters, or at its end.
func skip(text string, count int) int {
	for offset := range text {
		if count <= 0 {
			return offset
		}
		count--
	}
	return len(text)
}

// tokenLength counts the characters of the quoted string or the word that text starts with.
func tokenLength(text string) int {
	if text == "" {
		return 1
	}
	end := strings.IndexAny(text, " \t,;()[]{}")
	if end < 0 {
		end = len(text)
	}
	token := strings.TrimSuffix(text[:end], ":")
	if quote := text[0]; quote == '"' || quote == '\'' {
		if end := strings.IndexByte(text[1:], quote); end >= 0 {
			token = text[:end+2]
		}
	}
	return max(1, utf8.RuneCountInString(token))
}

// columns returns the width of printable text on a terminal.
func columns(text string) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		default:
			total++
		}
	}
	return total
}
