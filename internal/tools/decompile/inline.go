package decompile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// A substituted node is not in the archive, so each call that reads one of
// its values is replaced by that value, which is often a call itself.

// rewrite returns v with each call replaced, the inner ones first. What does not change is shared.
func rewrite(v any, replace func(call *data.Map) *data.Map) any {
	result, _ := rewritten(v, replace)
	return result
}

func rewritten(v any, replace func(call *data.Map) *data.Map) (result any, isNew bool) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			if other, changed := rewritten(item, replace); changed {
				if !isNew {
					v, isNew = slices.Clone(v), true
				}
				v[i] = other
			}
		}
		return v, isNew
	case *data.Map:
		for key, item := range v.All() {
			if other, changed := rewritten(item, replace); changed {
				if !isNew {
					v, isNew = v.Clone(), true
				}
				v.Set(key, other)
			}
		}
		if data.MapAt(v, graph.CallKey) == nil {
			return v, isNew
		}
		other := replace(v)
		if other != v && v.Has(graph.EntryKey) {
			other = with(other, graph.EntryKey, v.Get(graph.EntryKey))
		}
		return other, isNew || other != v
	}
	return v, false
}

// calls reports whether v has a call of one of the functions or, if none is given, of any.
func calls(v any, functions ...string) (found bool) {
	rewrite(v, func(call *data.Map) *data.Map {
		name, _, _ := values.CallOf(call)
		found = found || functions == nil || slices.Contains(functions, strings.TrimPrefix(name, values.FunctionPrefix))
		return call
	})
	return found
}

func withArguments(call *data.Map, arguments []any) *data.Map {
	return data.NewMap(graph.CallKey, with(data.MapAt(call, graph.CallKey), "arguments", arguments))
}

// partOf returns the VALUE at a path into v, or nil if that cannot be said.
func partOf(v *data.Map, path []any) *data.Map {
	if len(path) == 0 || v == nil {
		return v
	}
	name, arguments, _ := values.CallOf(v)
	if slices.Contains([]string{"get_input", "get_property", "get_attribute"}, name[min(len(name), len(values.FunctionPrefix)):]) {
		return withArguments(v, slices.Concat(arguments, path))
	}
	step := asMap(path[0]).Get(graph.PrimitiveKey)
	if index, ok := step.(int64); ok && index >= 0 && int(index) < len(data.ListAt(v, graph.ListKey)) {
		return partOf(asMap(data.ListAt(v, graph.ListKey)[index]), path[1:])
	}
	for _, entry := range data.ListAt(v, graph.MapKey) {
		if same(asMap(entry).Get(graph.EntryKey), path[0]) {
			return partOf(without(asMap(entry), graph.EntryKey), path[1:])
		}
	}
	return nil
}

// site gives the IDs of the nodes that SELF, SOURCE and TARGET mean, where those are known.
type site struct{ self, source, target string }

func relationshipSite(source string, edge *data.Map) site {
	return site{source: source, target: readTarget(edge)}
}

// readTarget returns the node whose values a path through a relationship reads.
func readTarget(edge *data.Map) string {
	return cmp.Or(data.StringAt(data.MapAt(graph.Properties(edge), graph.ViaKey), graph.VertexKey), graph.TargetID(edge))
}

