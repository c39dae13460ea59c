package yamltree

import (
	"fmt"

	"github.com/partitura/partitura/diag"
)

// maxProblems keeps a file of a million equal keys from giving a million errors.
const maxProblems = 100

// reporter collects the problems of one file.
type reporter struct {
	problems           diag.Problems
	duplicates, others int
	// stopped is set by a problem after which there is no tree.
	stopped bool
}

func (r *reporter) report(p diag.Problem) {
	// Duplicates may be forgiven, so they must not hide other problems.
	count := &r.others
	if p.Code == diag.CodeDuplicateKey {
		count = &r.duplicates
	}
	switch *count++; {
	case *count <= maxProblems:
		r.problems = append(r.problems, p)
	case *count == maxProblems+1:
		r.problems = append(r.problems, diag.Problem{
			Code: diag.CodeLimit, Range: p.Range,
			Message: fmt.Sprintf("more than %d problems in this file's YAML; the rest are not shown", maxProblems),
		})
	}
}

func (r *reporter) stop(p diag.Problem) {
	if !r.stopped {
		r.problems, r.stopped = append(r.problems, p), true
	}
}

// clip shortens a user's text for a message.
func clip(text string) string {
	const most = 60
	count := 0
	for i := range text {
		if count++; count > most {
			return text[:i] + "..."
		}
	}
	return text
}
