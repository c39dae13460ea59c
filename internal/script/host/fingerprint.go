package host

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

const (
	fingerprintBytes = 16
	flushAbove       = 1 << 14
)

func (h *host) fingerprint(call goja.FunctionCall) goja.Value {
	return h.digest(h.realm.Data(call.Argument(0)), "")
}

// digest returns the fingerprint of datum, as if that, or each map in that list, had no key `without`.
func (h *host) digest(datum any, without string) goja.Value {
	d := &h.digester
	entries, isMap := datum.(*data.Map)
	if known, ok := d.known.Lookup(entries); ok && known.without == without {
		return known.text
	}
	h.checkSize(datum)
	if d.hash == nil {
		d.hash = sha256.New()
	}
	d.hash.Reset()
	d.add(datum, "", without)
	d.flush()
	text := h.vm.ToValue(hex.EncodeToString(d.hash.Sum(d.pending)[:fingerprintBytes]))
	if isMap {
		d.known.Store(entries, digest{without, text})
	}
	return text
}

// digester hashes data in a form where each value shows its kind and its end.
type digester struct {
	hash    hash.Hash
	pending []byte
	// keys are those of the maps under way, each map's sorted.
	keys  []string
	known data.Memo[digest]
}

type digest struct {
	without string
	text    goja.Value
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
func (d *digester) add(datum any, under, without string) {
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
		// Tools such as jq write 1.0 as 1, and that must not look like a change.
		if whole := int64(datum); math.Abs(datum) < math.MaxInt64 && float64(whole) == datum {
			d.head('i', uint64(whole))
			return
		}
		if math.IsNaN(datum) {
			datum = math.NaN()
		}
		d.head('f', math.Float64bits(datum))
	case string:
		d.text(datum)
	case []any:
		d.head('l', uint64(len(datum)))
		for _, item := range datum {
			d.add(item, "", without)
		}
	case *data.Map:
		d.addMap(datum, under, without)
	}
}

func (d *digester) addMap(entries *data.Map, under, without string) {
	start := len(d.keys)
	for key := range entries.All() {
		if (key != without || without == "") && !isPlace(entries, under, key) {
			d.keys = append(d.keys, key)
		}
	}
	keys := d.keys[start:]
	slices.Sort(keys)
	d.head('m', uint64(len(keys)))
	for _, key := range keys {
		d.text(key)
		d.add(entries.Get(key), key, "")
	}
	d.keys = d.keys[:start]
}

// isPlace tells a source location from a user's property that has such a name.
func isPlace(m *data.Map, under, key string) bool {
	switch key {
	case "url", "row", "column":
		return under == graph.CallKey
	case "location":
		location := data.MapAt(m, key)
		_, hasRow := data.IntAt(location, graph.RowKey)
		return hasRow && location.Len() == 3 && location.Has(graph.URLKey) && location.Has(graph.ColumnKey)
	}
	return false
}
