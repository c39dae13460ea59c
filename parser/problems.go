package parser

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
)

// reported is the problem that was just reported, for adding a hint or a note at once.
type reported diag.Problem

func (r *run) report(severity diag.Severity, at *node, code, hint, message string) *reported {
	r.problems = append(r.problems, diag.Problem{Severity: severity, Code: code, Message: message, Range: at.Range(), Hint: hint})
	return (*reported)(&r.problems[len(r.problems)-1])
}

func (r *run) errorf(at *node, code, format string, args ...any) *reported {
	return r.report(diag.Error, at, code, "", fmt.Sprintf(format, args...))
}

func (r *run) warnf(at *node, code, format string, args ...any) *reported {
	return r.report(diag.Warning, at, code, "", fmt.Sprintf(format, args...))
}

// excuses judges an error that the caller can recover from, and reports whether it is to do so.
func (f *file) excuses(problem *reported) bool {
	*problem = reported(f.allowed.Judge(diag.Problem(*problem)))
	return problem.Severity == diag.Warning
}

// excusesImport is excuses for an error whose meaning is so plain that an import may always have it.
func (f *file) excusesImport(problem *reported) bool {
	if f.isImport {
		problem.Severity = diag.Warning
	}
	return f.excuses(problem)
}

// excusesAll makes warnings of the errors since an earlier count of problems, and reports whether there were any.
func (r *run) excusesAll(since int, consequence string) (found bool) {
	for i := since; i < len(r.problems); i++ {
		if problem := &r.problems[i]; problem.Severity == diag.Error && problem.Code != diag.CodeLimit {
			problem.Severity, problem.Notes, found = diag.Warning, append(problem.Notes, diag.Note{Message: consequence}), true
		}
	}
	return found
}

// allowedIn returns the errors that are only warnings in a file.
func (r *run) allowedIn(isImport bool) diag.Allowed {
	if isImport {
		return slices.Concat(r.allow, diag.Allowed{diag.CodeUnknownKey, diag.CodeDuplicateKey})
	}
	return r.allow
}

// Past this many hints a template is not a few slips away from right, and
// looking for near names would take quadratic time.
const mostHints = 200

// mayHint counts a search for a near name. Imports have a count of their own, so they cannot use up the user's.
func (r *run) mayHint() bool {
	count := &r.hints.own
	if r.reach.current != nil {
		count = &r.hints.imported
	}
	// Many searches find that nothing is wrong.
	if len(r.problems) > r.hints.problems {
		*count++
		r.hints.problems = len(r.problems)
	}
	return *count <= mostHints
}

type hintCounts struct {
	own, imported int
	// problems is how many there were at the last search.
	problems int
}

func (r *run) hint(word string, candidates func() []string) string {
	if !r.mayHint() {
		return ""
	}
	return spell.Hint(word, candidates())
}

// unknown reports a name that is none of the candidates.
func (r *run) unknown(name *node, code, message string, candidates func() []string) *reported {
	r.editor.offerNames(name, candidates)
	return r.report(diag.Error, name, code, r.hint(name.Text, candidates), message)
}

func note(problem *reported, at diag.Range, message string) {
	problem.Notes = append(problem.Notes, diag.Note{Message: message, Range: at})
}

// named returns a thing's kind and name, for a message.
func named(kind, name string) string {
	return kind + ` "` + escaped(name) + `"`
}

// memberOf is like named, for a part of owner.
func memberOf(kind, name, owner string) string {
	return kind + ` "` + escaped(name) + `" of ` + owner
}

// escaped returns what strconv.Quote puts between the quotes, which for nearly every name is the name.
func escaped(name string) string {
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted := strconv.Quote(name)
			return quoted[1 : len(quoted)-1]
		}
	}
	return name
}

// nearest returns the defined name that was most likely meant, or "".
func (r *run) nearest(name string, defs *definitions) string {
	if !r.mayHint() {
		return ""
	}
	return spell.Nearest(name, defs.Keys())
}

// bendf reports what the specification forbids but real 1.x templates and imports do, with a plain meaning.
func (f *file) bendf(at *node, code, format string, args ...any) *reported {
	return f.report(f.bendSeverity(), at, code, "", fmt.Sprintf(format, args...))
}

func (f *file) bendSeverity() diag.Severity {
	if f.dialect.lenient || f.isImport {
		return diag.Warning
	}
	return diag.Error
}

// unknownCodes holds the code of an unknown name, by the kind of thing that it should name.
var unknownCodes = map[string]string{
	"attribute": diag.CodeUnknownAttribute, "capability": diag.CodeUnknownCapability, "input": diag.CodeUnknownInput,
	"interface": diag.CodeUnknownInterface, "output": diag.CodeUnknownOutput, "parameter": diag.CodeUnknownInput,
	"property": diag.CodeUnknownProperty, "requirement": diag.CodeUnknownRequirement,
}
