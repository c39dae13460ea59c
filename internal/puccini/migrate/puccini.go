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
	return !data.MapAt(root, graph.MetadataKey).Has(graph.PartituraKey) && graph.Topology(root) != nil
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
	data.Put(topology, graph.DefinitionsKey, m.definitions)
	properties := data.MapAt(root, graph.PropertiesKey).Clone()
	properties.Set(graph.ToscaKey, topology)

	migrated := data.NewMap(graph.VersionKey, root.Get(graph.VersionKey), graph.MetadataKey, m.metadata(),
		graph.VertexesKey, vertexes, graph.PropertiesKey, properties, graph.LibraryKey, graph.Library())
	return graph.Adopt(keepRest(migrated, root))
}

func (m *migration) inHistory(event string) bool {
	return slices.ContainsFunc(data.ListAt(data.MapAt(m.old, graph.MetadataKey), "history"), func(entry any) bool {
		return data.StringAt(asMap(entry), graph.DescriptionKey) == event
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
	sections := []*data.Map{graph.Inputs(graph.Topology(m.old)), graph.Outputs(graph.Topology(m.old))}
	for _, vertex := range graph.Vertexes(m.old, graph.NodeTemplate) {
		sections = append(sections, data.MapAt(vertex, graph.PropertiesKey, graph.PropertiesKey), data.MapAt(vertex, graph.PropertiesKey, graph.AttributesKey))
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
	marks := data.NewMap(graph.FormatKey, int64(graph.Format))
	if m.resolved {
		marks.Set(graph.StagesKey, []any{graph.Resolve})
	}
	data.Put(marks, graph.CoercedKey, m.coerced)
	old := data.MapAt(m.old, graph.MetadataKey)
	puccini := data.NewMap(graph.VersionKey, "1.0", graph.ScriptletsKey, scriptlets(data.MapAt(old, graph.PucciniKey, graph.ScriptletsKey)))
	return keepRest(data.NewMap(graph.PartituraKey, marks, graph.PucciniKey, keepRest(puccini, data.MapAt(old, graph.PucciniKey))), old)
}

func (m *migration) topology() *data.Map {
	old, topology := graph.Topology(m.old), &data.Map{}
	data.Put(topology, graph.DescriptionKey, old.Get(graph.DescriptionKey))
	data.Put(topology, graph.MetadataKey, old.Get(graph.MetadataKey))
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
	quirks := data.StringAt(data.MapAt(graph.Topology(m.old), graph.MetadataKey), "puccini.quirks")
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
