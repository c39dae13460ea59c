package deployment

import (
	"bytes"
	"encoding/json"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/executor"
)

func inputOf(name string, value any) executor.Input {
	input := executor.Input{Name: name, Typed: true}
	switch value := Simplified(value).(type) {
	case nil:
	case string:
		input.Text, input.Typed = value, false
	default:
		input.Text = JSON(value)
	}
	return input
}

// JSON returns plain data on one line.
func JSON(plain any) string {
	var indented, compact bytes.Buffer
	// Evaluated data can always be written.
	_ = codec.Write(&indented, plain, codec.JSON)
	_ = json.Compact(&compact, indented.Bytes())
	return compact.String()
}

// Simplified returns plain data with text for its quantities, versions and timestamps.
func Simplified(plain any) any {
	switch plain := plain.(type) {
	case []any:
		list := make([]any, len(plain))
		for i, item := range plain {
			list[i] = Simplified(item)
		}
		return list
	case *data.Map:
		if kind := values.KindOf(plain); kind != values.Map && kind != values.Range {
			return values.Text(plain)
		}
		return SimplifiedEntries(plain)
	}
	return plain
}

// SimplifiedEntries simplifies each value of a map that is not itself a value, whatever its keys.
func SimplifiedEntries(entries *data.Map) *data.Map {
	simple := data.NewOrdered[any](entries.Len())
	for key, item := range entries.All() {
		simple.Set(key, Simplified(item))
	}
	return simple
}
