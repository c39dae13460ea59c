// Package migrate brings Clouts that other programs wrote into the form of
// docs/clout-format.md. docs/puccini.md says what a migration cannot recover.
package migrate

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// IsPuccini reports whether root is a TOSCA Clout without our marks.
func IsPuccini(root *data.Map) bool {
	return !data.MapAt(root, "metadata").Has("partitura") && graph.Topology(root) != nil
}

// migration is the state of one run of FromPuccini.
type migration struct {
	old *data.Map
	// ids holds the new ID of each old one, in the new order.
	ids               *data.Ordered[string]
	definitions       *data.Map
	resolved, coerced bool
	// nodeIndex is that of the node at hand, as Puccini makes a vertex of each instance.
	nodeIndex int64
	// propertyTypes is filled when a filter first needs it.
	propertyTypes map[string]*values.Type
}

// FromPuccini returns the Clout that our compiler would have written, as far
// as root tells. The structure of root must have been checked.
func FromPuccini(root *data.Map) *data.Map {
	root = asMap(unwrapIntegers(root))
	m := &migration{old: root, ids: renumber(root), definitions: &data.Map{}}
	m.resolved, m.coerced = m.isResolved(), m.isCoerced()

	topology := m.topology()
	vertexes := data.NewOrdered[any](m.ids.Len())
	for old, id := range m.ids.All() {
		vertexes.Set(id, m.vertex(graph.Vertex(root, old)))
	}
	data.Put(topology, "definitions", m.definitions)
	properties := data.MapAt(root, "properties").Clone()
	properties.Set("tosca", topology)

	migrated := data.NewMap("version", root.Get("version"), "metadata", m.metadata(), "properties", properties, "vertexes", vertexes)
	return keepRest(migrated, root)
}

func (m *migration) inHistory(event string) bool {
	return slices.ContainsFunc(data.ListAt(data.MapAt(m.old, "metadata"), "history"), func(entry any) bool {
		return data.StringAt(asMap(entry), "description") == event
	})
}

// isResolved and isCoerced also look at the graph, as the history can be turned off.
func (m *migration) isResolved() bool {
	for _, vertex := range graph.Vertexes(m.old, graph.NodeTemplate) {
		for range graph.Edges(vertex, graph.Relationship) {
			return true
		}
	}
	return m.inHistory("resolve")
}

func (m *migration) isCoerced() bool {
	sections := []*data.Map{data.MapAt(graph.Topology(m.old), "inputs"), data.MapAt(graph.Topology(m.old), "outputs")}
	for _, vertex := range graph.Vertexes(m.old, graph.NodeTemplate) {
		sections = append(sections, data.MapAt(vertex, "properties", "properties"), data.MapAt(vertex, "properties", "attributes"))
	}
	for _, section := range sections {
		for _, value := range section.All() {
			if value != nil {
				return formOf(asMap(value)) == ""
			}
		}
	}
	return m.inHistory("coerce")
}

func (m *migration) metadata() *data.Map {
	marks := data.NewMap("format", int64(graph.Format))
	if m.resolved {
		marks.Set("stages", []any{graph.Resolve})
	}
	data.Put(marks, "coerced", m.coerced)
	old := data.MapAt(m.old, "metadata")
	puccini := data.NewMap("version", "1.0", "scriptlets", scriptlets(data.MapAt(old, "puccini", "scriptlets")))
	return keepRest(data.NewMap("partitura", marks, "puccini", keepRest(puccini, data.MapAt(old, "puccini"))), old)
}

func (m *migration) topology() *data.Map {
	old, topology := graph.Topology(m.old), &data.Map{}
	data.Put(topology, "description", old.Get("description"))
	data.Put(topology, "metadata", old.Get("metadata"))
	for _, section := range []string{"inputs", "outputs"} {
		entries := &data.Map{}
		for name, value := range data.MapAt(old, section).All() {
			m.define(m.definitions, section, name, value)
			entries.Set(name, m.value(value, nil))
		}
		topology.Set(section, entries)
	}
	return keepRest(topology, old)
}

func (m *migration) hasQuirk(name string) bool {
	quirks := data.StringAt(data.MapAt(graph.Topology(m.old), "metadata"), "puccini.quirks")
	return slices.Contains(strings.Split(quirks, ","), name)
}

// keepRest adds what old has set beyond the keys of migrated and the handled
// ones, so that what a user's script added is not lost.
func keepRest(migrated, old *data.Map, handled ...string) *data.Map {
	for key, datum := range old.All() {
		if !migrated.Has(key) && !slices.Contains(handled, key) {
			data.Put(migrated, key, datum)
		}
	}
	return migrated
}

// within returns the map at a path in a map that we are building, and makes what is missing.
func within(m *data.Map, path ...string) *data.Map {
	for _, key := range path {
		inner := data.MapAt(m, key)
		if inner == nil {
			inner = &data.Map{}
			m.Set(key, inner)
		}
		m = inner
	}
	return m
}

func asMap(datum any) *data.Map {
	m, _ := datum.(*data.Map)
	return m
}
