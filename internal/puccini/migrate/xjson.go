package migrate

import (
	"strconv"

	"github.com/partitura/partitura/internal/base/data"
)

// unwrapIntegers undoes what Puccini's format xjson does to them: {"$ard.integer": "1"}.
func unwrapIntegers(datum any) any {
	switch datum := datum.(type) {
	case []any:
		items := make([]any, len(datum))
		for i, item := range datum {
			items[i] = unwrapIntegers(item)
		}
		return items
	case *data.Map:
		if digits := data.StringAt(datum, "$ard.integer") + data.StringAt(datum, "$ard.uinteger"); digits != "" && datum.Len() == 1 {
			if number, err := strconv.ParseInt(digits, 10, 64); err == nil {
				return number
			}
			if number, err := strconv.ParseUint(digits, 10, 64); err == nil {
				return number
			}
		}
		entries := data.NewOrdered[any](datum.Len())
		for key, item := range datum.All() {
			entries.Set(key, unwrapIntegers(item))
		}
		return entries
	}
	return datum
}
