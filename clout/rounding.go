package clout

import (
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// unrounded returns m, or if it is a range, a timestamp or a quantity that has
// been through a tool with only one kind of number, a copy with the exact one.
func unrounded(m *data.Map) *data.Map {
	switch m.Len() {
	case 2:
		if m.Get("upper") == float64(values.Unbounded) && m.Has("lower") {
			return data.With(m, []string{"upper"}, values.Unbounded)
		}
	case 3:
		if values.KindOf(m) != values.Timestamp {
			break
		}
		moment, err := time.Parse(time.RFC3339Nano, data.StringAt(m, values.StringKey))
		if exact := moment.UnixNano(); err == nil && time.Unix(0, exact).Equal(moment) && isRounded(m.Get(values.NumberKey), exact) {
			return data.With(m, []string{values.NumberKey}, exact)
		}
	case 6:
		if whole, ok := m.Get(values.ScalarKey).(int64); ok && values.KindOf(m) == values.Scalar {
			return data.With(m, []string{values.ScalarKey}, float64(whole))
		}
	}
	return m
}

func isRounded(number any, exact int64) bool {
	whole, isWhole := number.(int64)
	return number == float64(exact) || isWhole && whole != exact && float64(whole) == float64(exact)
}
