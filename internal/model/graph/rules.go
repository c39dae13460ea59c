package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
)

// This file has the rules for what refers to something else in a Clout.

// naming returns the shape of a text that must name something.
func naming(what string, exists func(c *checker, name string) bool) *Shape {
	return text.ruled(func(c *checker, datum any) string {
		if !exists(c, datum.(string)) {
			return fmt.Sprintf("is %.80q, but there is no such %s", datum, what)
		}
		return ""
	})
}

// position returns the shape of a position in a list.
func position(what string, list func(c *checker) []any) *Shape {
	return count.ruled(func(c *checker, datum any) string {
		if datum.(int64) >= int64(len(list(c))) {
			return "must be the position of " + what
		}
		return ""
	})
}

func sourceRequirements(c *checker) []any {
	return Requirements(Properties(c.holder(EdgesOutKey)))
}

func subjectEdges(c *checker) []any {
	return EdgesOut(Vertex(c.subjectClout(), NodeID(data.StringAt(c.holder(EdgeKey), NodeKey))))
}

// subjectClout returns the Clout that the names in the map under test refer to.
func (c *checker) subjectClout() *data.Map {
	if c.holder(OldKey).Get(OldKey) == true {
		return data.MapAt(c.holder(PreviousKey), PreviousKey)
	}
	return c.clout
}

func isVertex(c *checker, id string) bool {
	return Vertex(c.subjectClout(), id) != nil
}

func isNode(c *checker, name string) bool {
	return isVertex(c, NodeID(name))
}

// isOwnName tests the name in the properties of a node's vertex.
func isOwnName(c *checker, name string) bool {
	return c.above(2).key == NodeID(name)
}

// isOwnPosition tests the index of an instance.
func isOwnPosition(c *checker, datum any) string {
	if position := c.above(1).index; datum != int64(position) {
		return fmt.Sprintf("must be %d", position)
	}
	return ""
}

func isParticipant(c *checker, name string) bool {
	return data.MapAt(c.holder(ParticipantsKey), ParticipantsKey).Has(name)
}

// isPerformer tests a participant of an imported choreography. Others can be workflows that are yet to be generated.
func isPerformer(c *checker, name string) bool {
	return c.above(1).in.Get(ImportedKey) != true || isVertex(c, "process:"+name)
}

func isPart(c *checker, path string) bool {
	return data.MapAt(Topology(c.clout), CompositionKey, PartsKey).Has(path)
}

func isTypeOf(family string) func(*checker, string) bool {
	return func(c *checker, name string) bool {
		return data.MapAt(Definitions(cmp.Or(c.carrier, c.clout)), family).Has(name)
	}
}

func hasSoundLinks(_ *checker, plan any) string {
	if err := CheckPlan(plan.(*data.Map)); err != nil {
		return "is not a sound plan: " + err.Error()
	}
	return ""
}

// kindsWith returns the kinds of vertex whose IDs start as this one does, or nil for a user's own.
func kindsWith(id string) []string {
	switch prefix, _, _ := strings.Cut(id, ":"); prefix {
	case "node":
		return nodeKinds
	case "relationship":
		return []string{RelationshipTemplate}
	case "step":
		return []string{WorkflowStep}
	case "activity":
		return []string{WorkflowActivity}
	case "group", "policy", "workflow", "plan", "host", "process", "substitution":
		return []string{strings.ToUpper(prefix[:1]) + prefix[1:]}
	}
	return nil
}

var nodeKinds = []string{NodeTemplate, SubstitutedNode}

func fitsItsID(c *checker, vertex any) string {
	if kinds := kindsWith(c.above(0).key); kinds != nil && !slices.Contains(kinds, Kind(vertex.(*data.Map))) {
		return "must have the kind " + strings.Join(kinds, " or ")
	}
	return ""
}

// fitsEdge tests an edge's targetID.
func fitsEdge(c *checker, datum any) string {
	id, kind, prefix := datum.(string), Kind(c.above(0).in), ""
	switch kind {
	case Relationship, NodeTemplateTarget:
		prefix = "node:"
	case GroupTarget:
		prefix = "group:"
	case Installation:
		prefix = "host:"
	case WorkflowStep, OnSuccess, OnFailure:
		prefix = "step:"
	case WorkflowActivity:
		prefix = "activity:"
	}
	if AllVertexes(c.clout).Has(id) && !strings.HasPrefix(id, prefix) {
		return fmt.Sprintf("must be the ID of a vertex that an edge of the kind %q can lead to", kind)
	}
	return isVertexID(c, id)
}

func isVertexID(c *checker, id any) string {
	if !AllVertexes(c.clout).Has(id.(string)) {
		c.reportDangling(id.(string))
	}
	return ""
}

// joinsInstances tests that both ends of a Relationship edge are instances.
func joinsInstances(c *checker, datum any) string {
	edge := datum.(*data.Map)
	if Kind(edge) != Relationship {
		return ""
	}
	ends := [...]*data.Map{c.holder(EdgesOutKey), Vertex(c.clout, TargetID(edge))}
	if Kind(ends[0]) == NodeTemplate && Kind(ends[1]) == SubstitutedNode {
		return "leads to a SubstitutedNode, and not to a node of its implementation"
	}
	for i, key := range [...]string{SourceIndexKey, TargetIndexKey} {
		node := Properties(ends[i])
		index, hasIndex := data.IntAt(Properties(edge), key)
		if hasIndex && index >= len(data.ListAt(node, InstancesKey)) || hasIndex != node.Has(CountKey) {
			return fmt.Sprintf(`does not fit the "count" and "instances" of node %q with its %q`, Name(node), key)
		}
	}
	return ""
}

// isPointedAt tests the target of a RequirementPointer. Until a node is substituted, it may be only in the target's type.
func isPointedAt(c *checker, requirement string) bool {
	node := Properties(Vertex(c.clout, TargetID(c.holder(TargetIDKey))))
	return Kind(c.holder(EdgesOutKey)) != SubstitutedNode || slices.ContainsFunc(Requirements(node), func(item any) bool {
		entries, _ := item.(*data.Map)
		return Name(entries) == requirement
	})
}

// saysWhatItImplements tests the record of a part.
func saysWhatItImplements(c *checker, part any) string {
	if Kind(Vertex(c.clout, NodeID(c.above(0).key))) == SubstitutedNode && !part.(*data.Map).Has(ImplementationKey) {
		return `implements a node, but has no "implementation"`
	}
	return ""
}
