package secret

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// Mask is what stands in a secret's place.
const Mask = "********"

// A shorter secret is masked only where it is a whole value: inside other
// text it would match by chance, and the matches would give it away.
const shortestPart = 4

// Masker masks secrets by their names, and wherever else their values turn up.
// The zero value knows the names of IsName alone. It is not safe for concurrent use.
type Masker struct {
	names    map[string]bool
	texts    map[string]bool
	replacer *strings.Replacer
}

func (m *Masker) setHidden(name string, hides bool) {
	if m.names == nil {
		m.names = map[string]bool{}
	}
	m.names[name] = hides
}

// Hides reports whether the values of that name are secrets.
func (m *Masker) Hides(name string) bool {
	hides, isKnown := m.names[name]
	if !isKnown {
		hides = IsName(name)
		m.setHidden(name, hides)
	}
	return hides
}

// Add learns a secret's value, as plain data.
func (m *Masker) Add(plain any) {
	switch plain := plain.(type) {
	case nil, bool:
	case []any:
		for _, item := range plain {
			m.Add(item)
		}
	case *data.Map:
		for key, item := range plain.All() {
			// A credential's user, protocol and kind of token are words that also stand elsewhere.
			if !plain.Has("token") || key != "user" && key != "protocol" && key != "token_type" {
				m.Add(item)
			}
		}
	default:
		if text := values.Text(plain); text != "" && !m.texts[text] {
			if m.texts == nil {
				m.texts = map[string]bool{}
			}
			m.texts[text], m.replacer = true, nil
		}
	}
}

// Text masks the known secrets in a text.
func (m *Masker) Text(text string) string {
	if m.texts[text] {
		return Mask
	}
	if m.replacer == nil {
		// Of two secrets that start alike, the longer must win.
		longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
		var pairs []string
		for _, secret := range slices.SortedFunc(m.forms, longestFirst) {
			pairs = append(pairs, secret, Mask)
		}
		m.replacer = strings.NewReplacer(pairs...)
	}
	return m.replacer.Replace(text)
}

// forms yields how the secrets can turn up in a log: whole, inside a JSON
// string, and line by line.
func (m *Masker) forms(yield func(string) bool) {
	for text := range m.texts {
		quoted := strconv.Quote(text)
		forms := []string{text, quoted[1 : len(quoted)-1]}
		for line := range strings.Lines(text) {
			forms = append(forms, strings.TrimSpace(line))
		}
		for _, form := range slices.Compact(forms) {
			if len(form) >= shortestPart && !yield(form) {
				return
			}
		}
	}
}

// Named masks what stands under a name: plain data, a VALUE or a DEFINITION.
func (m *Masker) Named(name string, datum any) any {
	value, _ := datum.(*data.Map)
	switch {
	case isDefinition(value):
		value = value.Clone()
		if value.Has(graph.DefaultKey) {
			value.Set(graph.DefaultKey, m.Named(name, value.Get(graph.DefaultKey)))
		}
		if m.Hides(name) {
			value.Delete(graph.ValidatorsKey)
		}
		return value
	case !m.Hides(name) || datum == nil || isReference(value):
		return m.Data(datum)
	case isValue(value):
		masked := data.NewMap(graph.PrimitiveKey, Mask)
		data.Put(masked, "$key", value.Get("$key"))
		return masked
	}
	return Mask
}

// Data returns a copy of plain data or of a VALUE, with its secrets masked.
func (m *Masker) Data(datum any) any {
	switch datum := datum.(type) {
	case nil, bool:
		return datum
	case string:
		return m.Text(datum)
	case []any:
		masked := make([]any, len(datum))
		for i, item := range datum {
			entry, _ := item.(*data.Map)
			masked[i] = m.Named(data.StringAt(data.MapAt(entry, "$key"), graph.PrimitiveKey), item)
		}
		return masked
	case *data.Map:
		masked := data.NewOrdered[any](datum.Len())
		for key, item := range datum.All() {
			switch call, _ := item.(*data.Map); key {
			case graph.CallKey:
				masked.Set(key, m.call(call))
			case "$key":
				masked.Set(key, item)
			default:
				masked.Set(key, m.Named(key, item))
			}
		}
		return masked
	}
	if text := values.Text(datum); len(text) >= shortestPart && m.texts[text] {
		return Mask
	}
	return datum
}

// call also masks what a secret is compared with.
func (m *Masker) call(call *data.Map) *data.Map {
	if isReference(data.NewMap(graph.CallKey, call)) {
		return call
	}
	arguments, name := data.ListAt(call, graph.ArgumentsKey), ""
	for _, argument := range arguments {
		read, _ := argument.(*data.Map)
		if path := data.ListAt(data.MapAt(read, graph.CallKey), graph.ArgumentsKey); isReference(read) && len(path) > 0 {
			if last, _ := path[len(path)-1].(*data.Map); m.Hides(data.StringAt(last, graph.PrimitiveKey)) {
				name = data.StringAt(last, graph.PrimitiveKey)
			}
		}
	}
	masked := make([]any, len(arguments))
	for i, argument := range arguments {
		masked[i] = m.Named(name, argument)
	}
	call = call.Clone()
	data.Put(call, graph.ArgumentsKey, masked)
	return call
}

// isReference reports whether a VALUE only names where another is to be found.
func isReference(value *data.Map) bool {
	return strings.HasPrefix(graph.Name(data.MapAt(value, graph.CallKey)), values.FunctionPrefix+"get_")
}

func isValue(m *data.Map) bool {
	return m.Has(graph.PrimitiveKey) || m.Has("$list") || m.Has("$map") || m.Has(graph.CallKey)
}

func isDefinition(m *data.Map) bool {
	return data.MapAt(m, graph.LocationKey).Has(graph.RowKey) && !isValue(m)
}
