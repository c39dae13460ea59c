package secret

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// Site is where a value stands, as in package eval.
type Site struct {
	Vertex string
	Index  int
	Edge   *data.Map
}

// Evaluator is what the search for a Clout's secrets needs of package eval.
type Evaluator interface {
	// Known returns what a VALUE comes to, or nil if that cannot be told.
	Known(value any, site Site) any
}

// AddClout learns a Clout's secret names, and the values of all its secrets that can be evaluated.
func (m *Masker) AddClout(root *data.Map, evaluator Evaluator) {
	m.learnNames(root)
	m.coerced = m.coerced || graph.IsCoerced(root)
	s, top := search{masker: m, evaluator: evaluator}, []Site{{}}
	for name, value := range graph.Inputs(graph.Topology(root)).All() {
		s.named(m.HidesInput(name), value, top)
	}
	for name, value := range graph.Outputs(graph.Topology(root)).All() {
		s.named(m.hides(label{output, name}), value, top)
	}
	for id, item := range graph.AllVertexes(root).All() {
		vertex := asMap(item)
		if graph.Kind(vertex) == graph.Plan {
			continue
		}
		sites := []Site{{Vertex: id}}
		for index := 1; index < len(data.ListAt(graph.Properties(vertex), graph.InstancesKey)); index++ {
			sites = append(sites, Site{Vertex: id, Index: index})
		}
		s.sections(graph.Properties(vertex), sites)
		for edge := range graph.Edges(vertex, graph.Relationship) {
			index, _ := data.IntAt(graph.Properties(edge), graph.SourceIndexKey)
			s.sections(graph.Properties(edge), []Site{{Vertex: id, Index: index, Edge: edge}})
		}
	}
}

// KnowsValues reports whether the Masker has met a secret.
func (m *Masker) KnowsValues() bool {
	m.lock.Lock()
	defer m.lock.Unlock()
	return len(m.texts) > 0
}

type search struct {
	masker    *Masker
	evaluator Evaluator
}

// sections walks the structure around values.
func (s search) sections(datum any, sites []Site) {
	switch datum := datum.(type) {
	case []any:
		for _, item := range datum {
			s.sections(item, sites)
		}
	case *data.Map:
		for key, item := range datum.All() {
			switch {
			case key == graph.CredentialKey:
				s.named(true, item, sites)
			case isSection(key):
				for name, value := range asMap(item).All() {
					// An operation's outputs are lists that name attributes.
					if _, isMapping := value.([]any); key != graph.OutputsKey || !isMapping {
						s.named(s.masker.Hides(name), value, sites)
					}
				}
			case key != graph.TypesKey && key != graph.LocationKey:
				s.sections(item, sites)
			}
		}
	}
}

// named takes a VALUE, a DEFINITION, or the plain data of a coerced Clout.
func (s search) named(isSecret bool, value any, sites []Site) {
	switch m := asMap(value); {
	case isDefinition(m):
		s.named(isSecret, m.Get(graph.DefaultKey), sites)
	case isSecret || s.derives(m):
		for _, site := range sites {
			s.masker.Add(s.evaluator.Known(value, site))
		}
		if m.Has(graph.CallKey) {
			s.parts(value, sites)
		}
	case m.Has(graph.SealedKey):
		s.masker.Learn("", s.evaluator.Known(value, sites[0]))
	default:
		s.parts(value, sites)
	}
}

// derives reports whether a VALUE cuts or encodes a secret, so that its text is a new one.
func (s search) derives(value *values.Value) bool {
	name, arguments, isCall := values.CallOf(value)
	if !isCall || isReference(value) || name == values.FunctionPrefix+"concat" || name == values.FunctionPrefix+"join" {
		return false
	}
	return s.reads(arguments)
}

func (s search) reads(datum any) bool {
	switch datum := datum.(type) {
	case []any:
		for _, item := range datum {
			if s.reads(item) {
				return true
			}
		}
	case *data.Map:
		_, arguments, _ := values.CallOf(datum)
		if isReference(datum) && len(arguments) > 0 {
			return s.masker.HidesInput(data.StringAt(asMap(arguments[len(arguments)-1]), graph.PrimitiveKey))
		}
		return s.reads(arguments) || s.reads(datum.Get(graph.ListKey))
	}
	return false
}

func (s search) parts(value any, sites []Site) {
	switch value := value.(type) {
	case string:
		s.masker.Learn("", value)
	case []any:
		for _, item := range value {
			key := keyOf(asMap(item))
			s.named(key != "" && s.masker.Hides(key), item, sites)
		}
	case *data.Map:
		for key, item := range value.All() {
			s.named(s.masker.Hides(key), item, sites)
		}
	}
}
