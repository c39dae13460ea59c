package codec

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/partitura/partitura/internal/base/data"
)

const (
	flushAbove = 64 << 10
	// delimited is the indent of a collection that stands on one line.
	delimited = -1
	// A collection stands on one line if it takes about this many bytes or fewer.
	lineRoom = 140
	// A map with this many entries is worth a second core.
	halvedFrom = 256
)

// Write writes datum in the given format. If datum is not plain data, or could
// not be read back, nothing is written.
func Write(w io.Writer, datum any, format string) error {
	return write(&encoder{w: w}, datum, format)
}

func write(e *encoder, datum any, format string) error {
	if path, err := writable(datum); err != nil {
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
		e.put(cborMagic)
		e.cborValue(datum)
	default:
		return fmt.Errorf("unknown format %q: the formats are yaml, json and cbor", format)
	}
	e.flush()
	return e.err
}

// encoder gathers output and passes it on in large pieces.
type encoder struct {
	w     io.Writer
	buf   []byte
	err   error
	style Style
	// flushed counts the bytes that have been passed on.
	flushed int
	recent  data.Memo[writing]
	scalar  bytes.Buffer
}

// writing is how a map was last written. The text is kept from the second time on.
type writing struct {
	// layout stands for all else that the text depends on, such as the indent.
	layout int
	text   string
}

// reusing calls write to write m, unless it knows the text from the last time.
func (e *encoder) reusing(m *data.Map, layout int, write func()) {
	last, met := e.recent.Lookup(m)
	if met = met && last.layout == layout; met && last.text != "" {
		e.put(last.text)
		return
	}
	start := e.flushed + len(e.buf)
	write()
	now := writing{layout: layout}
	if start -= e.flushed; met && start >= 0 {
		now.text = string(e.buf[start:])
	}
	e.recent.Store(m, now)
}

func (e *encoder) flush() {
	e.pass(e.buf)
	e.buf = e.buf[:0]
}

func (e *encoder) pass(piece []byte) {
	if e.err == nil {
		_, e.err = e.w.Write(piece)
	}
	e.flushed += len(piece)
}

// inHalves writes the members of a long collection, the second half of them on another core.
func (e *encoder) inHalves(count int, write func(e *encoder, from, to int)) {
	var waiting pieces
	var second sync.WaitGroup
	second.Go(func() {
		other := &encoder{w: &waiting}
		write(other, count/2, count)
		other.flush()
	})
	write(e, 0, count/2)
	e.flush()
	second.Wait()
	for _, piece := range waiting {
		e.pass(piece)
	}
}

// pieces keeps output without the copying of a buffer that grows.
type pieces [][]byte

func (p *pieces) Write(piece []byte) (int, error) {
	*p = append(*p, bytes.Clone(piece))
	return len(piece), nil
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
	e.buf = append(e.buf, '\n')
	e.flushIfFull()
	for ; indent > len(spaces); indent -= len(spaces) {
		e.put(spaces)
	}
	e.put(spaces[:indent])
}

// isInline reports whether datum is a scalar or a short collection.
func isInline(datum any) bool {
	return fits(datum, lineRoom)
}

func fits(datum any, room int) bool {
	switch datum.(type) {
	case []any, *data.Map:
		return roomAfter(datum, room) >= 0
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
