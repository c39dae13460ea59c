package codec

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math/bits"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// fault is what stopped a reader, and at which byte.
type fault struct {
	offset  int
	code    string
	message string
}

func (f *fault) Error() string {
	return f.message
}

// faultOf explains a library's error.
func faultOf(err error, offset int) *fault {
	if f, ok := errors.AsType[*fault](err); ok {
		return f
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return &fault{offset, diag.CodeTruncated, "the file is truncated: it ends in the middle of its data"}
	}
	return &fault{offset, diag.CodeSyntax, err.Error()}
}

func tooDeep(offset int) *fault {
	return &fault{offset, diag.CodeLimit, errTooDeep.Error()}
}

// repeats remembers what was read lately, by its source. Most of a Clout is
// repetition (ancestries, defaults, marks), which then takes no more memory,
// and which later walks can skip.
type repeats struct {
	seed  maphash.Seed
	slots []reading
}

const longestRepeat = 1 << 20

type reading struct {
	source string
	datum  any
}

func newRepeats(size int) repeats {
	return repeats{maphash.MakeSeed(), make([]reading, 2<<min(bits.Len(uint(size/128)), 13))}
}

// read returns the datum of a source, and calls build only if that is not known.
func (r *repeats) read(source string, build func() (any, error)) (any, error) {
	if len(source) > longestRepeat {
		return build()
	}
	// Long sources have every second slot, so that their own members do not push them out.
	const short = 256
	slot := &r.slots[maphash.String(r.seed, source)&uint64(len(r.slots)-2)|uint64(min(len(source)/short, 1))]
	if slot.source == source {
		return slot.datum, nil
	}
	datum, err := build()
	if err == nil {
		*slot = reading{source, datum}
	}
	return datum, err
}

// newMap makes a map, which began at the given offset, of keys and values in turn.
func newMap(members []any, offset int) (*data.Map, error) {
	m := data.NewOrdered[any](len(members) / 2)
	for i := 0; i < len(members); i += 2 {
		key, ok := members[i].(string)
		if !ok {
			return nil, &fault{offset, diag.CodeSyntax, "a key is not text"}
		}
		if m.Set(key, members[i+1]); m.Len() == i/2 {
			return nil, &fault{offset, diag.CodeDuplicateKey, fmt.Sprintf("duplicate key %.80q in this map", key)}
		}
	}
	return m, nil
}
