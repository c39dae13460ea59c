package lsp

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/source"
)

// question is a request about a place in an open file.
type question struct {
	reader reader
	open   documents
	// importer is the open file whose template this one is part of, or "".
	path, importer string
	lines          []string
	// The cursor is at a byte of a line, both counted from 0.
	line, offset int
}

func (w *workspace) question(params protocol.TextDocumentPositionParams) (q question, ok bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	path := pathOf(params.TextDocument.URI)
	d := w.open[path]
	if d == nil {
		return q, false
	}
	q = question{reader: w.reader, open: w.open, path: path, importer: w.importers[path], lines: splitLines(d.text)}
	q.line = int(min(params.Position.Line, uint32(len(q.lines)-1)))
	q.offset = offsetOf(q.lines[q.line], params.Position.Character)
	return q, true
}

// inspect asks the parser about a byte of the cursor's line, with lines as the text of the file.
func (q question) inspect(ctx context.Context, lines []string, offset int) spot {
	at := diag.Range{File: q.path, Line: q.line + 1, Column: utf8.RuneCountInString(q.lines[q.line][:offset]) + 1}
	ctx = source.WithBuffers(ctx, func(path string) ([]byte, bool) {
		if path == q.path {
			return joinLines(lines), true
		}
		if d := q.open[path]; d != nil {
			return joinLines(mend(ctx, splitLines(d.text), -1)), true
		}
		return nil, false
	})
	if q.importer != "" {
		if spot := q.reader.inspect(ctx, q.importer, at); spot.Range.Line > 0 {
			return spot
		}
	}
	return q.reader.inspect(ctx, q.path, at)
}

func (q question) spot(ctx context.Context) spot {
	return q.inspect(ctx, mend(ctx, q.lines, q.line), q.offset)
}

// hover answers in plain text, so that a description is never taken for markup.
func (q question) hover(ctx context.Context) any {
	spot := q.spot(ctx)
	meaning := spot.Meaning
	if meaning == nil {
		return nil
	}
	title := meaning.Kind + " " + meaning.Name
	if meaning.Detail != "" {
		title += ": " + meaning.Detail
	}
	paragraphs := []string{title, strings.TrimSpace(meaning.Description), strings.Join(meaning.facts, "\n")}
	paragraphs = slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" })
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(paragraphs, "\n\n")},
		Range:    new(rangeIn(q.lines, spot.Range)),
	}
}

func (q question) definition(ctx context.Context) any {
	if meaning := q.spot(ctx).Meaning; meaning != nil {
		if location, ok := newLocator(q.open).locate(meaning.place); ok {
			return &location
		}
	}
	return nil
}
