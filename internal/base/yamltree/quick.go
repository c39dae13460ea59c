package yamltree

import (
	"strings"
	"unicode/utf8"
)

// maxKeyLength is below the 1,024 characters that YAML allows a key without "?".
const maxKeyLength = 1000

// quickReader reads the YAML that nearly every file is made of, several times
// faster than the library: one document of block and flow collections, with no
// anchors, tags or complex keys. At anything else, and at every fault, it gives
// up and the library reads the file instead. So it must only never differ from
// the library, which FuzzQuickAgreesWithLibrary checks.
type quickReader struct {
	*builder
	// text ends in a line break, which was added if padded is set.
	text   string
	padded bool
	at     int
	// line is the number of the line that starts at lineStart, and indent its
	// indentation, or -1 at the end.
	line, lineStart, indent int
	// column is the number of characters between lineStart and counted.
	counted, column int
	// pending holds the items of the open collections.
	pending []*Node
	gaveUp  bool
}

// parseQuickly returns nil where the library is needed.
func parseQuickly(file string, src []byte, maxDepth int) *Node {
	text := strings.ReplaceAll(string(src), "\r\n", "\n")
	if strings.Contains(text, "\r") || strings.Contains(text, byteOrderMark) {
		return nil
	}
	if body, ok := strings.CutSuffix(text, "\n...\n"); ok {
		text = text[:len(body)+1]
	}
	padded := !strings.HasSuffix(text, "\n")
	if padded {
		text += "\n"
	}
	r := quickReader{builder: newBuilder(file, 0, maxDepth, 0), text: text, padded: padded, line: 1}
	r.skipBlank()
	if r.indent == 0 && strings.HasPrefix(text[r.at:], "---\n") {
		r.at += len("---")
		r.nextLine()
	}
	if r.indent < 0 {
		return nil
	}
	root := r.block(-1, 0)
	if r.gaveUp || r.indent >= 0 || r.problems != nil || root.IsScalar() {
		return nil
	}
	return root
}

// giveUp moves to the end, which ends every loop.
func (r *quickReader) giveUp() *Node {
	r.gaveUp, r.at, r.indent = true, len(r.text)-1, -1
	r.counted = r.at
	return &Node{}
}

// node returns a new node at the present place.
func (r *quickReader) node(kind Kind) *Node {
	r.column += utf8.RuneCountInString(r.text[r.counted:r.at])
	r.counted = r.at
	n := r.newNode(r.line, r.column+1)
	n.Kind = kind
	return n
}

func (r *quickReader) skipSpaces() {
	for r.text[r.at] == ' ' {
		r.at++
	}
}

func (r *quickReader) isBlank(at int) bool {
	return r.text[at] == ' ' || r.text[at] == '\n'
}

// atLineEnd skips spaces, and reports whether at most a comment is left.
func (r *quickReader) atLineEnd() bool {
	r.skipSpaces()
	return r.text[r.at] == '\n' || r.text[r.at] == '#' && (r.at == 0 || r.isBlank(r.at-1))
}

// breakLine moves to the start of the next line, and reports whether there is one.
func (r *quickReader) breakLine() bool {
	r.at += strings.IndexByte(r.text[r.at:], '\n')
	if r.at == len(r.text)-1 {
		r.indent = -1
		return false
	}
	r.at++
	r.line, r.lineStart, r.counted, r.column = r.line+1, r.at, r.at, 0
	return true
}

// skipBlank moves past blank lines and comments.
func (r *quickReader) skipBlank() {
	for r.atLineEnd() {
		if !r.breakLine() {
			return
		}
	}
	r.indent = r.at - r.lineStart
}

// nextLine moves from the end of a value to whatever comes next.
func (r *quickReader) nextLine() {
	if !r.atLineEnd() {
		r.giveUp()
	}
	r.skipBlank()
}

func (r *quickReader) atDash() bool {
	return r.text[r.at] == '-' && r.isBlank(r.at+1)
}

// finish gives a collection the items that were added since start.
func (r *quickReader) finish(n *Node, start int) *Node {
	n.Items = r.items.take(len(r.pending) - start)
	copy(n.Items, r.pending[start:])
	r.pending = r.pending[:start]
	if n.Kind == Map && !r.gaveUp {
		r.finishMap(n)
	}
	return n
}

