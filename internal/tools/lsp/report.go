package lsp

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/partitura/partitura/diag"
)

// report gathers the problems of all open templates, by file.
type report struct {
	locator
	diagnostics map[uri.URI][]protocol.Diagnostic
	// seen keeps a file that two templates import from having its problems twice.
	seen map[placedMessage]bool
}

type placedMessage struct {
	at      protocol.Location
	message string
}

func newReport(open documents) *report {
	return &report{newLocator(open), map[uri.URI][]protocol.Diagnostic{}, map[placedMessage]bool{}}
}

// add shows a problem whose own place cannot be opened on the first line of entry.
func (r *report) add(entry string, problem diag.Problem) {
	message := problem.Message
	at, ok := r.locate(problem.Range)
	if !ok {
		message = problem.Error()
		at, _ = r.locate(diag.Range{File: entry})
	}
	if ok && r.open[problem.Range.File] == nil && problem.Severity == diag.Error {
		r.pointAt(entry, problem)
	}
	if r.seen[placedMessage{at, message}] {
		return
	}
	r.seen[placedMessage{at, message}] = true

	var related []protocol.DiagnosticRelatedInformation
	for _, note := range problem.Notes {
		if place, ok := r.locate(note.Range); ok {
			related = append(related, protocol.DiagnosticRelatedInformation{Location: place, Message: note.Message})
		} else {
			message += "\nnote: " + diag.Problem{Range: note.Range, Message: note.Message}.Error()
		}
	}
	if problem.Hint != "" {
		message += "\nhint: " + problem.Hint
	}
	severity := protocol.DiagnosticSeverityError
	if problem.Severity == diag.Warning {
		severity = protocol.DiagnosticSeverityWarning
	}
	r.diagnostics[at.URI] = append(r.diagnostics[at.URI], protocol.Diagnostic{
		Range:              at.Range,
		Severity:           severity,
		Code:               protocol.String(problem.Code),
		Source:             protocol.NewOptional("tosca"),
		Message:            protocol.String(message),
		RelatedInformation: related,
	})
}

// pointAt tells entry of the first error in a file that is not open, where the user would not see it.
func (r *report) pointAt(entry string, problem diag.Problem) {
	r.add(entry, diag.Problem{
		Code:    problem.Code,
		Message: fmt.Sprintf("the imported file %q has errors", filepath.Base(problem.Range.File)),
		Range:   diag.Range{File: entry},
		Notes:   []diag.Note{{Message: problem.Message, Range: problem.Range}},
	})
}

// publish sends the problems of each open file, and of each other file where they have changed.
func (c *checker) publish(open documents, diagnostics map[uri.URI][]protocol.Diagnostic) {
	due := map[uri.URI]protocol.Optional[int32]{}
	for _, files := range []map[uri.URI][]protocol.Diagnostic{c.published, diagnostics} {
		for file := range files {
			if !reflect.DeepEqual(c.published[file], diagnostics[file]) {
				due[file] = protocol.Optional[int32]{}
			}
		}
	}
	for _, d := range open {
		due[d.uri] = protocol.NewOptional(d.version)
	}
	for _, file := range slices.Sorted(maps.Keys(due)) {
		c.send(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{
			URI: file, Version: due[file], Diagnostics: append([]protocol.Diagnostic{}, diagnostics[file]...),
		})
	}
	c.published = diagnostics
}