func (f *flattener) inlined(v any, at site) any {
	return rewrite(v, func(call *data.Map) *data.Map {
		name, path, _ := values.CallOf(call)
		isAttribute := name == values.FunctionPrefix+"get_attribute"
		if !isAttribute && name != values.FunctionPrefix+"get_property" || len(path) < 2 {
			return call
		}
		if v := f.ofCopies(call, path, at); v != nil {
			return v
		}
		id, capability, rest, last := f.follow(path, at)
		switch vertex := graph.Vertex(f.root, id); {
		case f.isSubstituted(id) && graph.Properties(vertex).Has(graph.SelectedKey):
			return asMap(f.inlined(withArguments(call, f.selectedPath(graph.Properties(vertex), capability, rest)), at))
		case graph.Kind(vertex) == graph.SubstitutedNode:
			if v := f.valueOf(id, capability, rest, isAttribute); v != nil {
				return v
			}
			f.failures.add(diag.CodeUnsupported, graph.RangeOf(data.MapAt(call, graph.CallKey)),
				"a call reads %q of the substituted node %q, for which its implementation has no value", literal(rest[len(rest)-1]), nameOf(f.root, id))
		case vertex != nil && (f.isSubstituted(at.self) || f.isSubstituted(startOf(path, at))):
			// The node where its path starts is gone, so it must name the one that it reads.
			return withArguments(call, withIndex(f.shortPath(id, capability, rest), graph.Properties(last), graph.TargetIndexKey))
		case capability != "" && literal(path[1]) == "CAPABILITY":
			return withArguments(call, slices.Delete(slices.Clone(path), 1, 2))
		}
		return call
	})
}

// ofCopies returns what stands for a call that starts at a substituted node with a count, or nil for any other call.
func (f *flattener) ofCopies(call *data.Map, path []any, at site) *data.Map {
	id := graph.NodeID(literal(path[0]))
	if !f.isSubstituted(id) || !graph.Properties(graph.Vertex(f.root, id)).Has(graph.CountKey) {
		return nil
	}
	index, hasIndex := data.IntAt(asMap(path[1]), graph.PrimitiveKey)
	isComputed, isAll := asMap(path[1]).Has(graph.CallKey), literal(path[1]) == "ALL"
	rest := path[1:]
	if hasIndex || isAll || isComputed {
		rest = path[2:]
	}
	var each []*values.Value
	for i := 0; f.copyOf(id, i) != id; i++ {
		if isAll || isComputed || i == index {
			start := []any{values.NewPrimitive(nameOf(f.root, f.copyOf(id, i)))}
			each = append(each, asMap(f.inlined(withArguments(call, slices.Concat(start, rest)), at)))
		}
	}
	switch {
	case isComputed || !isAll && each == nil:
		f.failures.add(diag.CodeUnsupported, graph.RangeOf(data.MapAt(call, graph.CallKey)), "a call reads an instance of node %q that is not one of its copies by a plain number", nameOf(f.root, id))
		return call
	case !isAll:
		return each[0]
	case each != nil && slices.ContainsFunc(rest, func(step any) bool { return literal(step) == "ALL" }):
		return values.NewCall(values.FunctionPrefix+"concat", each, graph.RangeOf(data.MapAt(call, graph.CallKey)))
	}
	return values.NewList(each)
}

func (f *flattener) shortPath(id, capability string, rest []any) []any {
	path := []any{values.NewPrimitive(nameOf(f.root, id))}
	if data.MapAt(graph.Properties(graph.Vertex(f.root, id)), graph.CapabilitiesKey, capability, graph.PropertiesKey).Has(literal(rest[0])) ||
		capability != "" && !data.MapAt(graph.Properties(graph.Vertex(f.root, id)), graph.PropertiesKey).Has(literal(rest[0])) {
		path = append(path, values.NewPrimitive(capability))
	}
	return append(path, rest...)
}

// selectedPath leads to the value in the node that a stand-in is bound to.
func (f *flattener) selectedPath(standIn *data.Map, capability string, rest []any) []any {
	selected := data.MapAt(standIn, graph.SelectedKey)
	path := f.shortPath(graph.NodeID(data.StringAt(selected, graph.NodeKey)), capability, rest)
	return withIndex(path, selected, "index")
}

// withIndex leads a path to the instance that holder names, unless that is the first.
func withIndex(path []any, holder *data.Map, key string) []any {
	if index, _ := data.IntAt(holder, key); index > 0 {
		return slices.Insert(path, 1, any(values.NewPrimitive(int64(index))))
	}
	return path
}

