package decompile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// flattener turns a merged or substituted Clout into one that a single template could have made.
type flattener struct {
	root     *data.Map
	warnings *problemSet
	// failures are what has no place in a template.
	failures problemSet
	// inner lists the nodes of each part, those of the parts in it included.
	inner map[string][]string
	// inlining holds the values of substituted nodes that are being put in the place of a call.
	inlining map[*data.Map]bool
}

func isComposed(root *data.Map) bool {
	return graph.Topology(root).Has(graph.CompositionKey)
}

func newFlattener(root *data.Map, warnings *problemSet) *flattener {
	f := &flattener{root: root, warnings: warnings, inner: map[string][]string{}, inlining: map[*data.Map]bool{}}
	for id, vertex := range graph.Vertexes(root, graph.NodeTemplate) {
		for part := data.StringAt(graph.Properties(vertex), graph.PartKey); part != ""; part = part[:max(0, strings.LastIndexByte(part, '/'))] {
			f.inner[part] = append(f.inner[part], id)
			if strings.HasSuffix(part, "]") {
				// The copies of an implementation are together the part of their node.
				whole := part[:max(0, strings.LastIndexByte(part, '['))]
				f.inner[whole] = append(f.inner[whole], id)
			}
		}
	}
	return f
}

// flatten leaves out the workflows named in replaced.
func (f *flattener) flatten(replaced map[string]bool) *data.Map {
	if !isComposed(f.root) && len(replaced) == 0 {
		return f.root
	}
	gone := map[string]bool{}
	vertexes := &data.Map{}
	for id, vertex := range members(f.root, "vertexes") {
		kind := graph.Kind(vertex)
		if kind == graph.Workflow && replaced[planName(nameOf(f.root, id))] || gone[id] {
			for _, edge := range slices.Concat(slices.Collect(graph.Edges(vertex, graph.WorkflowStep)), slices.Collect(graph.Edges(vertex, graph.WorkflowActivity))) {
				gone[graph.TargetID(edge)] = true
			}
		} else if kind != graph.SubstitutedNode && kind != graph.Process {
			vertexes.Set(id, f.vertex(id, vertex))
		}
	}
	topology := graph.Topology(f.root).Clone()
	topology.Delete("composition")
	data.Put(topology, "metadata", f.metadata())
	for _, key := range []string{"inputs", "outputs"} {
		topology.Set(key, f.inlined(topology.Get(key), site{}))
	}
	flat := f.root.Clone()
	flat.Set("properties", data.NewMap("tosca", topology))
	flat.Set("vertexes", vertexes)
	return flat
}

// metadata keeps what the parts said of themselves, behind their names.
func (f *flattener) metadata() *data.Map {
	metadata := data.MapAt(graph.Topology(f.root), graph.MetadataKey).Clone()
	for name, part := range members(data.MapAt(graph.Topology(f.root), graph.CompositionKey), "parts") {
		data.Put(metadata, name+"/description", part.Get(graph.DescriptionKey))
		for key, value := range data.MapAt(part, graph.MetadataKey).All() {
			metadata.Set(name+"/"+key, value)
		}
	}
	return metadata
}

func (f *flattener) vertex(id string, vertex *data.Map) *data.Map {
	own := without(graph.Properties(vertex), "part")
	if graph.Kind(vertex) == graph.NodeTemplate {
		if data.MapAt(graph.Topology(f.root), graph.CompositionKey, "flavours").Has(graph.Name(own)) {
			f.failures.add(diag.CodeUnsupported, graph.Location(own), "node %q has no deployment flavour yet, and an archive holds only one that is selected", graph.Name(own))
		}
		data.Put(own, "capabilities", byName(own, "capabilities", func(_ string, c *data.Map) *data.Map { return without(c, "exposed") }))
		own.Delete("requirements")
		own = asMap(f.inlined(own, site{self: id}))
		data.Put(own, "requirements", f.requirements(id, vertex))
	} else {
		own = asMap(f.inlined(own, site{}))
	}
	edges := []any{}
	for _, item := range graph.EdgesOut(vertex) {
		switch edge := asMap(item); {
		case graph.Kind(edge) == graph.Relationship:
			edges = append(edges, with(edge, "properties", f.inlined(without(graph.Properties(edge), "via"), relationshipSite(id, edge))))
		case graph.Kind(vertex) == graph.Substitution:
			edges = append(edges, f.passedOn(edge, 0)...)
		case f.isSubstituted(graph.TargetID(edge)):
			for _, inner := range f.behind(graph.TargetID(edge), own) {
				edges = append(edges, with(edge, "targetID", inner))
			}
		default:
			edges = append(edges, edge)
		}
	}
	return with(with(vertex, "properties", own), "edgesOut", edges)
}

