package codec

import (
	"math"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
)

// JSON has no infinity and no NaN, so they are written {"$float": "inf"}. A
// user's own map of that shape gets one more $ in its key, and so does one
// that has several already.
const floatKey = "$float"

// floatShaped returns the key and the name in a map such as {"$$float": "nan"}.
func floatShaped(m *data.Map) (key, name string, ok bool) {
	if m.Len() != 1 {
		return "", "", false
	}
	key, value := m.At(0)
	name, _ = value.(string)
	ok = (name == "inf" || name == "-inf" || name == "nan") &&
		strings.HasSuffix(key, floatKey) && strings.TrimLeft(key, "$") == floatKey[1:]
	return key, name, ok
}

// jsonValue writes datum, on one line if indent is delimited.
func (e *encoder) jsonValue(datum any, indent int) {
	if m, ok := datum.(*data.Map); ok && indent > 0 {
		e.reusing(m, indent, func() { e.jsonAfresh(m, indent) })
	} else {
		e.jsonAfresh(datum, indent)
	}
}

func (e *encoder) jsonAfresh(datum any, indent int) {
	if indent > 0 && isInline(datum) {
		indent = delimited
	}
	switch v := datum.(type) {
	case string:
		e.buf = appendQuoted(e.buf, v)
	case *data.Map:
		e.jsonMap(v, indent)
	case []any:
		e.put("[")
		for i, item := range v {
			e.jsonValue(item, e.jsonMember(i, indent))
		}
		e.jsonClose("]", len(v), indent)
	case float64:
		if name := nonFiniteName(v); name != "" {
			e.jsonFloat(floatKey, name)
		} else {
			e.buf = appendFloat(e.buf, v)
		}
	default:
		e.buf = appendLiteral(e.buf, datum)
	}
}

func (e *encoder) jsonMap(m *data.Map, indent int) {
	if key, name, ok := floatShaped(m); ok {
		e.jsonFloat("$"+key, name)
		return
	}
	e.put("{")
	for i := range m.Len() {
		key, value := m.At(i)
		inner := e.jsonMember(i, indent)
		e.buf = append(appendQuoted(e.buf, key), ": "...)
		e.jsonValue(value, inner)
	}
	e.jsonClose("}", m.Len(), indent)
}

func (e *encoder) jsonFloat(key, name string) {
	e.put(`{"` + key + `": "` + name + `"}`)
}

// jsonMember starts the member at position i, and returns its indent.
func (e *encoder) jsonMember(i, indent int) int {
	if indent == delimited {
		e.separate(i)
		return delimited
	}
	if i > 0 {
		e.put(",")
	}
	e.newLine(indent + 2)
	return indent + 2
}

func (e *encoder) jsonClose(bracket string, count, indent int) {
	if indent != delimited && count > 0 {
		e.newLine(indent)
	}
	e.put(bracket)
}

func unescapeFloat(m *data.Map) any {
	switch key, name, ok := floatShaped(m); {
	case !ok:
		return m
	case key != floatKey:
		return data.NewMap(key[1:], name)
	case name == "inf":
		return math.Inf(1)
	case name == "-inf":
		return math.Inf(-1)
	}
	return math.NaN()
}
