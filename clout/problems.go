package clout

import (
	"errors"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
)

const (
	toscaVersionKey = "tosca_definitions_version"
	compileFirst    = "make a Clout of it with `tosca compile`"
)

func problemsOf(flaws []graph.Flaw) diag.Problems {
	problems := make(diag.Problems, len(flaws))
	for i, f := range flaws {
		problems[i] = f.Problem
	}
	return problems
}

func locate(flaws []graph.Flaw, name, src string) diag.Problems {
	problems, find := problemsOf(flaws), codec.Locator(name, src)
	for i, f := range flaws {
		problems[i].Range = find(f.Path)
	}
	return problems.WithExcerpts(func(string) []byte { return []byte(src) })
}

// discreet drops the quoted lines that may hold a secret. In a coerced Clout that is any line.
func discreet(err error, src string) error {
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return secret.Unquote(problems, strings.Contains(src, graph.CoercedKey))
	}
	return err
}

func notAClout(datum any) graph.Flaw {
	f := graph.Flaw{Problem: diag.Problem{Code: diag.CodeInvalidClout}}
	switch root, isMap := datum.(*data.Map); {
	case root.Has(toscaVersionKey):
		f.Path = codec.Path{toscaVersionKey}
		f.Problem.Message, f.Problem.Hint = "this is a TOSCA template, not a Clout", compileFirst
	case isMap:
		f.Problem.Message = `this is not a Clout, or only the start of one: it has neither "metadata" nor "vertexes"`
	case datum == nil:
		f.Problem.Message = "expected a Clout, but the input is empty"
	default:
		f.Problem.Message = "this is not a Clout: it is " + graph.Describe(datum) + ", and a Clout is a map"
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
