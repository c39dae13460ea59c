package diag

import (
	"bytes"
	"slices"
)

// WithExcerpts returns the problems with the source line of each place filled
// in. read returns a file's text as UTF-8, or nil, and is called once a file.
func (ps Problems) WithExcerpts(read func(file string) []byte) Problems {
	files := map[string]*sourceLines{}
	fill := func(excerpt *string, place Range) {
		if *excerpt != "" || place.Line < 1 {
			return
		}
		if files[place.File] == nil {
			files[place.File] = &sourceLines{rest: read(place.File)}
		}
		*excerpt = files[place.File].line(place.Line)
	}
	filled := slices.Clone(ps)
	for i := range filled {
		p := &filled[i]
		fill(&p.Excerpt, p.Range)
		p.Notes = slices.Clone(p.Notes)
		for j := range p.Notes {
			fill(&p.Notes[j].Excerpt, p.Notes[j].Range)
		}
	}
	return filled
}

// sourceLines splits a file into lines, as far as they are asked for.
type sourceLines struct {
	lines []string
	rest  []byte
}

func (s *sourceLines) line(number int) string {
	for len(s.lines) < number {
		if len(s.rest) == 0 {
			return ""
		}
		end := bytes.IndexAny(s.rest, "\r\n")
		if end < 0 {
			end = len(s.rest)
		}
		s.lines = append(s.lines, string(s.rest[:end]))
		s.rest = bytes.TrimPrefix(bytes.TrimPrefix(s.rest[end:], []byte("\r")), []byte("\n"))
	}
	return s.lines[number-1]
}
