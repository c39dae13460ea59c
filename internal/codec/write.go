package codec

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/partitura/partitura/internal/data"
)

const (
	flushAbove = 64 << 10
	// A collection stands on one line if it takes about this many bytes or fewer.
	lineRoom = 140
)

// Write writes datum in the given format. If datum is not plain data, or could
// not be read back, nothing is written.
func Write(w io.Writer, datum any, format string) error {
	return write(&encoder{w: w}, datum, format)
}

// WriteSealed is like Write, but marks YAML so that Read notices a cut
// anywhere in it. JSON and CBOR need no such mark.
func WriteSealed(w io.Writer, root *data.Map, format string) error {
	return write(&encoder{w: w, sealed: format == YAML}, root, format)
}

func write(e *encoder, datum any, format string) error {
	if path, err := writable(datum, 0); err != nil {
		if len(path) == 0 {
			return fmt.Errorf("cannot write the result: %w", err)
		}
		slices.Reverse(path)
		return fmt.Errorf("cannot write %s: %w", path[:min(len(path), 12)], err)
	}
	switch format {
	case YAML:
		e.yamlDocument(datum)
	case JSON:
		e.jsonValue(datum, 0)
		e.buf = append(e.buf, '\n')
	case CBOR:
		e.buf = append(e.buf, cborMagic...)
		e.cborValue(datum)
	default:
		return fmt.Errorf("unknown format %q: the formats are yaml, json and cbor", format)
	}
	e.flush()
	return e.err
}

var (
	errNotText = errors.New("the text is not valid UTF-8")
	errTooDeep = fmt.Errorf("nesting exceeds the limit of %d levels", MaxDepth)
)

// writable returns what is wrong with datum, and the path to it, last step first.
func writable(datum any, depth int) (Path, error) {
	switch v := datum.(type) {
	case nil, bool, int64, uint64:
	case float64:
		// JSON needs a map for it.
		if depth == MaxDepth && nonFiniteName(v) != "" {
			return nil, errTooDeep
		}
	case string:
		if !utf8.ValidString(v) {
			return nil, errNotText
		}
	case []any:
		if depth == MaxDepth {
			return nil, errTooDeep
		}
		for i, item := range v {
			if path, err := writable(item, depth+1); err != nil {
				return append(path, i), err
			}
		}
	case *data.Map:
		if depth == MaxDepth {
			return nil, errTooDeep
		}
		for i := range v.Len() {
			key, value := v.At(i)
			if !utf8.ValidString(key) {
				return Path{key}, errNotText
			}
			if path, err := writable(value, depth+1); err != nil {
				return append(path, key), err
			}
		}
	default:
		return nil, fmt.Errorf("a Go %T is not plain data", datum)
	}
	return nil, nil
}

// encoder gathers output and passes it on in large pieces.
type encoder struct {
	w      io.Writer
	buf    []byte
	err    error
	sealed bool
}

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.w.Write(e.buf)
	}
	e.buf = e.buf[:0]
}

func (e *encoder) flushIfFull() {
	if len(e.buf) > flushAbove {
		e.flush()
	}
}

func (e *encoder) put(text string) {
	e.buf = append(e.buf, text...)
}

// separate goes before the member at position i of a collection on one line.
func (e *encoder) separate(i int) {
	if i > 0 {
		e.put(", ")
	}
}

func (e *encoder) newLine(indent int) {
	const spaces = "                                "
	if e.sealed {
		e.put(seal)
		e.sealed = false
	}
	e.buf = append(e.buf, '\n')
	e.flushIfFull()
	for ; indent > len(spaces); indent -= len(spaces) {
		e.put(spaces)
	}
	e.put(spaces[:indent])
}

// isInline reports whether datum is a scalar or a short collection.
func isInline(datum any) bool {
	switch datum.(type) {
	case []any, *data.Map:
		return roomAfter(datum, lineRoom) >= 0
	}
	return true
}

// roomAfter estimates how much of room is left after datum. It stops counting
// below zero, so it takes constant time.
func roomAfter(datum any, room int) int {
	const punctuation, number = 2, 5
	switch v := datum.(type) {
	case string:
		return room - len(v)
	case []any:
		for i := 0; i < len(v) && room >= 0; i++ {
			room = roomAfter(v[i], room-punctuation)
		}
		return room
	case *data.Map:
		for i := 0; i < v.Len() && room >= 0; i++ {
			key, value := v.At(i)
			room = roomAfter(value, room-len(key)-2*punctuation)
		}
		return room
	}
	return room - number
}
