package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// The limits of docs/limits.md.
const (
	// MaxElements bounds the elements of all the files that share a Budget.
	MaxElements = 1_000_000
	// MaxDepth bounds their nesting.
	MaxDepth = yamltree.MaxDepth
	// MaxAttributes bounds the attributes of one element, which are searched one by one.
	MaxAttributes = 1000
)

// Budget counts the elements that have been read.
type Budget struct{ used int }

// IsSpent reports whether the limit has been passed.
func (b *Budget) IsSpent() bool {
	return b.used > MaxElements
}

var (
	opening     = lazy.Regexp(`^\s*<[?!\pL_]`)
	declaration = lazy.Regexp(`^\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']*)`)
)

// IsXML reports whether a file starts as XML does.
func IsXML(src []byte) bool {
	return opening().Match(yamltree.Decode(src[:min(len(src), 1024)]))
}

// Decode returns a file as UTF-8, by its byte order mark, or else by the encoding that it declares.
func Decode(src []byte) []byte {
	if declared := declaration().FindSubmatch(src); declared != nil && !isUnicode(string(declared[1])) {
		if encoding, _ := ianaindex.IANA.Encoding(string(declared[1])); encoding != nil {
			src, _ = encoding.NewDecoder().Bytes(src)
		}
	}
	return yamltree.Decode(src)
}

// isUnicode takes ASCII for the part of UTF-8 that it is.
func isUnicode(charset string) bool {
	charset = strings.ToLower(charset)
	return strings.HasPrefix(charset, "utf") || strings.HasSuffix(charset, "ascii")
}

// alreadyDecoded accepts the encodings that Decode has dealt with.
func alreadyDecoded(charset string, text io.Reader) (io.Reader, error) {
	if encoding, _ := ianaindex.IANA.Encoding(charset); encoding == nil && !isUnicode(charset) {
		return nil, errors.New("save the file as UTF-8")
	}
	return text, nil
}

// cursor turns offsets, which only grow, into lines and columns.
type cursor struct {
	text   []byte
	offset int
	at     diag.Range
}

func (c *cursor) rangeOf(start, end int) diag.Range {
	passed := c.text[c.offset:start]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		c.at.Line += bytes.Count(passed, []byte("\n"))
		c.at.Column, passed = 1, passed[last+1:]
	}
	c.offset = start
	c.at.Column += utf8.RuneCount(passed)
	c.at.Length = max(1, utf8.RuneCount(c.text[start:end]))
	return c.at
}

// Parse reads what Decode returned, and gives its root element.
func Parse(file string, text []byte, budget *Budget) (*Element, *diag.Problem) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = alreadyDecoded
	place := cursor{text: text, at: diag.Range{File: file, Line: 1, Column: 1}}
	document := &Element{}
	open, depth := document, 0
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		end := int(decoder.InputOffset())
		fail := func(code, format string, arguments ...any) (*Element, *diag.Problem) {
			return nil, &diag.Problem{Code: code, Message: fmt.Sprintf(format, arguments...), Range: place.rangeOf(start, start)}
		}
		switch {
		case errors.Is(err, io.EOF) && len(document.Children) == 1:
			return document.Children[0], nil
		case errors.Is(err, io.EOF):
			return fail(diag.CodeSyntax, "the file is not valid XML: it needs one root element")
		case err != nil:
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				err = errors.New(syntax.Msg)
			}
			if start < len(text) && text[start] != '<' {
				// A fault in character data is where the decoder stopped.
				start = max(start, end-1)
			}
			return fail(diag.CodeSyntax, "the file is not valid XML: %s", strings.TrimPrefix(err.Error(), "xml: "))
		}
		switch token := token.(type) {
		case xml.StartElement:
			budget.used++
			switch depth++; {
			case budget.IsSpent():
				return fail(diag.CodeLimit, "there are too many XML elements: the limit is %d", MaxElements)
			case depth > MaxDepth:
				return fail(diag.CodeLimit, "elements are nested too deeply: the limit is %d levels", MaxDepth)
			case len(token.Attr) > MaxAttributes:
				return fail(diag.CodeLimit, "the element has too many attributes: the limit is %d", MaxAttributes)
			case repeatedIn(token.Attr) != "":
				return fail(diag.CodeSyntax, "the file is not valid XML: the element has the attribute %q twice", repeatedIn(token.Attr))
			}
			at := place.rangeOf(start, start+max(1, bytes.IndexAny(text[start:end], " \t\r\n/>")))
			child := &Element{Name: token.Name, Attributes: token.Attr, Parent: open, Source: text[start:], At: at, startTag: end - start}
			open.Children, open = append(open.Children, child), child
		case xml.EndElement:
			open.Source = open.Source[:len(open.Source)-(len(text)-end)]
			open, depth = open.Parent, depth-1
		case xml.CharData:
			if rest := bytes.TrimLeft(text[start:end], " \t\r\n"); open == document && len(rest) > 0 {
				start = end - len(rest)
				return fail(diag.CodeSyntax, "the file is not valid XML: there is text outside its root element")
			}
			open.Text = append(open.Text, token...)
		}
	}
}

// repeatedIn returns the name of an attribute that is given twice, or "".
func repeatedIn(attributes []xml.Attr) string {
	for i, attribute := range attributes {
		if slices.ContainsFunc(attributes[:i], func(earlier xml.Attr) bool { return earlier.Name == attribute.Name }) {
			return attribute.Name.Local
		}
	}
	return ""
}
