package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// The compiler counts lines and characters from 1. The protocol counts from 0, and in UTF-16 units.

func splitLines(text string) []string {
	text = strings.TrimPrefix(text, "\uFEFF")
	return strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
}

func unitsIn(text string) (units uint32) {
	for _, c := range text {
		units += uint32(utf16.RuneLen(c))
	}
	return units
}

// offsetOf returns the byte that lies so many units into a line, or the line's end.
func offsetOf(line string, units uint32) int {
	passed := uint32(0)
	for offset, c := range line {
		if passed >= units {
			return offset
		}
		passed += uint32(utf16.RuneLen(c))
	}
	return len(line)
}

func rangeIn(lines []string, r diag.Range) protocol.Range {
	number := min(max(r.Line, 1), len(lines)) - 1
	line := []rune(lines[number])
	start, end := 0, len(line)
	if r.Column > 0 {
		start = min(r.Column-1, len(line))
		end = min(start+max(r.Length, 1), len(line))
	}
	return protocol.Range{
		Start: protocol.Position{Line: uint32(number), Character: unitsIn(string(line[:start]))},
		End:   protocol.Position{Line: uint32(number), Character: unitsIn(string(line[:end]))},
	}
}

// locator turns the compiler's places into the editor's, and reads each file once for that.
type locator struct {
	open  documents
	lines map[string][]string
}

func newLocator(open documents) locator {
	return locator{open, map[string][]string{}}
}

// locate fails for a place that an editor cannot open: in an archive, on the web, or none.
func (l locator) locate(r diag.Range) (protocol.Location, bool) {
	lines, known := l.lines[r.File]
	if !known {
		lines = l.read(r.File)
		l.lines[r.File] = lines
	}
	if lines == nil {
		return protocol.Location{}, false
	}
	if d := l.open[r.File]; d != nil {
		return protocol.Location{URI: d.uri, Range: rangeIn(lines, r)}, true
	}
	return protocol.Location{URI: uri.File(r.File), Range: rangeIn(lines, r)}, true
}

func (l locator) read(path string) []string {
	if d := l.open[path]; d != nil {
		return splitLines(d.text)
	}
	// A script can give a problem any place.
	if info, err := os.Stat(path); err != nil || !filepath.IsAbs(path) || !info.Mode().IsRegular() || info.Size() > yamltree.MaxSize {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return splitLines(string(yamltree.Decode(text)))
}
