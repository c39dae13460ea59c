package diag

import (
	"bytes"
	"maps"
	"slices"
)

// WithExcerpts returns the problems with the source line of each place filled
// in. read returns a file's text as UTF-8, or nil, and is called once a file.
func (ps Problems) WithExcerpts(read func(file string) []byte) Problems {
	wanted := map[string]wantedLines{}
	want := func(excerpt *string, place Range) {
		if *excerpt != "" || place.Line < 1 {
			return
		}
		if wanted[place.File] == nil {
			wanted[place.File] = wantedLines{}
		}
		wanted[place.File][place.Line] = append(wanted[place.File][place.Line], excerpt)
	}
	filled := slices.Clone(ps)
	for i := range filled {
		p := &filled[i]
		want(&p.Excerpt, p.Range)
		p.Notes = slices.Clone(p.Notes)
		for j := range p.Notes {
			want(&p.Notes[j].Excerpt, p.Notes[j].Range)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(wanted)) {
		wanted[file].fill(read(file))
	}
	return filled
}

// wantedLines holds the excerpts that wait for each line of one file.
type wantedLines map[int][]*string

func (wanted wantedLines) fill(text []byte) {
	for number := 1; len(wanted) > 0 && len(text) > 0; number++ {
		end := bytes.IndexAny(text, "\r\n")
		if end < 0 {
			end = len(text)
		}
		if excerpts := wanted[number]; excerpts != nil {
			line := string(text[:end])
			for _, excerpt := range excerpts {
				*excerpt = line
			}
			delete(wanted, number)
		}
		text = bytes.TrimPrefix(bytes.TrimPrefix(text[end:], []byte("\r")), []byte("\n"))
	}
}
