package clout

import (
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
)

const (
	toscaVersionKey = "tosca_definitions_version"
	compileFirst    = "make a Clout of it with `tosca compile`"
)

// flaw is a problem whose place is known as a path.
type flaw struct {
	path    codec.Path
	problem diag.Problem
}

func problemsOf(flaws []flaw) diag.Problems {
	problems := make(diag.Problems, len(flaws))
	for i, f := range flaws {
		problems[i] = f.problem
	}
	return problems
}

func locate(flaws []flaw, name, src string) diag.Problems {
	problems, find := problemsOf(flaws), codec.Locator(name, src)
	for i, f := range flaws {
		problems[i].Range = find(f.path)
	}
	return problems.WithExcerpts(func(string) []byte { return []byte(src) })
}

func notAClout(datum any) flaw {
	f := flaw{problem: diag.Problem{Code: diag.CodeInvalidClout}}
	switch root, isMap := datum.(*data.Map); {
	case root.Has(toscaVersionKey):
		f.path = codec.Path{toscaVersionKey}
		f.problem.Message, f.problem.Hint = "this is a TOSCA template, not a Clout", compileFirst
	case isMap:
		f.problem.Message = `this is not a Clout, or only the start of one: it has neither "metadata" nor "vertexes"`
	case datum == nil:
		f.problem.Message = "expected a Clout, but the input is empty"
	default:
		f.problem.Message = "this is not a Clout: it is " + kindOf(datum) + ", and a Clout is a map"
	}
	return f
}

// explainUnreadable replaces the complaint about an archive's bytes.
func explainUnreadable(name, src string, err error) error {
	const zip, gzip = "PK\x03\x04", "\x1f\x8b"
	if !strings.HasPrefix(src, zip) && !strings.HasPrefix(src, gzip) {
		return err
	}
	return diag.Problems{{
		Code:    diag.CodeInvalidClout,
		Message: "this is an archive, not a Clout",
		Range:   diag.Range{File: name},
		Hint:    "if it is a CSAR, " + compileFirst,
	}}
}

func kindOf(datum any) string {
	switch datum.(type) {
	case *data.Map:
		return "a map"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case int64:
		return "an integer"
	case uint64:
		return "an integer that is too large"
	case float64:
		return "a float"
	}
	return "null"
}
