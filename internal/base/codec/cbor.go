package codec

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/x448/float16"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// cborMagic is the tag with which CBOR describes itself (RFC 8949, 3.4.6).
const cborMagic = "\xd9\xd9\xf7"

// The first byte of an item: its major type, and what the low five bits can say.
const (
	cborUnsigned = iota << 5
	cborNegative
	cborBytes
	cborText
	cborArray
	cborMap
	cborTag
	cborSimple

	cborMajorBits  = 0xe0
	cborOneByte    = 24
	cborTwoBytes   = 25
	cborFourBytes  = 26
	cborEightBytes = 27
	cborIndefinite = 31

	cborFalse   = cborSimple | 20
	cborTrue    = cborSimple | 21
	cborNull    = cborSimple | 22
	cborFloat16 = cborSimple | cborTwoBytes
	cborFloat32 = cborSimple | cborFourBytes
	cborFloat64 = cborSimple | cborEightBytes
	cborBreak   = cborSimple | cborIndefinite
)

func (e *encoder) cborHead(major byte, argument uint64) {
	switch {
	case argument < cborOneByte:
		e.buf = append(e.buf, major|byte(argument))
	case argument <= math.MaxUint8:
		e.buf = append(e.buf, major|cborOneByte, byte(argument))
	case argument <= math.MaxUint16:
		e.buf = binary.BigEndian.AppendUint16(append(e.buf, major|cborTwoBytes), uint16(argument))
	case argument <= math.MaxUint32:
		e.buf = binary.BigEndian.AppendUint32(append(e.buf, major|cborFourBytes), uint32(argument))
	default:
		e.buf = binary.BigEndian.AppendUint64(append(e.buf, major|cborEightBytes), argument)
	}
}

func (e *encoder) cborString(text string) {
	e.cborHead(cborText, uint64(len(text)))
	e.put(text)
}

func (e *encoder) cborMap(m *data.Map) {
	e.cborHead(cborMap, uint64(m.Len()))
	for i := range m.Len() {
		key, value := m.At(i)
		e.cborString(key)
		e.cborValue(value)
	}
}

func (e *encoder) cborValue(datum any) {
	e.flushIfFull()
	switch v := datum.(type) {
	case string:
		e.cborString(v)
	case *data.Map:
		e.reusing(v, 0, func() { e.cborMap(v) })
	case []any:
		e.cborHead(cborArray, uint64(len(v)))
		for _, item := range v {
			e.cborValue(item)
		}
	case int64:
		if v < 0 {
			e.cborHead(cborNegative, uint64(^v))
		} else {
			e.cborHead(cborUnsigned, uint64(v))
		}
	case uint64:
		e.cborHead(cborUnsigned, v)
	case float64:
		if math.IsNaN(v) {
			// One NaN for all: its bits depend on the processor that made it.
			e.buf = append(e.buf, cborFloat16, 0x7e, 0)
		} else {
			e.buf = binary.BigEndian.AppendUint64(append(e.buf, cborFloat64), math.Float64bits(v))
		}
	case bool:
		if v {
			e.buf = append(e.buf, cborTrue)
		} else {
			e.buf = append(e.buf, cborFalse)
		}
	default:
		e.buf = append(e.buf, cborNull)
	}
}

type cborReader struct{ *decoder }

func readCBOR(src string) (any, error) {
	r := cborReader{newDecoder(src)}
	r.take(cborMagic)
	datum, err := r.value()
	if err == nil && r.pos < len(src) {
		return nil, r.fail(diag.CodeSyntax, "more bytes follow the end of the document")
	}
	return datum, err
}

// head reads the start of an item. Only strings and collections may be indefinite.
func (r cborReader) head() (argument uint64, indefinite bool, err error) {
	if r.pos >= len(r.src) {
		return 0, false, r.truncated()
	}
	first := r.src[r.pos]
	switch major, low := first&cborMajorBits, first&^cborMajorBits; {
	case low < cborOneByte:
		r.pos++
		return uint64(low), false, nil
	case low <= cborEightBytes:
		end := r.pos + 1 + 1<<(low-cborOneByte)
		if end > len(r.src) {
			return 0, false, r.truncated()
		}
		for r.pos++; r.pos < end; r.pos++ {
			argument = argument<<8 | uint64(r.src[r.pos])
		}
		return argument, false, nil
	case low == cborIndefinite && major >= cborText && major <= cborMap:
		r.pos++
		return 0, true, nil
	}
	return 0, false, r.fail(diag.CodeSyntax, "no CBOR item starts with the byte 0x%02x", first)
}

