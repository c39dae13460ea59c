package codec

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/partitura/partitura/internal/base/data"
)

var (
	errNotText = errors.New("the text is not valid UTF-8")
	errTooDeep = fmt.Errorf("nesting exceeds the limit of %d levels", MaxDepth)
)

// writable returns what is wrong with datum, and the path to it, last step first.
func writable(datum any) (Path, error) {
	return new(inspector).inspect(datum, 0)
}

type inspector struct {
	// sound holds a depth at which a map was found to be writable.
	sound data.Memo[int]
}

func (in *inspector) inspect(datum any, depth int) (Path, error) {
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
			if path, err := in.inspect(item, depth+1); err != nil {
				return append(path, i), err
			}
		}
	case *data.Map:
		return in.inspectMap(v, depth)
	default:
		return nil, fmt.Errorf("a Go %T is not plain data", datum)
	}
	return nil, nil
}

func (in *inspector) inspectMap(m *data.Map, depth int) (Path, error) {
	if depth == MaxDepth {
		return nil, errTooDeep
	}
	if soundAt, ok := in.sound.Lookup(m); ok && depth <= soundAt {
		return nil, nil
	}
	for i := range m.Len() {
		key, value := m.At(i)
		if !utf8.ValidString(key) {
			return Path{key}, errNotText
		}
		if path, err := in.inspect(value, depth+1); err != nil {
			return append(path, key), err
		}
	}
	in.sound.Store(m, depth)
	return nil, nil
}