// block reads a value that may be a block collection, inside one indented by
// outer, and moves to the next line's content.
func (r *quickReader) block(outer, depth int) *Node {
	indent := r.at - r.lineStart
	switch c := r.text[r.at]; {
	case depth >= r.maxDepth:
		return r.giveUp()
	case r.atDash():
		return r.blockList(indent, depth+1)
	case c == '[' || c == '{' || c == '|' || c == '>':
		return r.inline(outer, depth)
	}
	start := r.at
	first := r.lineScalar(false)
	if r.passColon(start) {
		return r.blockMap(first, indent, depth+1)
	}
	return r.continued(first, outer)
}

// passColon moves past the ": " after a key that began at start.
func (r *quickReader) passColon(start int) bool {
	r.skipSpaces()
	if r.text[r.at] != ':' || !r.isBlank(r.at+1) || r.at-start > maxKeyLength {
		return false
	}
	r.at++
	return true
}

func (r *quickReader) blockList(indent, depth int) *Node {
	n, start := r.node(List), len(r.pending)
	for r.indent = indent; r.indent == indent && r.atDash(); {
		r.at++
		item := r.afterIndicator(List, indent, depth)
		r.pending = append(r.pending, item)
	}
	return r.finish(n, start)
}

func (r *quickReader) blockMap(key *Node, indent, depth int) *Node {
	n, start := r.newNode(int(key.Line), int(key.Column)), len(r.pending)
	n.Kind = Map
	for {
		value := r.afterIndicator(Map, indent, depth)
		r.pending = append(r.pending, key, value)
		if r.indent != indent {
			return r.finish(n, start)
		}
		keyStart := r.at
		if key = r.lineScalar(false); !r.passColon(keyStart) {
			return r.giveUp()
		}
	}
}

// afterIndicator reads what follows the ":" or "-" in a collection of that kind.
func (r *quickReader) afterIndicator(kind Kind, indent, depth int) *Node {
	line, column := r.line, r.column+utf8.RuneCountInString(r.text[r.counted:r.at])+1
	var n *Node
	switch {
	case !r.atLineEnd() && kind == Map:
		n = r.inline(indent, depth)
	case !r.atLineEnd():
		n = r.block(indent, depth)
	default:
		if r.skipBlank(); r.indent > indent || r.indent == indent && kind == Map && r.atDash() {
			n = r.block(indent, depth)
		} else {
			n = r.newNode(line, column)
		}
	}
	if r.indent > indent {
		return r.giveUp()
	}
	return n
}

// inline reads a value that is no block collection, and moves to the next line's content.
func (r *quickReader) inline(outer, depth int) *Node {
	switch r.text[r.at] {
	case '[', '{':
		n := r.flow(outer, depth)
		r.nextLine()
		return n
	case '|', '>':
		return r.blockScalar(outer)
	}
	return r.continued(r.lineScalar(false), outer)
}

// flow reads a value inside brackets, or the brackets themselves.
func (r *quickReader) flow(outer, depth int) *Node {
	kind, closer := List, byte(']')
	if c := r.text[r.at]; c == '{' {
		kind, closer = Map, '}'
	} else if c != '[' {
		return r.lineScalar(true)
	}
	if depth >= r.maxDepth {
		return r.giveUp()
	}
	n, start := r.node(kind), len(r.pending)
	r.at++
	for r.nextInFlow(outer) != closer && !r.gaveUp {
		if kind == Map {
			r.flowKey(outer)
		}
		value := r.flow(outer, depth+1)
		r.pending = append(r.pending, value)
		if next := r.nextInFlow(outer); next == ',' {
			r.at++
		} else if next != closer {
			r.giveUp()
		}
	}
	if !r.gaveUp {
		r.at++
	}
	return r.finish(n, start)
}

func (r *quickReader) flowKey(outer int) {
	start := r.at
	key := r.lineScalar(true)
	if isJSON := key.Quoted && r.text[r.at] == ':' && r.at-start <= maxKeyLength; isJSON {
		r.at++
	} else if !r.passColon(start) {
		r.giveUp()
	}
	r.pending = append(r.pending, key)
	r.nextInFlow(outer)
}

// nextInFlow moves to the next token inside brackets, and returns its first byte.
func (r *quickReader) nextInFlow(outer int) byte {
	if r.atLineEnd() {
		r.skipBlank()
		if c := r.text[r.at]; r.indent < 0 || r.indent < outer || r.indent == outer && c != ']' && c != '}' {
			r.giveUp()
		}
	}
	return r.text[r.at]
}
