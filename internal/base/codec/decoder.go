package codec

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// fault is what stopped a decoder, and at which byte.
type fault struct {
	offset  int
	code    string
	message string
}

func (f *fault) Error() string {
	return f.message
}

// decoder is what the three readers share: a position, and the means to build
// collections with few allocations.
type decoder struct {
	src   string
	pos   int
	depth int
	// The members of the open collections wait here, so that each is allocated
	// once, and never by a size that the file merely claims.
	keys    []string
	values  []any
	scratch []byte
	seed    maphash.Seed
	strings []any
	recent  []reading
}

// reading is a collection and the source that it was read from. Most of a
// Clout is repetition (ancestries, defaults, marks), and where the same source
// comes again, so does the same datum.
type reading struct {
	source string
	datum  any
	depth  int
	indent int
}

const (
	// A reading is filed by the hash of its start: the longest power of two
	// between these that it fills. So what follows it does not count, and
	// readings that only start alike seldom compete.
	shortestPrefix = 8
	longestPrefix  = 256
	longestReading = 1 << 20
	longestShared  = 48
	// The indent of a collection that ends with its own last byte.
	delimited = -1
)

func newDecoder(src string) *decoder {
	slots := 1 << min(bits.Len(uint(len(src)/256)), 12)
	return &decoder{src: src, seed: maphash.MakeSeed(), strings: make([]any, slots), recent: make([]reading, slots)}
}

// peek returns the next byte, or 0 at the end.
func (d *decoder) peek() byte {
	if d.pos < len(d.src) {
		return d.src[d.pos]
	}
	return 0
}

func (d *decoder) at(text string) bool {
	return strings.HasPrefix(d.src[d.pos:], text)
}

func (d *decoder) take(text string) bool {
	if !d.at(text) {
		return false
	}
	d.pos += len(text)
	return true
}

func (d *decoder) takeByte(c byte) bool {
	if d.peek() != c {
		return false
	}
	d.pos++
	return true
}

func (d *decoder) fail(code, format string, arguments ...any) error {
	return &fault{d.pos, code, fmt.Sprintf(format, arguments...)}
}

func (d *decoder) truncated() error {
	return &fault{len(d.src), diag.CodeTruncated, "the file is truncated: it ends in the middle of its data"}
}

func (d *decoder) expected(what string) error {
	if d.pos >= len(d.src) {
		return d.truncated()
	}
	found, _ := utf8.DecodeRuneInString(d.src[d.pos:])
	return d.fail(diag.CodeSyntax, "expected %s, but found %q", what, found)
}

// share returns text as a datum, without an allocation if it came lately. It
// is a copy, so that the source can be freed, and a walk over the data does not
// fetch each key from another part of it.
func (d *decoder) share(text string) any {
	if len(text) > longestShared {
		return strings.Clone(text)
	}
	slot := &d.strings[maphash.String(d.seed, text)&uint64(len(d.strings)-1)]
	if known, ok := (*slot).(string); !ok || known != text {
		*slot = strings.Clone(text)
	}
	return *slot
}

func (d *decoder) slotOf(prefix string) *reading {
	return &d.recent[maphash.String(d.seed, prefix)&uint64(len(d.recent)-1)]
}

// recall returns an earlier reading whose source stands here again, or nil.
func (d *decoder) recall(indent int) *reading {
	rest := d.src[d.pos:]
	for size := longestPrefix; size >= shortestPrefix; size /= 2 {
		if size > len(rest) {
			continue
		}
		if r := d.slotOf(rest[:size]); len(r.source) >= size && r.indent == indent && r.depth >= d.depth && strings.HasPrefix(rest, r.source) {
			return r
		}
	}
	return nil
}

func (d *decoder) remember(source string, datum any, indent int) {
	if shortestPrefix <= len(source) && len(source) <= longestReading {
		size := min(1<<(bits.Len(uint(len(source)))-1), longestPrefix)
		*d.slotOf(source[:size]) = reading{source, datum, d.depth, indent}
	}
}

// collection reads a collection that ends with its own last byte.
func (d *decoder) collection(read func() (any, error)) (any, error) {
	if known := d.recall(delimited); known != nil {
		d.pos += len(known.source)
		return known.datum, nil
	}
	start := d.pos
	datum, err := d.nested(read)
	if err == nil {
		d.remember(d.src[start:d.pos], datum, delimited)
	}
	return datum, err
}

func (d *decoder) nested(read func() (any, error)) (any, error) {
	if d.depth == MaxDepth {
		return nil, d.fail(diag.CodeLimit, "%v", errTooDeep)
	}
	d.depth++
	datum, err := read()
	d.depth--
	return datum, err
}

// closeList makes a list of the last count values.
func (d *decoder) closeList(count int) any {
	rest := len(d.values) - count
	list := make([]any, count)
	copy(list, d.values[rest:])
	d.values = d.values[:rest]
	return list
}

// closeMap makes a map, which began at the offset start, of the last count keys and values.
func (d *decoder) closeMap(count, start int) (any, error) {
	keys, values := d.keys[len(d.keys)-count:], d.values[len(d.values)-count:]
	m := data.NewOrdered[any](count)
	for i, key := range keys {
		if m.Set(d.share(key).(string), values[i]); m.Len() == i {
			return nil, &fault{start, diag.CodeDuplicateKey, fmt.Sprintf("duplicate key %.80q in this map", key)}
		}
	}
	d.keys, d.values = d.keys[:len(d.keys)-count], d.values[:len(d.values)-count]
	return m, nil
}
