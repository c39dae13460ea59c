// Package spell finds the name that a user most likely meant.
package spell

import (
	"fmt"
	"strings"
)

// Longer names are not typing slips, and comparing them is quadratic.
const longestName = 200

// Nearest returns the candidate closest to word, or "" if none is close.
// Ties go to the earlier candidate.
func Nearest(word string, candidates []string) string {
	if len(word) > longestName {
		return ""
	}
	wanted := []rune(strings.ToLower(word))
	nearest, limit := "", min((len(wanted)+1)/3, 3)
	for _, candidate := range candidates {
		if candidate == word || abs(len(candidate)-len(word)) > 4*limit {
			continue
		}
		if d := distance(wanted, []rune(strings.ToLower(candidate)), limit); d <= limit {
			if d == 0 {
				return candidate
			}
			nearest, limit = candidate, d-1
		}
	}
	return nearest
}

// Hint returns a question that offers the nearest candidate, or "".
func Hint(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return ""
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b. It gives up once that is sure to pass limit.
func distance(a, b []rune, limit int) int {
	if abs(len(a)-len(b)) > limit {
		return limit + 1
	}
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		least := i
		for j := 1; j <= len(b); j++ {
			change := previous[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
			least = min(least, row[j])
		}
		if least > limit {
			return limit + 1
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}

func abs(n int) int {
	return max(n, -n)
}
