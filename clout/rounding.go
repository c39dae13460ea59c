package clout

import (
	"fmt"
	"strconv"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// A tool such as jq has only floats. This file undoes what that does to a Clout's numbers.

const largestExact = 1 << 53

func mayBeRounded(integer any) bool {
	signed, isSigned := integer.(int64)
	return isSigned && (signed > largestExact || signed < -largestExact) || !isSigned && integer.(uint64) > largestExact
}

// number returns what was written at a place, unless the number found there is a new one.
func (e *exception) number(found any) any {
	text := fmt.Sprint(found)
	float, _ := strconv.ParseFloat(text, 64)
	if e.isFloat {
		return float
	}
	rounded, err := strconv.ParseFloat(e.digits, 64)
	// Tools print all digits of the float, or the fewest and then zeros.
	if err != nil || found != rounded && text != strconv.FormatFloat(rounded, 'f', 0, 64) && text != strconv.FormatFloat(rounded, 'f', -1, 64) {
		return found
	}
	if signed, err := strconv.ParseInt(e.digits, 10, 64); err == nil {
		return signed
	}
	if unsigned, err := strconv.ParseUint(e.digits, 10, 64); err == nil {
		return unsigned
	}
	return found
}

// needsNoRecord reports whether a member is one that unrounded restores. These are too many to list.
func needsNoRecord(m *data.Map, key string, value any) bool {
	return key == values.ScalarKey && values.KindOf(m) == values.Scalar ||
		key == "upper" && value == any(values.Unbounded) && m.Len() == 2 && m.Has("lower")
}

// unrounded returns m, or a copy with the exact number if it is a range or a quantity that has lost it.
func unrounded(m *data.Map) *data.Map {
	switch m.Len() {
	case 2:
		if m.Get("upper") == float64(values.Unbounded) && m.Has("lower") {
			return data.With(m, []string{"upper"}, values.Unbounded)
		}
	case 6:
		if whole, ok := m.Get(values.ScalarKey).(int64); ok && values.KindOf(m) == values.Scalar {
			return data.With(m, []string{values.ScalarKey}, float64(whole))
		}
	}
	return m
}