func startOf(path []any, at site) string {
	start := literal(path[0])
	if id, isKeyword := map[string]string{"SELF": at.self, "SOURCE": at.source, "TARGET": at.target}[start]; isKeyword {
		return id
	}
	return graph.NodeID(start)
}

// follow walks a path to a node, and perhaps one of its capabilities. rest is never empty.
// last is the edge that has led to that node, if any has.
func (f *flattener) follow(path []any, at site) (id, capability string, rest []any, last *data.Map) {
	id = startOf(path, at)
	for rest = path[1:]; len(rest) > 1; {
		vertex, step := graph.Vertex(f.root, id), literal(rest[0])
		switch {
		case step == "CAPABILITY" && len(rest) > 2:
			return id, literal(rest[1]), rest[2:], last
		case graph.Capabilities(graph.Properties(vertex)).Has(step):
			return id, step, rest[1:], last
		case step == "RELATIONSHIP":
			edge, after := relationshipAt(vertex, rest)
			if len(after) < 2 || literal(after[0]) != "TARGET" {
				return id, "", rest, last
			}
			id, rest, last = readTarget(edge), after[1:], edge
		case firstEdge(vertex, step) != nil && !data.MapAt(graph.Properties(vertex), graph.PropertiesKey).Has(step):
			edge := graph.Properties(firstEdge(vertex, step))
			return readTarget(firstEdge(vertex, step)), data.StringAt(cmp.Or(data.MapAt(edge, graph.ViaKey), edge), graph.CapabilityKey), rest[1:], firstEdge(vertex, step)
		default:
			return id, "", rest, last
		}
	}
	return id, "", rest, last
}

// relationshipAt reads [RELATIONSHIP, REQUIREMENT, INDEX] at the start of path, where INDEX may be left out.
func relationshipAt(vertex *data.Map, path []any) (edge *data.Map, rest []any) {
	if len(path) < 3 || literal(path[0]) != "RELATIONSHIP" {
		return nil, nil
	}
	rest = path[2:]
	index, hasIndex := data.IntAt(asMap(rest[0]), graph.PrimitiveKey)
	if hasIndex {
		rest = rest[1:]
	}
	for edge := range graph.Edges(vertex, graph.Relationship) {
		if graph.Name(graph.Properties(edge)) != literal(path[1]) {
			continue
		}
		if index--; index < 0 {
			return edge, rest
		}
	}
	return nil, nil
}

func firstEdge(vertex *data.Map, requirement string) *data.Map {
	for edge := range graph.Edges(vertex, graph.Relationship) {
		if graph.Name(graph.Properties(edge)) == requirement {
			return edge
		}
	}
	return nil
}

// valueOf returns what stands for a value of a substituted node, or nil.
func (f *flattener) valueOf(id, capability string, path []any, isAttribute bool) *data.Map {
	node, name := graph.Properties(graph.Vertex(f.root, id)), literal(path[0])
	holders, at := []*data.Map{data.MapAt(node, graph.CapabilitiesKey, capability), node}, site{self: id}
	if edge, rest := relationshipAt(graph.Vertex(f.root, id), path); len(rest) > 0 {
		holders, at.source, at.target = []*data.Map{graph.Properties(edge)}, id, readTarget(edge)
		name, path = literal(rest[0]), rest
	}
	for _, holder := range holders {
		v := data.MapAt(holder, graph.PropertiesKey, name)
		if isAttribute {
			v = cmp.Or(data.MapAt(holder, graph.AttributesKey, name), v)
		}
		if v != nil && !f.inlining[v] {
			f.inlining[v] = true
			defer delete(f.inlining, v)
			return partOf(asMap(f.inlined(v, at)), path[1:])
		}
	}
	if isAttribute && name == "tosca_name" {
		return values.NewPrimitive(node.Get(graph.NameKey))
	}
	if !isAttribute && graph.Inherited(graph.Definitions(f.root), graph.NodesKey, graph.TypeName(node), graph.PropertiesKey, name) != nil {
		// An optional property that is not set.
		return values.NewPrimitive(nil)
	}
	return nil
}
