package codec

import (
	"cmp"
	"errors"
	"hash/maphash"
	"math"
	"strings"
	"sync"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

const (
	// cborMagic is the tag with which CBOR describes itself (RFC 8949, 3.4.6).
	cborMagic = "\xd9\xd9\xf7"
	// The major types of collections, which an item's first byte holds.
	cborArray, cborMap = 4 << 5, 5 << 5
	// The rest of that byte tells the size. A collection that has none ends with a break.
	cborSizeBits, cborBreak = 1<<5 - 1, 0xff
	// cborTelling is how many bytes tell most collections of a Clout apart.
	cborTelling = 64
)

func majorType(first byte) byte { return first & (7 << 5) }

// The options are constants, so making the modes cannot fail.
var (
	cborEncoding = sync.OnceValue(func() cbor.UserBufferEncMode {
		mode, _ := cbor.EncOptions{InfConvert: cbor.InfConvertNone}.UserBufferEncMode()
		return mode
	})
	cborDecoding = sync.OnceValue(func() cbor.DecMode {
		simpleValues, _ := cbor.NewSimpleValueRegistryFromDefaults(cbor.WithRejectedSimpleValue(23)) // undefined
		mode, _ := cbor.DecOptions{
			MaxNestedLevels: MaxDepth, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
			TagsMd: cbor.TagsForbidden, SimpleValues: simpleValues,
		}.DecMode()
		return mode
	})
)

func (e *encoder) cborValue(datum any) {
	e.flushIfFull()
	switch v := datum.(type) {
	case *data.Map:
		e.reusing(v, 0, func() {
			e.cborHead(cborMap, v.Len())
			for key, value := range v.All() {
				e.cborValue(key)
				e.cborValue(value)
			}
		})
	case []any:
		e.cborHead(cborArray, len(v))
		for _, item := range v {
			e.cborValue(item)
		}
	default:
		e.cborScalar(datum)
	}
}

func (e *encoder) cborScalar(datum any) {
	e.scalar.Reset()
	err := cborEncoding().MarshalToBuffer(datum, &e.scalar)
	e.buf, e.err = append(e.buf, e.scalar.Bytes()...), cmp.Or(e.err, err)
}

// cborHead starts a collection, as the library has no map that keeps its order:
// the head is the size under another major type.
func (e *encoder) cborHead(major byte, size int) {
	start := len(e.buf)
	e.cborScalar(size)
	e.buf[start] |= major
}

func readCBOR(src string) (any, error) {
	if len(src) < len(cborMagic) && src[0] == cborMagic[0] {
		src = ""
	}
	src = strings.TrimPrefix(src, cborMagic)
	err := cborDecoding().Wellformed(toRead(src))
	if _, ok := errors.AsType[*cbor.MaxNestedLevelError](err); ok {
		return nil, tooDeep(0)
	}
	if err != nil {
		return nil, err
	}
	return (&cborReader{repeats: newRepeats(len(src)), guesses: newRepeats(len(src)).slots, rest: src}).item()
}

// toRead saves a copy of the file, for a library that only reads it.
func toRead(src string) []byte {
	return unsafe.Slice(unsafe.StringData(src), len(src))
}

// cborReader reads what is well-formed. It opens collections itself, as the library has no map that keeps its order.
type cborReader struct {
	repeats
	// guesses holds items by their first bytes. No item is the start of another,
	// so one that the rest begins with is the next, and needs no decoding.
	guesses []reading
	rest    string
	// members holds those of the open collections, so that each is allocated once.
	members []any
}

func (r *cborReader) item() (datum any, err error) {
	start := r.rest
	isCollection := majorType(start[0]) == cborArray || majorType(start[0]) == cborMap
	// This is all of a short text.
	telling := 1 + int(start[0]&cborSizeBits)
	if isCollection {
		telling = cborTelling
	}
	guess := &r.guesses[maphash.String(r.seed, start[:min(telling, len(start))])&uint64(len(r.guesses)-1)]
	if rest, isNext := strings.CutPrefix(start, guess.source); isNext && guess.source != "" {
		r.rest = rest
		return guess.datum, nil
	}
	if isCollection {
		datum, err = r.collection()
	} else {
		datum, err = r.scalar()
	}
	*guess = reading{start[:len(start)-len(r.rest)], datum}
	return datum, err
}

func (r *cborReader) collection() (any, error) {
	start, first := r.rest, len(r.members)
	isMap := majorType(start[0]) == cborMap
	size := r.head()
	if isMap {
		size *= 2
	}
	for len(r.members)-first < size || size < 0 && r.rest[0] != cborBreak {
		member, err := r.item()
		if err != nil {
			return nil, err
		}
		r.members = append(r.members, member)
	}
	if size < 0 {
		r.rest = r.rest[1:]
	}
	members := r.members[first:]
	r.members = r.members[:first]
	return r.read(start[:len(start)-len(r.rest)], func() (any, error) {
		if isMap {
			return newMap(members, 0)
		}
		return append(make([]any, 0, len(members)), members...), nil
	})
}

// head returns the size of the collection that starts here, or -1 if a break ends it (RFC 8949, 3).
func (r *cborReader) head() (size int) {
	const firstWidth = 24
	bits := int(r.rest[0] & cborSizeBits)
	switch r.rest = r.rest[1:]; {
	case bits < firstWidth:
		return bits
	case bits == cborSizeBits:
		return -1
	}
	for range 1 << (bits - firstWidth) {
		size, r.rest = size<<8|int(r.rest[0]), r.rest[1:]
	}
	return size
}

func (r *cborReader) scalar() (any, error) {
	var decoded any
	rest, err := cborDecoding().UnmarshalFirst(toRead(r.rest), &decoded)
	if err != nil {
		return nil, err
	}
	r.rest = r.rest[len(r.rest)-len(rest):]
	switch v := decoded.(type) {
	case uint64:
		if v <= math.MaxInt64 {
			return int64(v), nil
		}
		return v, nil
	case nil, bool, int64, float64, string:
		return v, nil
	}
	return nil, &fault{0, diag.CodeInvalidValue, "byte strings, integers beyond 64 bits and unnamed simple values of CBOR are not plain data"}
}
