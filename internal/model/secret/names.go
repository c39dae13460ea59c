package secret

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret/sign"
	"github.com/partitura/partitura/internal/model/values"
)

// A topology's inputs and outputs have names of their own. All other values share theirs.
type family uint8

const (
	member family = iota
	input
	output
)

type label struct {
	family family
	name   string
}

// For returns a Masker that knows which names are secret in some Clouts, and no values.
func For(roots ...*data.Map) *Masker {
	m := &Masker{}
	for _, root := range roots {
		m.learnNames(root)
	}
	return m
}

// Hides reports whether the values of that name are secrets.
func (m *Masker) Hides(name string) bool {
	return m.hides(label{member, name})
}

// HidesInput is Hides for an input of the topology or of a workflow.
func (m *Masker) HidesInput(name string) bool {
	m.lock.Lock()
	isCleared := m.cleared[label{input, name}]
	m.lock.Unlock()
	return m.hides(label{input, name}) || !isCleared && m.Hides(name)
}

func (m *Masker) hides(l label) bool {
	m.lock.Lock()
	defer m.lock.Unlock()
	hides, isKnown := m.names[l]
	switch {
	case isKnown:
		return hides
	case l.family == output:
		hides = sign.IsOutputName(l.name)
	default:
		hides = sign.IsName(l.name)
	}
	m.setHidden(l, hides)
	return hides
}

func (m *Masker) setHidden(l label, hides bool) {
	if m.names == nil {
		m.names = map[label]bool{}
	}
	m.names[l] = hides
}

// clear takes the names for no secrets, unless an earlier Clout has shown them to be.
func (m *Masker) clear(labels []label) {
	m.lock.Lock()
	defer m.lock.Unlock()
	for _, l := range labels {
		if m.cleared == nil {
			m.cleared = map[label]bool{}
		}
		if !m.names[l] {
			m.cleared[l] = true
			m.setHidden(l, false)
		}
	}
}

// survey gathers what a Clout says of names.
type survey struct {
	definitions     *data.Map
	marked, cleared []label
	// sources leads from a name to those whose values it takes as they are.
	sources map[label]map[label]bool
	seen    data.Memo[bool]
	// spelt are the literals that would hardly stand twice by chance.
	spelt map[literal]bool
}

type literal struct {
	label
	text string
}

func (m *Masker) learnNames(root *data.Map) {
	s := &survey{definitions: graph.Definitions(root), sources: map[label]map[label]bool{}, spelt: map[literal]bool{}}
	for key, f := range map[string]family{graph.InputsKey: input, graph.OutputsKey: output} {
		s.section(f, data.MapAt(graph.Topology(root), key))
		s.section(f, data.MapAt(s.definitions, key))
	}
	for key, item := range s.definitions.All() {
		if !isSection(key) {
			s.walk(item)
		}
	}
	for _, item := range graph.AllVertexes(root).All() {
		if vertex, _ := item.(*data.Map); graph.Kind(vertex) != graph.Plan {
			s.walk(vertex)
		}
	}
	m.clear(s.cleared)
	hidden := s.marked
	for _, item := range data.ListAt(data.MapAt(root, graph.MetadataKey, graph.PartituraKey), graph.SecretsKey) {
		hidden = append(hidden, label{member, values.Text(item)}, label{output, values.Text(item)})
	}
	for l := range s.sources {
		if m.hides(l) {
			hidden = append(hidden, l)
		}
	}
	m.hideWithSources(hidden, s)
	for spelt := range s.spelt {
		if spelt.family == input && m.HidesInput(spelt.name) || m.hides(spelt.label) {
			if m.pasted == nil {
				m.pasted = &Masker{}
			}
			m.pasted.Add(spelt.text)
		}
	}
}

// A shorter text, or a mere word, may well stand for something else too.
const shortestPasted = 6

func (m *Masker) hideWithSources(hidden []label, s *survey) {
	m.lock.Lock()
	defer m.lock.Unlock()
	for i := 0; i < len(hidden); i++ {
		l := hidden[i]
		m.setHidden(l, true)
		for source := range s.sources[l] {
			hidden = append(hidden, source)
		}
		delete(s.sources, l)
	}
}

func isSection(key string) bool {
	return key == graph.PropertiesKey || key == graph.AttributesKey || key == graph.InputsKey || key == graph.OutputsKey
}

func (s *survey) section(f family, section *data.Map) {
	for name, item := range section.All() {
		s.named(label{f, name}, item)
	}
}

func (s *survey) walk(datum any) {
	switch datum := datum.(type) {
	case []any:
		for _, item := range datum {
			if entry, _ := item.(*data.Map); entry.Has(graph.EntryKey) {
				s.named(label{member, keyOf(entry)}, entry)
			} else {
				s.walk(item)
			}
		}
	case *data.Map:
		if _, isSeen := s.seen.Lookup(datum); isSeen || datum.Has(graph.PrimitiveKey) {
			return
		}
		s.seen.Store(datum, true)
		for key, item := range datum.All() {
			if key != graph.TypesKey || values.IsValue(asMap(item)) {
				s.named(label{member, key}, item)
			}
		}
	}
}

func (s *survey) named(l label, datum any) {
	value := asMap(datum)
	text := cmp.Or(data.StringAt(value, graph.PrimitiveKey), data.StringAt(data.MapAt(value, graph.DefaultKey), graph.PrimitiveKey))
	if len(text) >= shortestPasted && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		s.spelt[literal{l, text}] = true
	}
	switch {
	case value.Has(graph.PrimitiveKey):
	case isReference(value):
		s.addSource(l, value)
	case isDefinition(value) && isMarked(s.definitions, value):
		s.marked = append(s.marked, l)
	case isDefinition(value) && sensitivityOf(value) == "false":
		s.cleared = append(s.cleared, l)
		s.walk(datum)
	default:
		s.walk(datum)
	}
}

func (s *survey) addSource(l label, reference *values.Value) {
	function, arguments, _ := values.CallOf(reference)
	var path []string
	for _, argument := range arguments {
		if step := data.StringAt(asMap(argument), graph.PrimitiveKey); step != "" {
			path = append(path, step)
		}
	}
	function = strings.TrimPrefix(function, values.FunctionPrefix)
	if len(path) == 0 || !slices.Contains([]string{"get_input", "get_property", "get_attribute", "get_operation_output"}, function) {
		return
	}
	source := label{member, path[len(path)-1]}
	if function == "get_input" && len(path) == 1 {
		source.family = input
	} else if len(path) < 2 {
		return
	}
	if s.sources[l] == nil {
		s.sources[l] = map[label]bool{}
	}
	s.sources[l][source] = true
}

func asMap(datum any) *data.Map {
	m, _ := datum.(*data.Map)
	return m
}

// keyOf returns the key of an entry of a $map, if it is written as text.
func keyOf(entry *data.Map) string {
	return data.StringAt(data.MapAt(entry, graph.EntryKey), graph.PrimitiveKey)
}
