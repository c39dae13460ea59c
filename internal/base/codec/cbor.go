package codec

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fxamacker/cbor/v2"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

const (
	// cborMagic is the tag with which CBOR describes itself (RFC 8949, 3.4.6).
	cborMagic = "\xd9\xd9\xf7"
	// The major types of collections, which an item's first byte holds.
	cborArray, cborMap = 4 << 5, 5 << 5
	// Down to this depth a collection is split into its members' bytes, so that
	// repeats need no decoding. Each level scans those bytes again.
	cborSplitDepth = 12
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
			TagsMd: cbor.TagsForbidden, SimpleValues: simpleValues, DefaultMapType: reflect.TypeFor[map[cborKey]any](),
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

// cborItem is the bytes of one item, inside those of the file.
type cborItem []byte

func (item *cborItem) UnmarshalCBOR(encoded []byte) error {
	*item = encoded
	return nil
}

// cborKey keeps its place in a Go map, by a number that rises from key to key.
type cborKey struct {
	encoded string
	arrival uint64
}

var cborArrivals atomic.Uint64

func (key *cborKey) UnmarshalCBOR(encoded []byte) error {
	*key = cborKey{string(encoded), cborArrivals.Add(1)}
	return nil
}

func readCBOR(src string) (any, error) {
	if len(src) < len(cborMagic) && src[0] == cborMagic[0] {
		src = ""
	}
	r, item := cborReader{newRepeats(len(src))}, bytes.TrimPrefix([]byte(src), []byte(cborMagic))
	err := cborDecoding().Wellformed(item)
	if _, ok := errors.AsType[*cbor.MaxNestedLevelError](err); ok {
		return nil, tooDeep(0)
	}
	if err != nil {
		return nil, err
	}
	return r.plain(cborItem(item), 0)
}

type cborReader struct{ repeats }

func (r *cborReader) decode(item cborItem, depth int) (any, error) {
	var decoded any
	var err error
	switch major := majorType(item[0]); {
	case major == cborMap && depth < cborSplitDepth:
		decoded, err = unmarshal[map[cborKey]cborItem](item)
	case major == cborArray && depth < cborSplitDepth:
		decoded, err = unmarshal[[]cborItem](item)
	default:
		decoded, err = unmarshal[any](item)
	}
	if err != nil {
		return nil, err
	}
	return r.plain(decoded, depth)
}

func unmarshal[T any](item cborItem) (decoded T, err error) {
	err = cborDecoding().Unmarshal(item, &decoded)
	return decoded, err
}

// plain makes data of what the library has decoded.
func (r *cborReader) plain(decoded any, depth int) (any, error) {
	switch v := decoded.(type) {
	case cborItem:
		if len(v) > longestRepeat {
			return r.decode(v, depth)
		}
		return r.read(string(v), func() (any, error) { return r.decode(v, depth) })
	case map[cborKey]cborItem:
		return r.plainMap(inOrder(v), depth)
	case map[cborKey]any:
		return r.plainMap(inOrder(v), depth)
	case []cborItem:
		return r.plain(data.List(v), depth)
	case []any:
		for i, item := range v {
			var err error
			if v[i], err = r.plain(item, depth+1); err != nil {
				return nil, err
			}
		}
		return v, nil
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

func (r *cborReader) plainMap(members []any, depth int) (any, error) {
	if _, err := r.plain(members, depth); err != nil {
		return nil, err
	}
	return newMap(members, 0)
}

// inOrder returns keys and values in turn.
func inOrder[V any](m map[cborKey]V) []any {
	members := make([]any, 0, 2*len(m))
	for _, key := range slices.SortedFunc(maps.Keys(m), func(a, b cborKey) int { return cmp.Compare(a.arrival, b.arrival) }) {
		members = append(members, cborItem(key.encoded), m[key])
	}
	return members
}
