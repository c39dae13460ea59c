package deployment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// Renaming has the new names of nodes, by their old ones.
type Renaming map[string]string

// Name returns a node's new name, or its own.
func (n Renaming) Name(name string) string {
	return cmp.Or(n[name], name)
}

// Prefixed renames the node in PROVIDER/REST, as in the name of an allocated host or an installation.
func (n Renaming) Prefixed(text string) string {
	for at := len(text); at > 0; at = strings.LastIndexByte(text[:at], '/') {
		if name, ok := n[text[:at]]; ok {
			return name + text[at:]
		}
	}
	return text
}

func (n Renaming) vertex(id string) string {
	if name, ok := strings.CutPrefix(id, graph.NodeID("")); ok {
		return graph.NodeID(n.Name(name))
	}
	if rest, ok := strings.CutPrefix(id, "host:"); ok {
		return "host:" + n.Prefixed(rest)
	}
	return id
}

// Clout returns a copy of a resolved Clout in which the nodes have their new names. It has no plans.
func (n Renaming) Clout(root *data.Map) *data.Map {
	vertexes := &data.Map{}
	for id, item := range graph.AllVertexes(root).All() {
		vertex, _ := n.references(item).(*data.Map)
		switch properties := graph.Properties(vertex); {
		case graph.Kind(vertex) == graph.Plan:
			continue
		case strings.HasPrefix(id, graph.NodeID("")):
			vertex = data.With(vertex, []string{graph.PropertiesKey, graph.NameKey}, n.Name(graph.Name(properties)))
		case strings.HasPrefix(id, "host:"):
			vertex = data.With(vertex, []string{graph.PropertiesKey, graph.ProviderKey}, n.Name(data.StringAt(properties, graph.ProviderKey)))
		}
		vertexes.Set(n.vertex(id), vertex)
	}
	root = data.With(root, []string{graph.VertexesKey}, vertexes)
	root = data.With(root, []string{graph.PropertiesKey, graph.ToscaKey, graph.OutputsKey}, n.references(graph.Outputs(graph.Topology(root))))
	if providers := data.MapAt(graph.Topology(root), graph.AllocationKey, "providers"); providers != nil {
		root = data.With(root, []string{graph.PropertiesKey, graph.ToscaKey, graph.AllocationKey, "providers"}, n.Keys(providers))
	}
	return root
}

// Keys renames the keys of a map that is by node, or by allocated host.
func (n Renaming) Keys(byNode *data.Map) *data.Map {
	renamed := &data.Map{}
	for name, value := range byNode.All() {
		renamed.Set(n.Prefixed(name), value)
	}
	return renamed
}

// startAtANode are the functions whose first argument can name one.
var startAtANode = []string{"get_property", "get_attribute", "get_operation_output", "get_artifact", "available_allocation"}

// references renames in edges, requirements and calls. Users' own keys are never those of a map here, as values keep them under $key.
func (n Renaming) references(datum any) any {
	switch datum := datum.(type) {
	case []any:
		list := make([]any, len(datum))
		for i, item := range datum {
			list[i] = n.references(item)
		}
		return list
	case *data.Map:
		renamed := data.NewOrdered[any](datum.Len())
		for key, item := range datum.All() {
			switch text, isText := item.(string); {
			case isText && (key == graph.TargetIDKey || key == graph.TargetKey || key == graph.VertexKey):
				item = n.vertex(text)
			case isText && key == graph.NodeTemplateNameKey:
				item = n.Name(text)
			default:
				item = n.references(item)
			}
			renamed.Set(key, item)
		}
		function, isCall := strings.CutPrefix(graph.Name(renamed), values.FunctionPrefix)
		if arguments := data.ListAt(renamed, graph.ArgumentsKey); isCall && len(arguments) > 0 && slices.Contains(startAtANode, function) {
			if first, _ := arguments[0].(*data.Map); n[data.StringAt(first, graph.PrimitiveKey)] != "" {
				first.Set(graph.PrimitiveKey, n[data.StringAt(first, graph.PrimitiveKey)])
			}
		}
		return renamed
	}
	return datum
}

// Rename gives the nodes of a state their new names. digests leads from each recorded Clout to its renamed copy.
func (s *State) Rename(n Renaming, digests map[string]string) {
	var facts Facts
	taken := map[string]bool{}
	for _, name := range n {
		taken[graph.NodeID(name)] = n[name] == ""
	}
	for _, fact := range s.Facts.All() {
		e := &fact.Of
		// What is left of a deleted node of that name makes way.
		if taken[e.Vertex] {
			continue
		}
		e.Vertex, e.Target, e.Installation = n.vertex(e.Vertex), n.vertex(e.Target), n.Prefixed(e.Installation)
		for i := range fact.Links {
			link := &fact.Links[i]
			link.Clout, link.TargetInstallation = digests[link.Clout], n.Prefixed(link.TargetInstallation)
		}
		if record := fact.Deployed; record != nil {
			record.Clout, record.Settled = digests[record.Clout], digests[record.Settled]
			if host := &record.Host; host.Provider != "" {
				host.Provider = n.Name(host.Provider)
			} else {
				host.Name = n.Name(host.Name)
			}
		}
		facts.Put(fact)
	}
	s.Facts, s.Deployed.Clout, s.Deployed.Source = facts, digests[s.Deployed.Clout], ""
}
