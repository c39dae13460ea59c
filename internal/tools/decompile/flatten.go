package decompile

import (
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
			f.failures.add(diag.CodeUnsupported, placeOf(own), "node %q has no deployment flavour yet, and an archive holds only one that is selected", graph.Name(own))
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
			for _, inner := range f.inner[nameOf(f.root, graph.TargetID(edge))] {
				edges = append(edges, with(edge, "targetID", inner))
			}
		default:
			edges = append(edges, edge)
		}
	}
	return with(with(vertex, "properties", own), "edgesOut", edges)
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
		f.failures.add(diag.CodeUnsupported, placeOf(own), "the mapping of %q leads to the substituted node %q, and to nothing inside it", own.Get(graph.NameKey), nameOf(f.root, id))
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
				f.warnings.add(diag.CodeInexactPackage, placeOf(r), "requirement %q of node %q keeps its present target under all inputs", name, node.Get(graph.NameKey))
			}
			pinned = append(pinned, f.pin(id, r, edges)...)
		case data.BoolAt(asMap(item), graph.ExposedKey) && graph.Vertex(f.root, graph.SubstitutionID) != nil:
			// The template's own mappings leave it open.
			pinned = append(pinned, f.inlined(r, site{source: id}))
		case !graph.HasStage(f.root, graph.Resolve):
			f.warnings.add(diag.CodeInexactPackage, placeOf(r), "requirement %q of node %q will look for its target in all parts, as the Clout is not resolved", name, node.Get(graph.NameKey))
			pinned = append(pinned, f.inlined(r, site{source: id}))
		default:
			f.warnings.add(diag.CodeLeftOut, placeOf(r), "requirement %q of node %q has no target, and is left to its type", name, node.Get(graph.NameKey))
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
		data.Put(own, "capabilityName", made.Get(graph.CapabilityKey))
		if count > 1 {
			own.Set("count", values.NewPrimitive(count))
		}
		data.Put(own, "relationship", without(made, "name", "requirement", "capability", "sourceIndex", "targetIndex", "via"))
		pinned = append(pinned, f.inlined(own, relationshipSite(id, edge)))
	}
	return pinned
}

func readsInput(v any) (found bool) {
	rewrite(v, func(call *data.Map) *data.Map {
		name, _, _ := values.CallOf(call)
		found = found || name == values.FunctionPrefix+"get_input"
		return call
	})
	return found
}