// behind returns the nodes that take the place of a substituted or selected one, where holder names it.
func (f *flattener) behind(id string, holder *data.Map) []string {
	selected := data.MapAt(graph.Properties(graph.Vertex(f.root, id)), graph.SelectedKey)
	if selected == nil {
		return f.inner[nameOf(f.root, id)]
	}
	bound := graph.NodeID(data.StringAt(selected, graph.NodeKey))
	index, isOneOfMany := data.IntAt(selected, "index")
	if f.isSubstituted(bound) {
		return f.inner[nameOf(f.root, f.copyOf(bound, index))]
	}
	if isOneOfMany {
		f.warnings.add(diag.CodeInexactPackage, graph.Location(holder), "%q has all instances of node %q, and not only the one that is selected", graph.Name(holder), nameOf(f.root, bound))
	}
	return []string{bound}
}

// copyOf returns the abstract node of one instance of a substituted node with a count, and any other node itself.
func (f *flattener) copyOf(id string, index int) string {
	if own := fmt.Sprintf("%s[%d]", id, index); f.isSubstituted(id) && f.isSubstituted(own) {
		return own
	}
	return id
}

func (f *flattener) isSubstituted(id string) bool {
	return graph.Kind(graph.Vertex(f.root, id)) == graph.SubstitutedNode
}

// passedOn follows a pointer through substituted nodes, to what implements its target.
func (f *flattener) passedOn(pointer *data.Map, depth int) (pointers []any) {
	id, own := graph.TargetID(pointer), graph.Properties(pointer)
	if !f.isSubstituted(id) || depth > len(f.inner) {
		return []any{pointer}
	}
	for inner := range graph.Edges(graph.Vertex(f.root, id), graph.Kind(pointer)) {
		if same(graph.Properties(inner).Get(graph.NameKey), own.Get(graph.TargetKey)) {
			next := with(pointer, "properties", copyKeys(without(own, "target"), graph.Properties(inner), "target"))
			pointers = append(pointers, f.passedOn(with(next, "targetID", graph.TargetID(inner)), depth+1)...)
		}
	}
	if pointers == nil {
		f.failures.add(diag.CodeUnsupported, graph.Location(own), "the mapping of %q leads to the substituted node %q, and to nothing inside it", own.Get(graph.NameKey), nameOf(f.root, id))
	}
	return pointers
}

