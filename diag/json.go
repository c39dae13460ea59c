package diag

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"
)

type jsonPlace struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Length  int    `json:"length,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

type jsonNote struct {
	Message string `json:"message"`
	jsonPlace
}

type jsonProblem struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
	jsonPlace
	Hint  string     `json:"hint,omitempty"`
	Notes []jsonNote `json:"notes,omitempty"`
}

// WriteJSON writes the problems as one JSON list; docs/problems.md gives its form.
func (ps Problems) WriteJSON(w io.Writer) error {
	list := make([]jsonProblem, len(ps))
	for i, p := range ps {
		list[i] = jsonProblem{Severity: p.Severity.String(), Code: p.Code, Message: p.Message, jsonPlace: newJSONPlace(p.Range, p.Excerpt), Hint: p.Hint}
		for _, note := range p.Notes {
			list[i].Notes = append(list[i].Notes, jsonNote{note.Message, newJSONPlace(note.Range, note.Excerpt)})
		}
	}
	return writeJSON(w, list)
}

func newJSONPlace(place Range, excerpt string) jsonPlace {
	// A file of one long line would otherwise be repeated for each of its problems.
	const longestExcerpt = 1000
	if place.Length == 0 && excerpt != "" {
		place.Length = utf8.RuneCountInString(newSnippet(excerpt, place).marked)
	}
	if len(excerpt) > longestExcerpt {
		excerpt = ""
	}
	return jsonPlace{place.File, place.Line, place.Column, place.Length, excerpt}
}

func writeJSON(w io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// encoding/json leaves DEL, the C1 controls and bidirectional marks raw.
	safe := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if r > '~' && IsUnprintable(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	_, err := w.Write(safe)
	return err
}
