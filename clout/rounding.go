package clout

import (
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// unrounded returns m, or if it is a range or a timestamp whose large integer
// has been through a tool that knows only floats, a copy with the exact one.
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
	}
	return m
}

func isRounded(number any, exact int64) bool {
	whole, isWhole := number.(int64)
	return number == float64(exact) || isWhole && whole != exact && float64(whole) == float64(exact)
}
