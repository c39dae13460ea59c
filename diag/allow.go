package diag

import (
	"slices"
	"strings"
)

// Allowed are the codes of the errors that a user accepts. Each is then a
// warning, wherever the work can go on in a defined way.
type Allowed []string

// Allowable returns the codes that have a defined recovery. docs/problems.md gives each.
func Allowable() []string {
	return []string{
		CodeBadRefinement,
		CodeChecksum,
		CodeConstraint,
		CodeDuplicateKey,
		CodeDuplicateName,
		CodeInexactExport,
		CodeInexactPackage,
		CodeLeftOut,
		CodeMissingProperty,
		CodeUnknownCapability,
		CodeUnknownKey,
		CodeUnknownProperty,
		CodeUnknownRequirement,
		CodeWrongType,
	}
}

// Has reports whether errors of this code are accepted.
func (a Allowed) Has(code string) bool {
	return slices.Contains(a, code)
}

// Check returns an error for each code that is not Allowable.
func (a Allowed) Check() (problems Problems) {
	for _, code := range a {
		if !slices.Contains(Allowable(), code) {
			problems = append(problems, Problem{
				Code:    CodeInvalidArgument,
				Message: `errors of the code "` + code + `" cannot be allowed`,
				Hint:    "the codes that can are " + strings.Join(Allowable(), ", "),
			})
		}
	}
	return problems
}

// Judge takes a problem that its finder can recover from. An error becomes a
// warning if its code is allowed, and otherwise gets a hint that names the flag.
func (a Allowed) Judge(p Problem) Problem {
	switch {
	case p.Severity == Warning:
	case a.Has(p.Code):
		p.Severity = Warning
	default:
		p.Hint = strings.TrimPrefix(p.Hint+"\n--allow "+p.Code+" makes this a warning", "\n")
	}
	return p
}

// Strict returns the problems as errors, except for the warnings of an allowed code.
func (a Allowed) Strict(problems Problems) Problems {
	problems = slices.Clone(problems)
	for i, p := range problems {
		if !a.Has(p.Code) {
			problems[i].Severity = Error
		}
	}
	return problems
}
