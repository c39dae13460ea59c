package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/yamltree"
)

// A file with more broken lines than this gets problems, and no other help.
const mostRepairs = 10

func joinLines(lines []string) []byte {
	return []byte(strings.Join(lines, "\n"))
}

// faultyLine returns the index of the line that keeps lines from being YAML, or -1.
func faultyLine(lines []string) int {
	root, problems := yamltree.Parse("", joinLines(lines))
	if root != nil {
		return -1
	}
	return min(max(problems[len(problems)-1].Range.Line, 1), len(lines)) - 1
}

// mend makes half-written lines YAML, by finishing or emptying them. Nothing
// else moves, so places in the result are places in the editor. The line at
// keep is not emptied.
func mend(ctx context.Context, lines []string, keep int) []string {
	lines = slices.Clone(lines)
	fault := faultyLine(lines)
	for range mostRepairs {
		if fault < 0 || ctx.Err() != nil {
			break
		}
		fault = repair(lines, fault, keep)
	}
	return lines
}

// repair changes the one line that gets the YAML reader furthest, and returns the next fault.
func repair(lines []string, fault, keep int) int {
	best, bestAt, next := "", -1, fault
	// A line that lacks its end is often noticed on the one after it.
	for _, at := range []int{fault, lineBefore(lines, fault)} {
		if at < 0 {
			continue
		}
		original := lines[at]
		repairs := []string{closed(original), strings.TrimRight(original, " ") + ":"}
		if at != keep {
			repairs = append(repairs, "")
		}
		for _, lines[at] = range repairs {
			if lines[at] == original {
				continue
			}
			after := faultyLine(lines)
			if after < 0 {
				return -1
			}
			if after > next {
				best, bestAt, next = lines[at], at, after
			}
		}
		lines[at] = original
	}
	if bestAt >= 0 {
		lines[bestAt] = best
		return next
	}
	if fault == keep {
		return -1
	}
	lines[fault] = ""
	return faultyLine(lines)
}

func lineBefore(lines []string, at int) int {
	for at--; at >= 0; at-- {
		if text := strings.TrimSpace(lines[at]); text != "" && text[0] != '#' {
			break
		}
	}
	return at
}

// closed ends the quotes and brackets that a line leaves open.
func closed(line string) string {
	code, awaited := scanLine(line)
	if len(awaited) == 0 {
		return line
	}
	slices.Reverse(awaited)
	return code + string(awaited)
}

// scanLine returns a line without its comment, and the characters that would end what it opens, outermost first.
func scanLine(line string) (code string, awaited []byte) {
	for i := 0; i < len(line); i++ {
		var innermost byte
		if len(awaited) > 0 {
			innermost = awaited[len(awaited)-1]
		}
		startsWord := i == 0 || strings.IndexByte(" \t[{,:", line[i-1]) >= 0
		switch c := line[i]; {
		case c == innermost && innermost != 0:
			awaited = awaited[:len(awaited)-1]
		case innermost == '"' && c == '\\':
			i++
		case isQuote(innermost) || !startsWord:
		case c == '#':
			return line[:i], awaited
		case isQuote(c):
			awaited = append(awaited, c)
		case c == '[':
			awaited = append(awaited, ']')
		case c == '{':
			awaited = append(awaited, '}')
		}
	}
	return line, awaited
}

func isQuote(c byte) bool {
	return c == '"' || c == '\''
}
