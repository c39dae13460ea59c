package compiler

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/script/host"
	"github.com/partitura/partitura/normal"
)

// builder writes the normal form as docs/clout-format.md lays it out. What is
// one pointer there is one map here.
type builder struct {
	vertexes      *data.Map
	marks         map[string]*data.Map
	ancestries    map[*normal.Type]*data.Map
	capabilities  map[*normal.Capability]*data.Map
	relationships map[*normal.Relationship]*data.Map
	// interfaceLists holds each list of interfaces by the address of its start.
	interfaceLists map[**normal.Interface]*data.Map
}

func build(t *normal.Template) (*data.Map, diag.Problems) {
	b := &builder{
		vertexes:       data.NewOrdered[any](len(t.Nodes)),
		marks:          map[string]*data.Map{},
		ancestries:     map[*normal.Type]*data.Map{},
		capabilities:   map[*normal.Capability]*data.Map{},
		relationships:  map[*normal.Relationship]*data.Map{},
		interfaceLists: map[**normal.Interface]*data.Map{},
	}
	for _, n := range t.Nodes {
		b.addVertex(graph.NodeID(n.Name), graph.NodeTemplate, b.node(n), nil)
	}
	for _, r := range t.Relationships {
		m := b.putEntity(data.NewMap(graph.NameKey, r.Name), &r.Entity)
		data.Put(m, graph.InterfacesKey, byName(r.Interfaces, b.iface))
		b.addVertex(graph.RelationshipTemplateID(r.Name), graph.RelationshipTemplate, putLocation(m, r.Range), nil)
	}
	for _, g := range t.Groups {
		b.addGroup(g)
	}
	for _, p := range t.Policies {
		b.addPolicy(p)
	}
	b.addWorkflows(t.Workflows)
	if t.Substitution != nil {
		b.addSubstitution(t.Substitution)
	}

	topology := &data.Map{}
	data.Put(topology, graph.DescriptionKey, t.Description)
	data.Put(topology, graph.MetadataKey, t.Metadata)
	topology.Set(graph.InputsKey, t.Inputs)
	topology.Set(graph.OutputsKey, t.Outputs)
	data.Put(topology, graph.DefinitionsKey, t.Definitions)
	data.Put(topology, graph.FilesKey, files(t.Files))
	if flavours := flavoursOf(t.Nodes); flavours.Len() > 0 {
		topology.Set(graph.CompositionKey, data.NewMap("flavours", flavours))
	}
	root := data.NewMap(
		graph.VersionKey, graph.Version,
		graph.MetadataKey, data.NewMap(
			graph.PartituraKey, data.NewMap(graph.FormatKey, int64(graph.Format)),
			graph.PucciniKey, data.NewMap(graph.VersionKey, graph.Version),
		),
		graph.VertexesKey, b.vertexes,
		graph.PropertiesKey, data.NewMap(graph.ToscaKey, topology),
		graph.LibraryKey, graph.Library(),
	)
	var problems diag.Problems
	for _, script := range t.Scripts {
		if problem := host.AddScript(root, script.Name, script.Source); problem != nil {
			problem.Range = script.Range
			problems = append(problems, *problem)
		}
	}
	return root, problems
}

func (b *builder) mark(kind string) *data.Map {
	if b.marks[kind] == nil {
		b.marks[kind] = data.NewMap(graph.PucciniKey, data.NewMap(graph.VersionKey, graph.Version, graph.KindKey, kind))
	}
	return b.marks[kind]
}

func (b *builder) addVertex(id, kind string, properties *data.Map, edges []any) {
	if edges == nil {
		edges = []any{}
	}
	b.vertexes.Set(id, data.NewMap(graph.MetadataKey, b.mark(kind), graph.PropertiesKey, properties, graph.EdgesOutKey, edges))
}

func (b *builder) edge(kind, targetID string, properties ...any) *data.Map {
	return data.NewMap(graph.MetadataKey, b.mark(kind), graph.PropertiesKey, data.NewMap(properties...), graph.TargetIDKey, targetID)
}

func (b *builder) targetEdge(target normal.Target) *data.Map {
	if target.IsGroup {
		return b.edge(graph.GroupTarget, targetID(target))
	}
	return b.edge(graph.NodeTemplateTarget, targetID(target))
}

func targetID(target normal.Target) string {
	if target.IsGroup {
		return graph.GroupID(target.Name)
	}
	return graph.NodeID(target.Name)
}

func (b *builder) putType(m *data.Map, t *normal.Type) {
	if t == nil {
		return
	}
	m.Set(graph.TypeKey, t.Name)
	m.Set(graph.TypesKey, b.ancestry(t))
}

// ancestry shares its entries with that of the nearest ancestor which has one already.
func (b *builder) ancestry(t *normal.Type) *data.Map {
	if known := b.ancestries[t]; known != nil {
		return known
	}
	above, count := t, 0
	for ; above != nil && b.ancestries[above] == nil; above = above.Parent {
		count++
	}
	ancestry := data.NewOrdered[any](count + b.ancestries[above].Len())
	for step := t; step != above; step = step.Parent {
		entry := &data.Map{}
		if step.Parent != nil {
			entry.Set(graph.ParentKey, step.Parent.Name)
		}
		ancestry.Set(step.Name, entry)
	}
	for name, entry := range b.ancestries[above].All() {
		ancestry.Set(name, entry)
	}
	b.ancestries[t] = ancestry
	return ancestry
}

// putEntity writes all of e but its name and place.
func (b *builder) putEntity(m *data.Map, e *normal.Entity) *data.Map {
	data.Put(m, graph.DescriptionKey, e.Description)
	data.Put(m, graph.MetadataKey, e.Metadata)
	b.putType(m, e.Type)
	data.Put(m, graph.PropertiesKey, e.Properties)
	data.Put(m, graph.AttributesKey, e.Attributes)
	return m
}

func putLocation(m *data.Map, at diag.Range) *data.Map {
	data.Put(m, graph.LocationKey, values.NewLocation(at))
	return m
}

func putNames(m *data.Map, key string, names []string) {
	if len(names) > 0 {
		m.Set(key, data.List(names))
	}
}

func putCount(m *data.Map, key string, count int) {
	if count != 0 {
		m.Set(key, int64(count))
	}
}

// byName encodes a list of named things as a map, or nil if there are none.
func byName[T any](items []T, encode func(T) (string, *data.Map)) *data.Map {
	if len(items) == 0 {
		return nil
	}
	m := data.NewOrdered[any](len(items))
	for _, item := range items {
		name, encoded := encode(item)
		m.Set(name, encoded)
	}
	return m
}

func each[T any](items []T, encode func(T) *data.Map) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = encode(item)
	}
	return list
}

func files(contents *data.Ordered[[]byte]) *data.Map {
	m := &data.Map{}
	for digest, content := range contents.All() {
		if utf8.Valid(content) {
			m.Set(digest, data.NewMap(graph.TextKey, string(content)))
		} else {
			m.Set(digest, data.NewMap(graph.Base64Key, base64.StdEncoding.EncodeToString(content)))
		}
	}
	return m
}
