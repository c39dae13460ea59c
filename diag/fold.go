package diag

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// WriteFolded is like WriteText, with one line for all the warnings of each imported file.
func (ps Problems) WriteFolded(w io.Writer, colour bool) error {
	var shown Problems
	byFile := map[string]Problems{}
	for _, p := range ps {
		if p.Imported && p.Severity == Warning {
			byFile[p.Range.File] = append(byFile[p.Range.File], p)
		} else {
			shown = append(shown, p)
		}
	}
	t := textWriter{colour: colour}
	var lines strings.Builder
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		lines.WriteString(t.problem(byFile[file].folded()))
	}
	if lines.Len() > 0 {
		lines.WriteString("\n")
	}
	return t.write(w, lines.String(), shown, ps.count())
}

// folded sums up the warnings of one file, with the commonest code first.
func (ps Problems) folded() Problem {
	if len(ps) == 1 {
		return Problem{Severity: Warning, Code: ps[0].Code, Range: ps[0].Range, Message: ps[0].Message}
	}
	counts := map[string]int{}
	for _, p := range ps {
		counts[p.Code]++
	}
	codes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	const mostCodes = 3
	if len(codes) > mostCodes {
		codes = append(codes[:mostCodes], ellipsis)
	}
	message := fmt.Sprintf("%s in this import (%s); -v shows them", ps.count(), strings.Join(codes, ", "))
	return Problem{Severity: Warning, Range: Range{File: ps[0].Range.File}, Message: message}
}
