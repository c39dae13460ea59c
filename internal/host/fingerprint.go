package host

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/values"
)

const (
	fingerprintBytes = 16
	flushAbove       = 1 << 14
)

func (h *host) fingerprint(call goja.FunctionCall) goja.Value {
	return h.vm.ToValue(h.digest(h.realm.Data(call.Argument(0)), ""))
}

// digest returns the fingerprint of datum, as if that had no key `without`.
func (h *host) digest(datum any, without string) string {
	h.checkSize(datum)
	digest := digester{hash: sha256.New(), pending: make([]byte, 0, 256)}
	if entries, ok := datum.(*data.Map); ok && without != "" {
		digest.addMap(entries, "", func(key string) bool { return key == without })
	} else {
		digest.add(datum, "")
	}
	digest.flush()
	return hex.EncodeToString(digest.hash.Sum(nil)[:fingerprintBytes])
}

// digester hashes data in a form where each value shows its kind and its end.
type digester struct {
	hash    hash.Hash
	pending []byte
}

func (d *digester) flush() {
	d.hash.Write(d.pending)
	d.pending = d.pending[:0]
}

func (d *digester) head(kind byte, number uint64) {
	if len(d.pending) > flushAbove {
		d.flush()
	}
	d.pending = binary.AppendUvarint(append(d.pending, kind), number)
}

func (d *digester) text(text string) {
	d.head('s', uint64(len(text)))
	d.pending = append(d.pending, text...)
}

// add hashes datum, which stands under the key `under`.
func (d *digester) add(datum any, under string) {
	switch datum := datum.(type) {
	case nil:
		d.head('n', 0)
	case bool:
		if datum {
			d.head('b', 1)
		} else {
			d.head('b', 0)
		}
	case int64:
		d.head('i', uint64(datum))
	case uint64:
		d.head('u', datum)
	case float64:
		if math.IsNaN(datum) {
			datum = math.NaN()
		}
		d.head('f', math.Float64bits(datum))
	case string:
		d.text(datum)
	case []any:
		d.head('l', uint64(len(datum)))
		for _, item := range datum {
			d.add(item, "")
		}
	case *data.Map:
		d.addMap(datum, under, func(string) bool { return false })
	}
}

func (d *digester) addMap(entries *data.Map, under string, omit func(key string) bool) {
	keys := slices.DeleteFunc(entries.Keys(), func(key string) bool { return omit(key) || isPlace(entries, under, key) })
	slices.Sort(keys)
	d.head('m', uint64(len(keys)))
	for _, key := range keys {
		d.text(key)
		d.add(entries.Get(key), key)
	}
}

// isPlace tells a source location from a user's property that has such a name.
func isPlace(m *data.Map, under, key string) bool {
	switch key {
	case "url", "row", "column":
		return under == values.CallKey
	case "location":
		location := data.MapAt(m, key)
		_, hasRow := data.IntAt(location, "row")
		return hasRow && location.Len() == 3 && location.Has("url") && location.Has("column")
	}
	return false
}
