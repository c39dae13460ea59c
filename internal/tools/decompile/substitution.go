package decompile

import (
	"encoding/json"
	"strings"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// substitution writes the mappings of a Substitution vertex, which may be nil.
func (w *writer) substitution(vertex *data.Map) *data.Map {
	if vertex == nil {
		return nil
	}
	s := graph.Properties(vertex)
	w.owner, w.at = "the substitution mapping", graph.Location(s)
	m := w.putType(&data.Map{}, "node_type", "nodes", s, "type")
	data.Put(m, "substitution_filter", w.filter(s))

	properties := w.withPointers(w.parameterMappings(s, "inputs"), vertex, graph.PropertyPointer)
	for name, constant := range members(s, "properties") {
		w.needs(v13, "a constant for a property")
		properties.Set(name, data.NewMap("value", w.value(constant)))
	}
	capabilities := w.withPointers(&data.Map{}, vertex, graph.CapabilityPointer)
	for name, c := range members(s, "capabilities") {
		w.needs(v13, "values for a capability")
		capabilities.Set(name, w.capability(c, w.inType("nodes", graph.TypeName(s), "capabilities")(name)))
	}
	data.Put(m, "properties", properties)
	data.Put(m, "attributes", w.withPointers(w.parameterMappings(s, "outputs"), vertex, graph.AttributePointer))
	data.Put(m, "capabilities", capabilities)
	data.Put(m, "requirements", w.requirementMappings(vertex))
	data.Put(m, "interfaces", w.withPointers(w.workflowMappings(vertex), vertex, graph.InterfacePointer))
	return m
}

func (w *writer) parameterMappings(s *data.Map, section string) *data.Map {
	mappings := &data.Map{}
	for name, parameter := range data.MapAt(s, section).All() {
		var key any = name
		var path []any
		if strings.HasPrefix(name, "[") && json.Unmarshal([]byte(name), &path) == nil && w.needs(v20, "a mapping of "+name) {
			for i, step := range path {
				if index, ok := step.(float64); ok {
					path[i] = int64(index)
				}
			}
			key = path
		}
		if w.version == v13 {
			parameter = []any{parameter}
		}
		mappings.Set(codec.Key(key), parameter)
	}
	return mappings
}

func (w *writer) pointedAt(edge *data.Map) []any {
	path := []any{nameOf(w.root, graph.TargetID(edge))}
	for _, key := range []string{"capability", "target"} {
		if step := data.StringAt(graph.Properties(edge), key); step != "" {
			path = append(path, step)
		}
	}
	return path
}

func (w *writer) withPointers(mappings, vertex *data.Map, kind string) *data.Map {
	for edge := range graph.Edges(vertex, kind) {
		if kind == graph.PropertyPointer || kind == graph.AttributePointer {
			w.needs(v13, "a mapping to a value of a node")
		}
		mappings.Set(graph.Name(graph.Properties(edge)), w.pointedAt(edge))
	}
	return mappings
}

func (w *writer) workflowMappings(vertex *data.Map) *data.Map {
	interfaces := &data.Map{}
	for edge := range graph.Edges(vertex, graph.InterfaceWorkflowPointer) {
		name := graph.Name(graph.Properties(edge))
		operations := data.MapAt(interfaces, name).Clone()
		operations.Set(data.StringAt(graph.Properties(edge), graph.OperationKey), nameOf(w.root, graph.TargetID(edge)))
		interfaces.Set(name, operations)
	}
	return interfaces
}

func (w *writer) requirementMappings(vertex *data.Map) any {
	var groups [][]*data.Map
	for edge := range graph.Edges(vertex, graph.RequirementPointer) {
		last := len(groups) - 1
		if last < 0 || !same(graph.Properties(groups[last][0]).Get(graph.MappingKey), graph.Properties(edge).Get(graph.MappingKey)) {
			groups, last = append(groups, nil), last+1
		}
		groups[last] = append(groups[last], edge)
	}
	asMap, asList := &data.Map{}, []any{}
	for _, group := range groups {
		first := graph.Properties(group[0])
		name := graph.Name(first)
		if len(group) > 1 || first.Has(graph.CountKey) || !first.Has(graph.TargetKey) || asMap.Has(name) {
			w.needs(v20, "a requirement with a count, several mappings or a node to select")
		}
		asMap.Set(name, w.pointedAt(group[0]))
		asList = append(asList, w.requirementMapping(group))
	}
	if w.version == v13 {
		return asMap
	}
	return asList
}

// requirementMapping writes the pointers that share their targets, as 2.0 has it.
func (w *writer) requirementMapping(group []*data.Map) *data.Map {
	first := graph.Properties(group[0])
	key := first.Get(graph.NameKey)
	if count, ok := data.IntAt(first, graph.CountKey); ok && count < 0 {
		key = []any{key, "UNBOUNDED"}
	} else if ok {
		key = []any{key, int64(count)}
	}
	targets := make([]any, len(group))
	for i, edge := range group {
		path := w.pointedAt(edge)
		if targets[i] = path; len(path) == 1 {
			targets[i] = path[0]
		}
	}
	if len(targets) == 1 {
		return data.NewMap(codec.Key(key), targets[0])
	}
	return data.NewMap(codec.Key(key), targets)
}
