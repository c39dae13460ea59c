package secret

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

// AddClout learns the names that a Clout marks, and the values of all its secrets that can be evaluated.
func (m *Masker) AddClout(root *data.Map, evaluator *eval.Evaluator) {
	definitions := graph.Definitions(root)
	m.addMarks(definitions, definitions)
	for _, workflow := range graph.Vertexes(root, graph.Workflow) {
		m.addMarks(definitions, graph.Properties(workflow))
	}
	s := search{masker: m, evaluator: evaluator}
	s.sections(graph.Topology(root), []eval.Site{{}})
	for id, item := range graph.AllVertexes(root).All() {
		vertex, _ := item.(*data.Map)
		if graph.Kind(vertex) == graph.Plan {
			continue
		}
		sites := []eval.Site{{Vertex: id}}
		for index := 1; index < len(data.ListAt(graph.Properties(vertex), graph.InstancesKey)); index++ {
			sites = append(sites, eval.Site{Vertex: id, Index: index})
		}
		s.sections(graph.Properties(vertex), sites)
		for edge := range graph.Edges(vertex, graph.Relationship) {
			index, _ := data.IntAt(graph.Properties(edge), graph.SourceIndexKey)
			s.sections(graph.Properties(edge), []eval.Site{{Vertex: id, Index: index, Edge: edge}})
		}
	}
}

func isSection(key string) bool {
	return key == "properties" || key == "attributes" || key == "inputs" || key == "outputs"
}

// addMarks looks at every section of definitions within a map.
func (m *Masker) addMarks(definitions, within *data.Map) {
	for key, item := range within.All() {
		child, _ := item.(*data.Map)
		for name, member := range child.All() {
			if definition, _ := member.(*data.Map); isSection(key) && IsMarked(definitions, definition) {
				m.setHidden(name, true)
			}
		}
		m.addMarks(definitions, child)
	}
}

type search struct {
	masker    *Masker
	evaluator *eval.Evaluator
}

// sections walks the structure around values.
func (s search) sections(datum any, sites []eval.Site) {
	switch datum := datum.(type) {
	case []any:
		for _, item := range datum {
			s.sections(item, sites)
		}
	case *data.Map:
		for key, item := range datum.All() {
			switch section, _ := item.(*data.Map); {
			case key == "credential":
				s.named(key, item, sites)
			case isSection(key):
				for name, value := range section.All() {
					s.named(name, value, sites)
				}
			case key != "definitions" && key != "types" && key != "location":
				s.sections(item, sites)
			}
		}
	}
}

// named takes a VALUE, a DEFINITION, or the plain data of a coerced Clout.
func (s search) named(name string, value any, sites []eval.Site) {
	m, _ := value.(*data.Map)
	switch {
	case isDefinition(m):
		s.named(name, m.Get(graph.DefaultKey), sites)
	case s.masker.Hides(name):
		for _, site := range sites {
			s.masker.Add(s.evaluator.Evaluate(value, site).Value)
		}
	default:
		s.parts(value, sites)
	}
}

func (s search) parts(value any, sites []eval.Site) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.parts(item, sites)
		}
	case *data.Map:
		if key := data.StringAt(data.MapAt(value, "$key"), "$primitive"); s.masker.Hides(key) {
			s.named(key, value, sites)
			return
		}
		for key, item := range value.All() {
			s.named(key, item, sites)
		}
	}
}