func (r cborReader) value() (any, error) {
	switch r.peek() & cborMajorBits {
	case cborMap:
		return r.collection(r.mapping)
	case cborArray:
		return r.collection(r.array)
	case cborText:
		text, err := r.text()
		return r.share(text), err
	case cborBytes:
		return nil, r.fail(diag.CodeSyntax, "a CBOR byte string is not plain data")
	case cborTag:
		if len(r.src) < len(cborMagic) {
			return nil, r.truncated()
		}
		return nil, r.fail(diag.CodeSyntax, "a CBOR tag is not plain data")
	}
	return r.scalar()
}

func (r cborReader) scalar() (any, error) {
	start, first := r.pos, r.peek()
	argument, _, err := r.head()
	switch major := first & cborMajorBits; {
	case err != nil:
		return nil, err
	case major == cborUnsigned && argument > math.MaxInt64:
		return argument, nil
	case major == cborUnsigned:
		return int64(argument), nil
	case major == cborNegative && argument > math.MaxInt64:
		return nil, &fault{start, diag.CodeInvalidValue, "a negative integer does not fit in 64 bits"}
	case major == cborNegative:
		return ^int64(argument), nil
	case first == cborFalse, first == cborTrue:
		return first == cborTrue, nil
	case first == cborNull:
		return nil, nil
	case first == cborFloat16:
		return float64(float16.Frombits(uint16(argument)).Float32()), nil
	case first == cborFloat32:
		return float64(math.Float32frombits(uint32(argument))), nil
	case first == cborFloat64:
		return math.Float64frombits(argument), nil
	}
	return nil, &fault{start, diag.CodeSyntax, "a CBOR simple value other than true, false and null is not plain data"}
}

func (r cborReader) text() (string, error) {
	if r.peek() != cborText|cborIndefinite {
		return r.chunk()
	}
	var whole []byte
	for r.pos++; !r.takeByte(cborBreak); {
		chunk, err := r.chunk()
		if err != nil {
			return "", err
		}
		whole = append(whole, chunk...)
	}
	return string(whole), nil
}

func (r cborReader) chunk() (string, error) {
	start, first := r.pos, r.peek()
	size, indefinite, err := r.head()
	switch {
	case err != nil:
		return "", err
	case first&cborMajorBits != cborText || indefinite:
		return "", &fault{start, diag.CodeSyntax, "expected a text string"}
	case size > uint64(len(r.src)-r.pos):
		return "", r.truncated()
	}
	text := r.src[r.pos : r.pos+int(size)]
	if !utf8.ValidString(text) {
		return "", r.fail(diag.CodeEncoding, "%v", errNotText)
	}
	r.pos += len(text)
	return text, nil
}

// more reports whether a collection goes on after count members.
func (r cborReader) more(count int, size uint64, indefinite bool) bool {
	if indefinite {
		return !r.takeByte(cborBreak)
	}
	return uint64(count) < size
}

func (r cborReader) array() (any, error) {
	size, indefinite, err := r.head()
	if err != nil {
		return nil, err
	}
	count := 0
	for ; r.more(count, size, indefinite); count++ {
		item, err := r.value()
		if err != nil {
			return nil, err
		}
		r.values = append(r.values, item)
	}
	return r.closeList(count), nil
}

func (r cborReader) mapping() (any, error) {
	start := r.pos
	size, indefinite, err := r.head()
	if err != nil {
		return nil, err
	}
	count := 0
	for ; r.more(count, size, indefinite); count++ {
		key, err := r.text()
		if err != nil {
			return nil, err
		}
		value, err := r.value()
		if err != nil {
			return nil, err
		}
		r.keys, r.values = append(r.keys, key), append(r.values, value)
	}
	return r.closeMap(count, start)
}
