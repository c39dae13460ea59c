package xmltree

import (
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
)

// MaxProblems is how many errors a Report keeps, and how many warnings.
const MaxProblems = 200

// Report collects the problems of XML files.
type Report struct {
	Problems diag.Problems
	// Errors also counts those that were not kept.
	Errors int
	// Allowed are the errors that the user accepts, where a reader can go on.
	Allowed diag.Allowed
}

// Reported is a problem that can still be given a hint.
type Reported struct{ problem *diag.Problem }

// Hint says what to write instead.
func (r Reported) Hint(text string) { r.problem.Hint = text }

// Add keeps a problem, unless there are very many of its severity.
func (r *Report) Add(problem diag.Problem) Reported {
	count := len(r.Problems) - min(r.Errors, MaxProblems)
	if problem.Severity == diag.Error {
		count = r.Errors
		r.Errors++
	}
	if count >= MaxProblems {
		return Reported{&problem}
	}
	r.Problems = append(r.Problems, problem)
	return Reported{&r.Problems[len(r.Problems)-1]}
}

// Errorf reports an error at an element.
func (r *Report) Errorf(at *Element, code, format string, arguments ...any) Reported {
	return r.Add(diag.Problem{Code: code, Range: at.At, Message: fmt.Sprintf(format, arguments...)})
}

// Warnf reports a warning at an element.
func (r *Report) Warnf(at *Element, code, format string, arguments ...any) Reported {
	return r.Add(diag.Problem{Severity: diag.Warning, Code: code, Range: at.At, Message: fmt.Sprintf(format, arguments...)})
}

// Recoverf reports an error that is a warning if its code is Allowed.
func (r *Report) Recoverf(at *Element, code, format string, arguments ...any) {
	r.Add(r.Allowed.Judge(diag.Problem{Code: code, Range: at.At, Message: fmt.Sprintf(format, arguments...)}))
}

// Unknown reports a name that is not one of the known ones.
func (r *Report) Unknown(at *Element, code, message, name string, known func() []string) {
	if problem := r.Errorf(at, code, "%s", message); r.Errors <= MaxProblems {
		problem.Hint(spell.Hint(name, known()))
	}
}

// Required returns an attribute, or reports that it is missing.
func (r *Report) Required(e *Element, name string) string {
	value := e.Attribute(name)
	if value == "" {
		r.Errorf(e, diag.CodeMissingKey, "the %s needs the attribute %q", e.Name.Local, name)
	}
	return value
}
