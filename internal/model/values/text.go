package values

import (
	"math"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/secret/sign"
)

// Show cuts a string, and a whole value, after about this many bytes.
const shownLength = 80

// Text returns plain data as text. A string is itself; a quantity, timestamp
// or version is its $string; a range, list or map is in YAML's flow style.
func Text(plain any) string {
	switch plain := plain.(type) {
	case string:
		return plain
	case *data.Map:
		if kindOfMap(plain).IsSpelled() {
			return data.StringAt(plain, StringKey)
		}
	}
	w := flowWriter{limit: math.MaxInt}
	w.value(plain)
	return w.String()
}

// Show returns plain data as a user would write it, for a message: cut short, and with the secrets masked that names give away.
func Show(plain any) string {
	w := flowWriter{limit: shownLength, forMessage: true}
	w.value(plain)
	return w.String()
}

// flowWriter writes data on one line, leaving out what comes after limit bytes.
type flowWriter struct {
	strings.Builder
	limit      int
	forMessage bool
}

func (w *flowWriter) value(plain any) {
	switch plain := plain.(type) {
	case nil:
		w.WriteString("null")
	case string:
		if w.forMessage {
			plain = sign.MaskSetting(plain)
		}
		w.WriteString(strconv.Quote(shorten(plain, w.limit)))
	case bool:
		w.WriteString(strconv.FormatBool(plain))
	case int64:
		w.WriteString(strconv.FormatInt(plain, 10))
	case uint64:
		w.WriteString(strconv.FormatUint(plain, 10))
	case float64:
		w.WriteString(floatText(plain))
	case []any:
		w.sequence("[", "]", len(plain), func(i int) { w.value(plain[i]) })
	case *data.Map:
		w.object(plain)
	case *Deferred:
		name, _, _ := CallOf(plain.Call)
		w.WriteString(strings.TrimPrefix(name, FunctionPrefix) + "(…)")
	}
}

func (w *flowWriter) object(m *data.Map) {
	switch kind := kindOfMap(m); {
	case kind.IsSpelled() && w.forMessage:
		w.WriteString(shorten(data.StringAt(m, OriginalKey), w.limit))
	case kind.IsSpelled():
		w.value(m.Get(StringKey))
	case kind == Range:
		upper := unboundedWord
		if m.Get("upper") != Unbounded {
			upper = Text(m.Get("upper"))
		}
		w.WriteString("[" + Text(m.Get("lower")) + ", " + upper + "]")
	default:
		w.sequence("{", "}", m.Len(), func(i int) {
			key, value := m.At(i)
			if _, isBoolean := value.(bool); w.forMessage && value != nil && !isBoolean && sign.IsName(key) {
				value = sign.Mask
			}
			w.value(key)
			w.WriteString(": ")
			w.value(value)
		})
	}
}

func (w *flowWriter) sequence(opening, closing string, length int, item func(int)) {
	w.WriteString(opening)
	for i := range length {
		if i > 0 {
			w.WriteString(", ")
		}
		if w.Len() > w.limit {
			w.WriteString("…")
			break
		}
		item(i)
	}
	w.WriteString(closing)
}

// shorten cuts text at the first character that starts after limit bytes.
func shorten(text string, limit int) string {
	if len(text) > limit {
		for i := range text {
			if i >= limit {
				return text[:i] + "…"
			}
		}
	}
	return text
}

func floatText(f float64) string {
	return string(data.AppendFloat(nil, f))
}
