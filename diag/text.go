package diag

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// The terminal's codes for the styles in use.
const (
	bold   = "1"
	red    = "1;31"
	yellow = "1;33"
	cyan   = "1;36"
	faint  = "2"
)

// WriteText writes the problems for a person to read, the errors last, and then
// how many there are. It writes nothing if there are none.
func (ps Problems) WriteText(w io.Writer, colour bool) error {
	return textWriter{colour: colour}.write(w, "", ps, ps.count())
}

func (t textWriter) write(w io.Writer, lead string, problems Problems, count string) error {
	if count == "" {
		return nil
	}
	// The writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(lead)
	for _, severity := range []Severity{Warning, Error} {
		for _, p := range problems {
			if p.Severity == severity {
				_, _ = out.WriteString(t.problem(p) + "\n")
			}
		}
	}
	_, _ = out.WriteString(t.styled(bold, count) + "\n")
	return out.Flush()
}

func (ps Problems) count() string {
	counts := map[Severity]int{}
	for _, p := range ps {
		counts[p.Severity]++
	}
	var parts []string
	for _, severity := range []Severity{Error, Warning} {
		if count := counts[severity]; count == 1 {
			parts = append(parts, "1 "+severity.String())
		} else if count > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", count, severity))
		}
	}
	return strings.Join(parts, ", ")
}

type textWriter struct {
	colour bool
}

func (t textWriter) styled(style, text string) string {
	if !t.colour || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t textWriter) problem(p Problem) string {
	style, label := red, p.Severity.String()
	if p.Severity == Warning {
		style = yellow
	}
	if p.Code != "" {
		label += "[" + Printable(p.Code) + "]"
	}
	var text strings.Builder
	text.WriteString(t.place(p.Range) + t.styled(style, label+":") + " " + t.styled(bold, indented(p.Message)) + "\n")
	text.WriteString(t.excerpt(p.Excerpt, p.Range, style))
	for _, note := range p.Notes {
		text.WriteString("  " + t.place(note.Range) + t.styled(cyan, "note:") + " " + indented(note.Message) + "\n")
		text.WriteString(t.excerpt(note.Excerpt, note.Range, cyan))
	}
	for hint := range strings.Lines(p.Hint) {
		text.WriteString("  " + t.styled(cyan, "hint:") + " " + indented(hint) + "\n")
	}
	return text.String()
}

func (t textWriter) place(r Range) string {
	if place := r.String(); place != "" {
		return t.styled(bold, Printable(place)+":") + " "
	}
	return ""
}

// indented keeps a message's further lines from passing for problems of their own.
func indented(message string) string {
	lines := strings.Split(strings.TrimRight(message, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n    ")
}

func (t textWriter) excerpt(line string, place Range, style string) string {
	if line == "" || place.Line == 0 {
		return ""
	}
	s := newSnippet(line, place)
	before, marked, after := Printable(s.before), Printable(s.marked), Printable(s.after)
	if s.cutStart {
		before = ellipsis + before
	}
	if s.cutEnd {
		after += ellipsis
	}
	number := fmt.Sprintf("%5s |", strconv.Itoa(place.Line))
	text := t.styled(faint, number) + " " + before + marked + after + "\n"
	if place.Column == 0 {
		return text
	}
	margin := t.styled(faint, fmt.Sprintf("%*s", len(number), "|"))
	return text + margin + " " + strings.Repeat(" ", columns(before)) + t.styled(style, strings.Repeat("^", max(1, columns(marked)))) + "\n"
}
