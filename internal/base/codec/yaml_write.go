package codec

import (
	"strings"

	"github.com/partitura/partitura/internal/base/data"
)

func (e *encoder) yamlDocument(datum any) {
	switch v := datum.(type) {
	case *data.Map:
		e.yamlMap(v, 0)
	case []any:
		e.yamlList(v, 0)
	default:
		e.yamlFlow(datum, false)
	}
	e.newLine(0)
}

// yamlMap writes a block map whose first line is indented already.
func (e *encoder) yamlMap(m *data.Map, indent int) {
	switch {
	case m.Len() == 0:
		e.put("{}")
	case m.Len() < halvedFrom || e.style != 0:
		e.yamlEntries(m, indent, 0, m.Len())
	default:
		e.inHalves(m.Len(), func(e *encoder, from, to int) { e.yamlEntries(m, indent, from, to) })
	}
}

func (e *encoder) yamlEntries(m *data.Map, indent, from, to int) {
	isFirst := from == 0
	for i := from; i < to; i++ {
		key, value := m.At(i)
		if list, isList := value.([]any); isList && len(list) == 0 && e.style == Manifest {
			continue
		}
		if !isFirst && indent == 0 && e.style == Source {
			e.newLine(0)
		}
		if !isFirst {
			e.newLine(indent)
		}
		isFirst = false
		e.yamlKey(key, indent)
		if inner, ok := value.(*data.Map); ok {
			e.reusing(inner, indent, func() { e.yamlAfterKey(inner, indent) })
		} else {
			e.yamlAfterKey(value, indent)
		}
	}
}

func (e *encoder) yamlAfterKey(value any, indent int) {
	if e.standsInline(value) {
		e.put(" ")
		e.yamlInline(value, indent)
	} else if list, ok := value.([]any); ok {
		e.newLine(indent)
		e.yamlList(list, indent)
	} else if inner, ok := value.(*data.Map); ok {
		e.newLine(indent + 2)
		e.yamlMap(inner, indent+2)
	}
}

func (e *encoder) yamlKey(key string, indent int) {
	start := len(e.buf)
	e.yamlString(key, false)
	if len(e.buf)-start > longestImplicitKey {
		e.buf = appendQuoted(append(e.buf[:start], "? "...), key)
		e.newLine(indent)
	}
	e.put(":")
}

func (e *encoder) yamlList(list []any, indent int) {
	if len(list) == 0 {
		e.put("[]")
	}
	for i, item := range list {
		if i > 0 {
			e.newLine(indent)
		}
		e.put("- ")
		if e.standsInline(item) {
			e.yamlInline(item, indent)
		} else if inner, ok := item.([]any); ok {
			e.yamlList(inner, indent+2)
		} else if m, ok := item.(*data.Map); ok {
			e.yamlMap(m, indent+2)
		}
	}
}

// yamlInline writes a value that starts on the line of its key or dash.
func (e *encoder) yamlInline(datum any, indent int) {
	text, ok := datum.(string)
	if len(text) > flushAbove && e.style.isPlain(text, false) {
		// Every Clout has one such text, its library, which is not worth copying.
		e.flush()
		e.pass(toRead(text))
		return
	}
	if !ok || e.style == Manifest || !fitsLiteralBlock(text) {
		e.yamlFlow(datum, false)
		return
	}
	text, clipped := strings.CutSuffix(text, "\n")
	if clipped {
		e.put("|")
	} else {
		e.put("|-")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			e.newLine(0)
		} else {
			e.newLine(indent + 2)
			e.put(line)
		}
	}
}

// yamlFlow writes datum on one line; inside says that brackets are open.
func (e *encoder) yamlFlow(datum any, inside bool) {
	switch v := datum.(type) {
	case string:
		e.yamlString(v, inside)
	case *data.Map:
		e.put("{")
		for i := range v.Len() {
			key, value := v.At(i)
			e.separate(i)
			e.yamlString(key, true)
			e.put(": ")
			e.yamlFlow(value, true)
		}
		e.put("}")
	case []any:
		e.put("[")
		for i, item := range v {
			e.separate(i)
			e.yamlFlow(item, true)
		}
		e.put("]")
	default:
		e.buf = appendLiteral(e.buf, datum)
	}
}

func (e *encoder) yamlString(text string, flow bool) {
	if raw, isKey := strings.CutPrefix(text, keyMark); isKey {
		e.put(raw)
	} else if e.style.isPlain(text, flow) {
		e.put(text)
	} else {
		e.buf = appendQuoted(e.buf, text)
	}
}
