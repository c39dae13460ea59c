package bpel4chor

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// element is an XML element with its place.
type element struct {
	name       xml.Name
	attributes []xml.Attr
	children   []*element
	text       []byte
	// source is the element as it is written.
	source []byte
	file   *File
	at     diag.Range
	// isRead is set once the importer has made something of it.
	isRead bool
}

// attribute returns an attribute that has no namespace, or "". Like the other methods, it takes nil.
func (e *element) attribute(name string) string {
	return e.attributeIn("", name)
}

func (e *element) attributeIn(space, name string) string {
	if e == nil {
		return ""
	}
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name && attribute.Name.Space == space {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}

// all yields the elements at the end of a path of local names, and marks those on the way as read.
func (e *element) all(path ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		if e == nil {
			return
		}
		if len(path) == 0 {
			yield(e)
			return
		}
		for _, child := range e.children {
			if child.name.Local != path[0] {
				continue
			}
			child.isRead = true
			for found := range child.all(path[1:]...) {
				if !yield(found) {
					return
				}
			}
		}
	}
}

func (e *element) first(path ...string) *element {
	for found := range e.all(path...) {
		return found
	}
	return nil
}

func (e *element) content() string {
	if e == nil {
		return ""
	}
	return string(bytes.TrimSpace(e.text))
}

// localName drops a QName's prefix. Real files disagree on namespaces too often to compare them.
func localName(name string) string {
	return name[strings.LastIndexByte(name, ':')+1:]
}

// decode returns a file as UTF-8.
func decode(src []byte) []byte {
	src = yamltree.Decode(src)
	declaration, _, _ := bytes.Cut(src[:min(len(src), 200)], []byte("?>"))
	declaration = bytes.ToLower(declaration)
	if bytes.HasPrefix(declaration, []byte("<?xml")) && (bytes.Contains(declaration, []byte("iso-8859-1\"")) ||
		bytes.Contains(declaration, []byte("iso-8859-1'")) || bytes.Contains(declaration, []byte("windows-1252"))) {
		if text, err := charmap.Windows1252.NewDecoder().Bytes(src); err == nil {
			return text
		}
	}
	return src
}

// cursor turns offsets, which only grow, into lines and columns.
type cursor struct {
	src                  []byte
	offset, line, column int
}

func (c *cursor) rangeAt(file *File, offset, length int) diag.Range {
	passed := c.src[c.offset:offset]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		c.line += bytes.Count(passed, []byte("\n"))
		c.column, passed = 0, passed[last+1:]
	}
	c.offset, c.column = offset, c.column+utf8.RuneCount(passed)
	return diag.Range{File: file.Display, Line: c.line + 1, Column: c.column + 1, Length: length}
}

// parse reads a file that has been decoded. It expands no entities but XML's own, and fetches nothing.
// budget is the number of elements that may still be read.
func parse(file *File, budget *int) (*element, *diag.Problem) {
	decoder := xml.NewDecoder(bytes.NewReader(file.Data))
	decoder.CharsetReader = func(charset string, text io.Reader) (io.Reader, error) {
		switch strings.ToLower(charset) {
		case "utf8", "utf-16", "utf-16le", "utf-16be", "us-ascii", "iso-8859-1", "windows-1252":
			return text, nil
		}
		return nil, errors.New("save the file as UTF-8")
	}
	place := cursor{src: file.Data}
	document := &element{}
	open := []*element{document}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		fail := func(code, message string) (*element, *diag.Problem) {
			return nil, &diag.Problem{Code: code, Message: message, Range: place.rangeAt(file, start, 1)}
		}
		switch {
		case errors.Is(err, io.EOF) && len(document.children) == 1:
			return document.children[0], nil
		case errors.Is(err, io.EOF):
			return fail(diag.CodeSyntax, "the file is not valid XML: it needs one root element")
		case err != nil:
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				err = errors.New(syntax.Msg)
			}
			return fail(diag.CodeSyntax, "the file is not valid XML: "+strings.TrimPrefix(err.Error(), "xml: "))
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if *budget--; *budget < 0 {
				return fail(diag.CodeLimit, fmt.Sprintf("the choreography has too many elements: the limit is %d", MaxElements))
			}
			if len(open) > MaxDepth {
				return fail(diag.CodeLimit, fmt.Sprintf("elements are nested too deeply: the limit is %d levels", MaxDepth))
			}
			source := file.Data[start:]
			tag := source[:max(1, bytes.IndexAny(source, " \t\r\n/>"))]
			child := &element{name: token.Name, attributes: token.Attr, source: source, file: file, at: place.rangeAt(file, start, utf8.RuneCount(tag))}
			parent.children = append(parent.children, child)
			open = append(open, child)
		case xml.EndElement:
			rest := len(file.Data) - int(decoder.InputOffset())
			parent.source = parent.source[:len(parent.source)-rest]
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
}
