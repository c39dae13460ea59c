package secret

import (
	"slices"
	"strings"
	"sync"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret/sign"
	"github.com/partitura/partitura/internal/model/values"
)

// Mask is what stands in a secret's place.
const Mask = sign.Mask

// Masker masks secrets by their names and, where asked, by their text. The zero
// value knows the names of sign.IsName alone. It is safe for concurrent use.
type Masker struct {
	lock  sync.Mutex
	names map[label]bool
	// cleared are the names that a definition says are no secrets.
	cleared  map[label]bool
	texts    map[string]bool
	replacer *strings.Replacer
	hasShort bool
	// long knows the secrets that would hardly turn up by chance.
	long *Masker
	// pasted knows the secrets that a template spells. Its author may have copied one, which leaves no call to follow.
	pasted *Masker
	// coerced is set for a Clout whose values no longer tell where they came from.
	coerced bool
}

// Data returns a copy of plain data or of a VALUE, with its secrets masked by their names and by their text.
func (m *Masker) Data(datum any) any {
	return pass{m, m}.data(datum)
}

// Result is Data for what a deployment has found out about a node. A short secret would match
// by chance, so it is searched for only if the node is exposed, which means that a secret has flowed to it.
func (m *Masker) Result(datum any, isExposed bool) any {
	if isExposed {
		return m.Data(datum)
	}
	m.lock.Lock()
	long := m.long
	m.lock.Unlock()
	return pass{m, long}.data(datum)
}

func (m *Masker) overWritten() pass {
	if m.coerced {
		return pass{m, m}
	}
	return pass{m, nil}
}

// Written is Data for what the Clout holds, or a masking evaluation has made. No secret
// has flowed into that unseen, so a text that merely equals one stays, and does not give it away.
func (m *Masker) Written(datum any) any {
	return m.overWritten().data(datum)
}

// Named is Written for what stands under a name: plain data, a VALUE or a DEFINITION.
func (m *Masker) Named(name string, datum any) any {
	return m.overWritten().named(m.Hides(name), datum)
}

// Section is Written for the inputs or the outputs of a topology or a workflow, as key says.
func (m *Masker) Section(key string, section *data.Map) *data.Map {
	masked := data.NewOrdered[any](section.Len())
	for name, item := range section.All() {
		isSecret := m.HidesInput(name)
		if key == graph.OutputsKey {
			isSecret = m.hides(label{output, name})
		}
		masked.Set(name, m.overWritten().named(isSecret, item))
	}
	return masked
}

// HoldsMask reports whether plain data has a mask anywhere in it.
func HoldsMask(plain any) bool {
	switch plain := plain.(type) {
	case string:
		return strings.Contains(plain, Mask)
	case []any:
		return slices.ContainsFunc(plain, HoldsMask)
	case *data.Map:
		for key, item := range plain.All() {
			if HoldsMask(key) || HoldsMask(item) {
				return true
			}
		}
	}
	return false
}

// pass is one walk over data.
type pass struct {
	*Masker
	// sought has the texts to search for, or is nil.
	sought *Masker
}

func (p pass) named(isSecret bool, datum any) any {
	value := asMap(datum)
	switch {
	case isDefinition(value):
		value = value.Clone()
		if value.Has(graph.DefaultKey) {
			value.Set(graph.DefaultKey, p.named(isSecret, value.Get(graph.DefaultKey)))
		}
		if isSecret {
			value.Delete(graph.ValidatorsKey)
		}
		return value
	case !isSecret || !canBeSecret(datum) || isReference(value), value.Has(graph.PrimitiveKey) && !canBeSecret(value.Get(graph.PrimitiveKey)):
		return p.data(datum)
	case values.IsValue(value):
		masked := values.NewPrimitive(Mask)
		data.Put(masked, graph.EntryKey, value.Get(graph.EntryKey))
		return masked
	}
	return Mask
}

func (p pass) data(datum any) any {
	switch datum := datum.(type) {
	case nil, bool:
		return datum
	case string:
		if p.sought != nil {
			return p.sought.Text(datum)
		} else if p.pasted != nil {
			return p.pasted.Text(datum)
		}
		return sign.MaskURLs(datum)
	case []any:
		masked := make([]any, len(datum))
		for i, item := range datum {
			key := keyOf(asMap(item))
			masked[i] = p.named(key != "" && p.Hides(key), item)
		}
		return masked
	case *data.Map:
		if datum.Has(graph.SealedKey) {
			return values.NewPrimitive(Mask)
		}
		masked := data.NewOrdered[any](datum.Len())
		for key, item := range datum.All() {
			switch key {
			case graph.CallKey:
				masked.Set(key, p.call(asMap(item)))
			case graph.EntryKey:
				masked.Set(key, item)
			default:
				masked.Set(key, p.named(p.Hides(key), item))
			}
		}
		return masked
	}
	if text := values.Text(datum); p.sought != nil && len(text) >= shortestPart && p.sought.Text(text) == Mask {
		return Mask
	}
	return datum
}

// call also masks what a secret is compared with. What it is joined to stays.
func (p pass) call(call *data.Map) *data.Map {
	if isReference(data.NewMap(graph.CallKey, call)) {
		return call
	}
	arguments := data.ListAt(call, graph.ArgumentsKey)
	isTest := graph.Name(call) != values.FunctionPrefix+"concat" && slices.ContainsFunc(arguments, func(argument any) bool {
		_, path, _ := values.CallOf(asMap(argument))
		return isReference(asMap(argument)) && len(path) > 0 && p.HidesInput(data.StringAt(asMap(path[len(path)-1]), graph.PrimitiveKey))
	})
	masked := make([]any, len(arguments))
	for i, argument := range arguments {
		masked[i] = p.named(isTest, argument)
	}
	call = call.Clone()
	data.Put(call, graph.ArgumentsKey, masked)
	return call
}

// isReference reports whether a VALUE only names where another is to be found.
func isReference(value *data.Map) bool {
	return strings.HasPrefix(graph.Name(data.MapAt(value, graph.CallKey)), values.FunctionPrefix+"get_")
}

func isDefinition(m *data.Map) bool {
	return data.MapAt(m, graph.LocationKey).Has(graph.RowKey) && !values.IsValue(m)
}
