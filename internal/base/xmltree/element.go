// Package xmltree reads XML into a tree that keeps each element's position.
// It expands no entities but XML's own, and fetches nothing.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"iter"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/lazy"
)

// Element is an XML element with its place. Its methods take nil.
type Element struct {
	Name       xml.Name
	Attributes []xml.Attr
	Parent     *Element
	Children   []*Element
	// Text is all its own character data, and Source the element as it is written.
	Text, Source []byte
	At           diag.Range
	// IsRead is set once a reader has made something of it.
	IsRead bool

	// startTag is how many bytes of Source come before the content.
	startTag int
}

// Attribute returns an attribute that has no namespace, or "".
func (e *Element) Attribute(name string) string {
	return e.AttributeIn("", name)
}

// AttributeIn returns an attribute of the given namespace, or "".
func (e *Element) AttributeIn(space, name string) string {
	if e == nil {
		return ""
	}
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name && attribute.Name.Space == space {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}

// All yields the elements at the end of a path of local names, and marks those on the way as read.
func (e *Element) All(path ...string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		if len(path) == 0 {
			yield(e)
			return
		}
		for _, child := range e.Children {
			if child.Name.Local != path[0] {
				continue
			}
			child.IsRead = true
			for found := range child.All(path[1:]...) {
				if !yield(found) {
					return
				}
			}
		}
	}
}

// First returns the first of All, or nil.
func (e *Element) First(path ...string) *Element {
	for found := range e.All(path...) {
		return found
	}
	return nil
}

// Content returns the element's own text, without the space around it.
func (e *Element) Content() string {
	if e == nil {
		return ""
	}
	return string(bytes.TrimSpace(e.Text))
}

// LocalName drops the prefix of a qualified name.
func LocalName(name string) string {
	return name[strings.LastIndexByte(name, ':')+1:]
}

// Resolve reads a qualified name that is written in e. Its Space is empty if the prefix is not declared.
func (e *Element) Resolve(written string) xml.Name {
	local := LocalName(written)
	space, declaration := "", "xmlns"
	if prefix, hasPrefix := strings.CutSuffix(written, ":"+local); hasPrefix {
		space, declaration = "xmlns", prefix
	}
	for ; e != nil; e = e.Parent {
		if found := e.AttributeIn(space, declaration); found != "" {
			return xml.Name{Space: found, Local: local}
		}
	}
	return xml.Name{Local: local}
}

var writtenAttribute = lazy.Regexp(`([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')`)

// AttributeAt returns the place of an attribute's value, or else that of the element.
func (e *Element) AttributeAt(name string) diag.Range {
	for _, match := range writtenAttribute().FindAllSubmatchIndex(e.Source[:e.startTag], -1) {
		if string(e.Source[match[2]:match[3]]) == name {
			return e.rangeOf(max(match[4], match[6]), max(match[5], match[7]))
		}
	}
	return e.At
}

// ContentAt returns the place of the element's Content.
func (e *Element) ContentAt() diag.Range {
	inner := e.Source[e.startTag:]
	start := len(e.Source) - len(bytes.TrimLeft(inner, " \t\r\n"))
	if length := bytes.IndexAny(e.Source[start:], "<\r\n"); length > 0 {
		return e.rangeOf(start, start+length)
	}
	return e.At
}

func (e *Element) rangeOf(start, end int) diag.Range {
	place := cursor{text: e.Source, at: e.At}
	return place.rangeOf(start, end)
}
