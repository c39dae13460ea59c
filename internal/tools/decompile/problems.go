package decompile

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
)

// problemSet holds warnings without repeats.
type problemSet struct {
	problems diag.Problems
	seen     map[string]bool
}

func (s *problemSet) add(code string, at diag.Range, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	if !s.seen[message] {
		s.seen[message] = true
		s.problems = append(s.problems, diag.Problem{Severity: diag.Warning, Code: code, Message: message, Range: at})
	}
}

func refusal(at diag.Range, format string, args ...any) diag.Problem {
	return diag.Problem{Code: diag.CodeUnsupported, Range: at, Message: fmt.Sprintf(format, args...)}
}

func firstError(problems diag.Problems) diag.Problem {
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			return problem
		}
	}
	return diag.Problem{}
}

// list joins names for a message, and counts those past the first few.
func list(names []string) string {
	const most = 5
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%q", names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
