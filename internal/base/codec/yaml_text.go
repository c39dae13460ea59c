package codec

import (
	"strings"

	"github.com/partitura/partitura/internal/base/lazy"
)

// Style is a way to lay out YAML. The zero value is that of a Clout.
type Style uint8

const (
	// Source is for a file that people go on to edit: it has short lines, and a blank one between sections.
	Source Style = iota + 1
	// Manifest is for Kubernetes: block style throughout, each scalar on one line, and no entry for an empty list.
	Manifest
	// Line puts everything on one line, and does not end it.
	Line

	sourceRoom = 72
	// keyMark starts what Key makes. It is not UTF-8, so no text has it.
	keyMark = "\xff"
)

// YAMLText returns plain data as YAML.
func YAMLText(datum any, style Style) string {
	var text strings.Builder
	e := &encoder{w: &text, style: style}
	if style == Line {
		e.yamlFlow(datum, true)
	} else {
		e.yamlDocument(datum)
	}
	e.flush()
	return text.String()
}

// Key returns a map's key that YAMLText writes as datum, which need not be text.
func Key(datum any) string {
	if text, ok := datum.(string); ok {
		return text
	}
	return keyMark + YAMLText(datum, Line)
}

func (e *encoder) standsInline(datum any) bool {
	switch e.style {
	case Source:
		return fits(datum, sourceRoom)
	case Manifest:
		return fits(datum, 0)
	}
	return isInline(datum)
}

// plainInManifest matches names, paths, images and quantities.
var plainInManifest = lazy.Regexp(`^([A-Za-z/][\w./-]*([:@][\w./-]+)*|[1-9]\d*([kmMGT]|[KMGT]i))$`)

func (s Style) isPlain(text string, flow bool) bool {
	if s != Manifest {
		return isPlain(text, flow)
	}
	// Some readers take e5 for a number.
	isExponent := len(text) > 1 && text[0]|0x20 == 'e' && strings.Trim(text[1:], "0123456789") == ""
	return plainInManifest().MatchString(text) && !isReserved(text) && !isExponent
}