// requirements names every target, since a template has no parts that could keep a search within bounds.
func (f *flattener) requirements(id string, vertex *data.Map) (pinned []any) {
	node := graph.Properties(vertex)
	edgesOf := map[int][]*data.Map{}
	for edge := range graph.Edges(vertex, graph.Relationship) {
		if index, _ := data.IntAt(graph.Properties(edge), graph.SourceIndexKey); index == 0 {
			position, _ := data.IntAt(graph.Properties(edge), graph.RequirementKey)
			edgesOf[position] = append(edgesOf[position], edge)
		}
	}
	for position, item := range graph.Requirements(node) {
		r, edges := without(asMap(item), "part", "exposed"), edgesOf[position]
		name, target := graph.Name(r), graph.NodeID(data.StringAt(r, graph.NodeTemplateNameKey))
		switch {
		case graph.Kind(graph.Vertex(f.root, target)) == graph.NodeTemplate:
			pinned = append(pinned, f.inlined(r, site{source: id, target: target}))
		case edges != nil:
			if readsInput(r.Get(graph.CountKey)) || readsInput(r.Get(graph.NodeTemplatePropertyValidatorsKey)) || readsInput(r.Get(graph.CapabilityPropertyValidatorsKey)) {
				f.warnings.add(diag.CodeInexactPackage, graph.Location(r), "requirement %q of node %q keeps its present target under all inputs", name, node.Get(graph.NameKey))
			}
			pinned = append(pinned, f.pin(id, r, edges)...)
		case data.BoolAt(asMap(item), graph.ExposedKey) && graph.Vertex(f.root, graph.SubstitutionID) != nil:
			// The template's own mappings leave it open.
			pinned = append(pinned, f.inlined(r, site{source: id}))
		case !graph.HasStage(f.root, graph.Resolve):
			f.warnings.add(diag.CodeInexactPackage, graph.Location(r), "requirement %q of node %q will look for its target in all parts, as the Clout is not resolved", name, node.Get(graph.NameKey))
			pinned = append(pinned, f.inlined(r, site{source: id}))
		default:
			f.warnings.add(diag.CodeLeftOut, graph.Location(r), "requirement %q of node %q has no target, and is left to its type", name, node.Get(graph.NameKey))
		}
	}
	return pinned
}

// pin returns one requirement for each target that r has.
func (f *flattener) pin(id string, r *data.Map, edges []*data.Map) (pinned []any) {
	var counts data.Ordered[int64]
	for _, edge := range edges {
		counts.Set(graph.TargetID(edge), counts.Get(graph.TargetID(edge))+1)
	}
	siblings := f.siblings(id, edges[0])
	if slices.ContainsFunc(siblings, func(edge *data.Map) bool { return !counts.Has(graph.TargetID(edge)) }) {
		f.failures.add(diag.CodeUnsupported, graph.Location(r), "requirement %q leads the instances of node %q to different nodes, which one requirement cannot name", graph.Name(r), nameOf(f.root, id))
	}
	for _, edge := range edges {
		count := counts.Get(graph.TargetID(edge))
		if count == 0 {
			continue
		}
		counts.Set(graph.TargetID(edge), 0)
		own, made := without(r, "implicit", "optional", "count", "relationship", "nodeTypeName", "directives"), graph.Properties(edge)
		if made.Has(graph.ViaKey) {
			// What it asked of the abstract node need not hold for the inner one.
			own = without(own, "nodeTemplatePropertyValidators", "capabilityPropertyValidators", "targetIndex")
		}
		own.Set("nodeTemplateName", nameOf(f.root, graph.TargetID(edge)))
		leadsElsewhere := func(other *data.Map) bool {
			return graph.TargetID(other) == graph.TargetID(edge) && !same(graph.Properties(other).Get(graph.TargetIndexKey), made.Get(graph.TargetIndexKey))
		}
		if index, _ := data.IntAt(made, graph.TargetIndexKey); index > 0 && count == 1 && !own.Has(graph.TargetIndexKey) && !slices.ContainsFunc(siblings, leadsElsewhere) {
			// What chose that instance, such as an abstract node's requirement, is not in the archive.
			own.Set(graph.TargetIndexKey, values.NewPrimitive(int64(index)))
		}
		data.Put(own, "capabilityName", made.Get(graph.CapabilityKey))
		if count > 1 {
			own.Set("count", values.NewPrimitive(count))
		}
		data.Put(own, "relationship", without(made, "name", "requirement", "capability", "sourceIndex", "targetIndex", "via"))
		pinned = append(pinned, f.inlined(own, relationshipSite(id, edge)))
	}
	return pinned
}

// siblings returns the edges that the requirement behind an edge has made, from all instances of its node.
func (f *flattener) siblings(id string, edge *data.Map) (edges []*data.Map) {
	for other := range graph.Edges(graph.Vertex(f.root, id), graph.Relationship) {
		if same(graph.Properties(other).Get(graph.RequirementKey), graph.Properties(edge).Get(graph.RequirementKey)) {
			edges = append(edges, other)
		}
	}
	return edges
}

func readsInput(v any) bool {
	return calls(v, "get_input")
}
