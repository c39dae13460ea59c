package codec

import (
	"errors"
	"math"
	"strings"
)

// errForeign says that a text is not laid out as our writer would do it.
var errForeign = errors.New("not the YAML that we write")

// yamlReader reads the subset of YAML that our writer uses, and nothing else:
// whatever it accepts, a full parser reads in the same way. Between lines, pos
// is at the first character after the indentation.
type yamlReader struct {
	*decoder
	// indent is that of the current line, or endOfDocument.
	indent int
}

const endOfDocument = -1

func readOwnYAML(src string) (any, error) {
	r := &yamlReader{decoder: newDecoder(src)}
	datum, err := r.block(0)
	if err == nil && r.indent != endOfDocument {
		return nil, errForeign
	}
	return datum, err
}

func (r *yamlReader) startLine() {
	src, i := r.src, r.pos
	if rest := src[i:]; rest == "" || rest == endMarker {
		r.indent = endOfDocument
		return
	}
	for i < len(src) && src[i] == ' ' {
		i++
	}
	r.indent, r.pos = i-r.pos, i
}

func (r *yamlReader) takeLineBreak() bool {
	return r.takeByte('\n') || r.take(seal+"\n")
}

func (r *yamlReader) nextLine() bool {
	if !r.takeLineBreak() {
		return false
	}
	r.startLine()
	return true
}

func (r *yamlReader) block(indent int) (any, error) {
	if r.at("- ") {
		return r.nested(func() (any, error) { return r.blockList(indent) })
	}
	start := r.pos
	if known := r.recall(indent); known != nil {
		r.pos += len(known.source)
		if r.startLine(); r.indent < indent {
			return known.datum, nil
		}
		r.pos = start // It starts alike, but has more keys.
	}
	datum, err := r.nested(func() (any, error) { return r.blockMap(indent) })
	if err == nil {
		r.remember(r.src[start:r.pos-max(r.indent, 0)], datum, indent)
	}
	return datum, err
}

func (r *yamlReader) blockMap(indent int) (any, error) {
	start, count := r.pos, 0
	for ; count == 0 || r.indent == indent; count++ {
		key, ok := r.blockKey(indent)
		if !ok {
			return nil, errForeign
		}
		value, err := r.blockValue(indent)
		if err != nil {
			return nil, err
		}
		r.keys, r.values = append(r.keys, key), append(r.values, value)
	}
	if r.indent > indent {
		return nil, errForeign
	}
	return r.closeMap(count, start)
}

func (r *yamlReader) blockKey(indent int) (string, bool) {
	if !r.take("? ") {
		return r.implicitKey(false)
	}
	key, ok := r.text(false)
	return key, ok && r.nextLine() && r.indent == indent && r.takeByte(':')
}

func (r *yamlReader) implicitKey(flow bool) (string, bool) {
	start := r.pos
	key, ok := r.text(flow)
	return key, ok && r.pos-start <= longestImplicitKey && r.takeByte(':')
}

func (r *yamlReader) blockValue(indent int) (any, error) {
	switch {
	case r.nextLine():
		if r.indent == indent+2 || r.indent == indent && r.at("- ") {
			return r.block(r.indent)
		}
	case r.takeByte(' '):
		return r.inline(indent)
	}
	return nil, errForeign
}

func (r *yamlReader) blockList(indent int) (any, error) {
	count := 0
	for ; (count == 0 || r.indent == indent) && r.take("- "); count++ {
		read, at := r.inline, indent
		if r.startsBlock() {
			read, at = r.block, indent+2
		}
		item, err := read(at)
		if err != nil {
			return nil, err
		}
		r.values = append(r.values, item)
	}
	if r.indent > indent {
		return nil, errForeign
	}
	return r.closeList(count), nil
}

func (r *yamlReader) startsBlock() bool {
	start := r.pos
	_, isKey := r.implicitKey(false)
	r.pos = start
	return isKey || r.at("- ") || r.at("? ")
}

// inline reads a value that starts on the line of its key or dash.
func (r *yamlReader) inline(indent int) (any, error) {
	if r.takeByte('|') {
		return r.literalBlock(indent + 2)
	}
	datum, err := r.flow(false)
	if err == nil && !r.nextLine() {
		return nil, errForeign
	}
	return datum, err
}

func (r *yamlReader) literalBlock(indent int) (any, error) {
	stripped := r.takeByte('-')
	if !r.takeLineBreak() {
		return nil, errForeign
	}
	margin := strings.Repeat(" ", indent)
	lines := r.scratch[:0]
	for r.peek() == '\n' || r.take(margin) {
		size := strings.IndexByte(r.src[r.pos:], '\n') + 1
		if size == 0 {
			return nil, errForeign
		}
		lines = append(lines, r.src[r.pos:r.pos+size]...)
		r.pos += size
	}
	r.scratch = lines
	text := string(lines)
	if !fitsLiteralBlock(text) {
		return nil, errForeign
	}
	if stripped {
		text = text[:len(text)-1]
	}
	r.startLine()
	return text, nil
}

// flow reads a value on one line; inside says that brackets are open.
func (r *yamlReader) flow(inside bool) (any, error) {
	switch r.peek() {
	case '{':
		return r.collection(r.flowMap)
	case '[':
		return r.collection(r.flowList)
	}
	switch text, ok := r.text(inside); {
	case ok:
		return r.share(text), nil
	case r.take(".inf"):
		return math.Inf(1), nil
	case r.take("-.inf"):
		return math.Inf(-1), nil
	case r.take(".nan"):
		return math.NaN(), nil
	}
	return r.literal()
}

// text reads a string, or stays where it is.
func (r *yamlReader) text(flow bool) (string, bool) {
	start := r.pos
	if r.peek() == '"' {
		text, err := r.quoted(true)
		if err != nil {
			r.pos = start
		}
		return text, err == nil
	}
	text := r.src[start : start+plainPrefix(r.src[start:], flow)]
	if text == "" || isReserved(text) {
		return "", false
	}
	r.pos += len(text)
	return text, true
}

func (r *yamlReader) flowList() (any, error) {
	count := 0
	for r.pos++; !r.takeByte(']'); count++ {
		if count > 0 && !r.take(", ") {
			return nil, errForeign
		}
		item, err := r.flow(true)
		if err != nil {
			return nil, err
		}
		r.values = append(r.values, item)
	}
	return r.closeList(count), nil
}

func (r *yamlReader) flowMap() (any, error) {
	start, count := r.pos, 0
	for r.pos++; !r.takeByte('}'); count++ {
		if count > 0 && !r.take(", ") {
			return nil, errForeign
		}
		key, ok := r.implicitKey(true)
		if !ok || !r.takeByte(' ') {
			return nil, errForeign
		}
		value, err := r.flow(true)
		if err != nil {
			return nil, err
		}
		r.keys, r.values = append(r.keys, key), append(r.values, value)
	}
	return r.closeMap(count, start)
}
