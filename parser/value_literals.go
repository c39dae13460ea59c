package parser

import (
	"errors"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// newReaders returns how the file reads a value where no function may stand, and where one may.
func (f valueReader) newReaders() (literals, withCalls values.Reader) {
	literals = values.Reader{
		Lenient:        f.dialect.lenient,
		QuietStrings:   f.quirks.Has(quirk.LooseStrings),
		YAMLTimestamps: f.quirks.Has(quirk.LooseTimestamps),
		Foreign:        f.isImport || f.isSDC(),
		Octal:          f.dialect.lenient,
		Given:          f.needSchema,
		Unescape:       f.dialect.dollarCalls,
		Report:         func(problem diag.Problem) { f.problems = append(f.problems, problem) },
	}
	withCalls = literals
	withCalls.Call, withCalls.Validate = f.call, f.testLiteral
	withCalls.Judge = func(problem diag.Problem) diag.Problem { return f.allowed.Judge(problem) }
	return literals, withCalls
}

// read reads a value by its schema, and checks what can be checked without the graph.
func (f valueReader) read(n *node, s *values.Schema, what string) *values.Value {
	f.settle()
	f.editor.offerValue(n, s)
	before := len(f.problems)
	value := f.callReader.Read(n, s, what)
	if f.isSDC() && !values.IsValid(value) && f.excusesAll(before, "the value is kept as it is written") {
		return f.literalReader.Read(n, nil, what)
	}
	return value
}

// readLiteral reads a value where no function may stand.
func (f valueReader) readLiteral(n *node, s *values.Schema, what string) *values.Value {
	f.editor.offerValue(n, s)
	return f.literalReader.Read(n, s, what)
}

// try is like read, but returns nil in place of reporting an error, and drops warnings.
func (f valueReader) try(n *node, s *values.Schema) *values.Value {
	reader := f.callReader
	reader.Validate = nil
	return f.tryWith(reader, n, s)
}

func (f valueReader) tryWith(reader values.Reader, n *node, s *values.Schema) *values.Value {
	f.settle()
	fits := true
	reader.Judge = nil
	reader.Report = func(problem diag.Problem) { fits = fits && problem.Severity != diag.Error }
	if value := reader.Read(n, s, ""); fits {
		return value
	}
	return nil
}

func (r *run) testLiteral(validator *values.Value, subject any, s *values.Schema) string {
	if r.pending.await(validator); !validator.Has(graph.CallKey) && validator.Get(graph.PrimitiveKey) != false {
		// Its arguments are still being read, or it is faulty and has been reported.
		return ""
	}
	needs, err := eval.TestLiteral(validator, subject, s, r.table)
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		r.problems = append(r.problems, problem)
	}
	return needs
}

func (f *file) unescape(name string) string {
	if f.dialect.dollarCalls && strings.HasPrefix(name, "$$") {
		return name[1:]
	}
	return name
}
