package compiler

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/script/host"
	"github.com/partitura/partitura/library"
	"github.com/partitura/partitura/normal"
)

const cloutVersion = "1.0"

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
		m := b.putEntity(data.NewMap("name", r.Name), &r.Entity)
		data.Put(m, "interfaces", byName(r.Interfaces, b.iface))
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
	data.Put(topology, "description", t.Description)
	data.Put(topology, "metadata", t.Metadata)
	topology.Set("inputs", t.Inputs)
	topology.Set("outputs", t.Outputs)
	data.Put(topology, "definitions", t.Definitions)
	data.Put(topology, "files", files(t.Files))
	scripts, problems := scriptlets(t.Scripts)
	return data.NewMap(
		"version", cloutVersion,
		"metadata", data.NewMap(
			"partitura", data.NewMap("format", int64(graph.Format)),
			"puccini", data.NewMap("version", cloutVersion, "scriptlets", scripts),
		),
		"properties", data.NewMap("tosca", topology),
		"vertexes", b.vertexes,
	), problems
}

func (b *builder) mark(kind string) *data.Map {
	if b.marks[kind] == nil {
		b.marks[kind] = data.NewMap("puccini", data.NewMap("version", cloutVersion, "kind", kind))
	}
	return b.marks[kind]
}

func (b *builder) addVertex(id, kind string, properties *data.Map, edges []any) {
	if edges == nil {
		edges = []any{}
	}
	b.vertexes.Set(id, data.NewMap("metadata", b.mark(kind), "properties", properties, "edgesOut", edges))
}

func (b *builder) edge(kind, targetID string, properties ...any) *data.Map {
	return data.NewMap("metadata", b.mark(kind), "properties", data.NewMap(properties...), "targetID", targetID)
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
	m.Set("type", t.Name)
	m.Set("types", b.ancestry(t))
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
			entry.Set("parent", step.Parent.Name)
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
	data.Put(m, "description", e.Description)
	data.Put(m, "metadata", e.Metadata)
	b.putType(m, e.Type)
	data.Put(m, "properties", e.Properties)
	data.Put(m, "attributes", e.Attributes)
	return m
}

func putLocation(m *data.Map, at diag.Range) *data.Map {
	data.Put(m, "location", values.NewLocation(at))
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
			m.Set(digest, data.NewMap("text", string(content)))
		} else {
			m.Set(digest, data.NewMap("base64", base64.StdEncoding.EncodeToString(content)))
		}
	}
	return m
}

// scriptlets nests the library's scripts, then the template's, by their dotted names.
func scriptlets(own []normal.Script) (*data.Map, diag.Problems) {
	var scripts []normal.Script
	for name, source := range library.Embedded() {
		scripts = append(scripts, normal.Script{Name: name, Source: source})
	}
	folder := &data.Map{}
	var problems diag.Problems
	for _, script := range append(scripts, own...) {
		if problem := host.AddScript(folder, script.Name, script.Source); problem != nil {
			problem.Range = script.Range
			problems = append(problems, *problem)
		}
	}
	return folder, problems
}
