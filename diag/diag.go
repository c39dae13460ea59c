// Package diag describes problems in a user's files: where they are, what
// caused them, and how they are shown.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Range is a stretch of one line of a source file. Line and Column count from
// 1, in characters. A zero Line means the whole file, and the zero Range means
// no place at all.
type Range struct {
	// File is a path or a URL, as the user knows it.
	File string
	// Line and Column are where the stretch starts.
	Line, Column int
	// Length counts its characters, and is zero where that is not known.
	Length int
}

// String returns file:line:column, without the parts that are unknown.
func (r Range) String() string {
	switch {
	case r.Line == 0:
		return r.File
	case r.Column == 0:
		return fmt.Sprintf("%s:%d", r.File, r.Line)
	}
	return fmt.Sprintf("%s:%d:%d", r.File, r.Line, r.Column)
}

// Severity says whether a problem stops the work.
type Severity int

const (
	// Error stops the work.
	Error Severity = iota
	// Warning does not.
	Warning
)

// String returns "error" or "warning".
func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// Problem is one fault in the input.
type Problem struct {
	// Severity is Error unless it is set.
	Severity Severity
	// Code names the kind of fault, such as "unknown-type". Codes are stable;
	// messages are not.
	Code string
	// Message names the thing and the cause.
	Message string
	// Range is where the fault is.
	Range Range
	// Hint says what to write instead. Each of its lines is one piece of advice.
	Hint string
	// Notes add detail, or point at the other places involved.
	Notes []Note
	// Excerpt is the source line of Range, where the source was at hand.
	Excerpt string
	// Imported is set if Range is in a file that the template imports.
	Imported bool
}

// Note is a further remark on a problem. Its Range may be zero.
type Note struct {
	// Message is the remark.
	Message string
	// Range is the place that it is about.
	Range Range
	// Excerpt is the source line of Range, where the source was at hand.
	Excerpt string
}

// Error returns the problem on one line.
func (p Problem) Error() string {
	if place := p.Range.String(); place != "" {
		return place + ": " + p.Message
	}
	return p.Message
}

// Problems is a list of problems. Functions return it as their error when it
// holds at least one of severity Error.
type Problems []Problem

// Error returns the problems, one to a line.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// HasErrors reports whether any problem is more than a warning.
func (ps Problems) HasErrors() bool {
	return slices.ContainsFunc(ps, func(p Problem) bool { return p.Severity == Error })
}

// Sorted returns the problems in order of place, each once. A warning that a
// later step has raised to an error stands as the error alone.
func (ps Problems) Sorted() Problems {
	compare := func(a, b Problem) int {
		return cmp.Or(
			cmp.Compare(a.Range.File, b.Range.File),
			cmp.Compare(a.Range.Line, b.Range.Line),
			cmp.Compare(a.Range.Column, b.Range.Column),
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Message, b.Message),
		)
	}
	sorted := slices.Clone(ps)
	slices.SortStableFunc(sorted, compare)
	type identity struct {
		file, message string
		line, column  int
	}
	seen := make(map[identity]bool, len(sorted))
	return slices.DeleteFunc(sorted, func(p Problem) bool {
		id := identity{p.Range.File, p.Message, p.Range.Line, p.Range.Column}
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}
