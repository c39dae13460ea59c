package values

import (
	"math"

	"github.com/partitura/partitura/internal/base/data"
)

// Unbounded is the upper bound of a range that has none.
const Unbounded uint64 = math.MaxUint64

// The keys that the object forms share.
const (
	NumberKey   = "$number"
	StringKey   = "$string"
	OriginalKey = "$originalString"
	ScalarKey   = "scalar"
	comparerKey = "$comparer"
	TypeNameKey = "dataTypeName"
)

// KindOf returns the kind of plain data. A map counts as a quantity (Scalar),
// Timestamp, Version or Range only if it has exactly that object's shape; any
// other map, and a Deferred, is a Map.
func KindOf(plain any) Kind {
	switch plain := plain.(type) {
	case nil:
		return Null
	case string:
		return String
	case bool:
		return Boolean
	case int64, uint64:
		return Integer
	case float64:
		return Float
	case []any:
		return List
	case *data.Map:
		return kindOfMap(plain)
	}
	return Map
}

func kindOfMap(m *data.Map) Kind {
	switch m.Len() {
	case 2:
		if _, _, ok := Bounds(m); ok {
			return Range
		}
	case 3:
		if isNumber(m.Get(NumberKey)) && hasStrings(m, StringKey, OriginalKey) {
			return Timestamp
		}
	case 6:
		if isNumber(m.Get(NumberKey)) && isNumber(m.Get(ScalarKey)) && hasStrings(m, StringKey, OriginalKey, "unit", TypeNameKey) {
			return Scalar
		}
	case 8:
		if m.Get(comparerKey) == versionComparer && hasStrings(m, StringKey, OriginalKey, "qualifier") &&
			hasIntegers(m, "major", "minor", "fix", "build") {
			return Version
		}
	}
	return Map
}

// Bounds returns the bounds of a range: an int64, and an int64 or Unbounded.
func Bounds(plain any) (lower, upper any, ok bool) {
	m, _ := plain.(*data.Map)
	if m.Len() != 2 || !hasIntegers(m, "lower") || !hasIntegers(m, "upper") && m.Get("upper") != Unbounded {
		return nil, nil, false
	}
	return m.Get("lower"), m.Get("upper"), true
}

func isNumber(plain any) bool {
	switch plain.(type) {
	case int64, uint64, float64:
		return true
	}
	return false
}

func hasStrings(m *data.Map, keys ...string) bool {
	return hasAll[string](m, keys)
}

func hasIntegers(m *data.Map, keys ...string) bool {
	return hasAll[int64](m, keys)
}

func hasAll[T any](m *data.Map, keys []string) bool {
	for _, key := range keys {
		if _, ok := m.Get(key).(T); !ok {
			return false
		}
	}
	return true
}

// IsSpelled reports whether values of the kind are objects made from one string.
func (k Kind) IsSpelled() bool {
	return k == Scalar || k == Timestamp || k == Version
}
