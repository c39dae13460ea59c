package deployment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
)

// longestEnds keeps SOURCES and TARGETS within what a variable holds.
const longestEnds = 100_000

// withSubject adds the variables that say what an operation is about.
func (t *topology) withSubject(inputs []executor.Input, step *data.Map) []executor.Input {
	add := func(name, text string) {
		if len(text) <= longestEnds && !slices.ContainsFunc(inputs, func(input executor.Input) bool { return input.Name == name }) {
			inputs = append(inputs, executor.Input{Name: name, Text: text})
		}
	}
	node, requirement := data.StringAt(step, graph.NodeKey), data.StringAt(step, graph.RequirementKey)
	instance, _ := data.IntAt(step, graph.InstanceKey)
	add("TOSCA_NODE", node)
	add("TOSCA_INSTANCE", strconv.Itoa(instance))
	add("TOSCA_OPERATION", data.StringAt(step, graph.OperationKey))
	if requirement == "" {
		return inputs
	}
	source, target := t.toscaID(node, step, graph.InstanceKey), t.toscaID(data.StringAt(step, graph.TargetKey), step, graph.TargetInstanceKey)
	add("SOURCE", source)
	add("TARGET", target)
	ends := t.endsOf(node, requirement)
	// A spare has no edges of its own.
	with := func(ids []string, id string) string {
		if !slices.Contains(ids, id) {
			ids = append(slices.Clip(ids), id)
		}
		return strings.Join(ids, ",")
	}
	add("SOURCES", with(ends.sources[target], source))
	add("TARGETS", with(ends.targets[source], target))
	return inputs
}

// toscaID returns the attribute tosca_id of a node whose index a holder may have.
func (t *topology) toscaID(node string, holder *data.Map, indexKey string) string {
	isScaled := t.nodeOf(Entity{Vertex: graph.NodeID(node)}).Has(graph.ScaledWithKey)
	if index, counted := data.IntAt(holder, indexKey); counted && (index > 0 || !isScaled) {
		return fmt.Sprintf("%s_%d", node, index)
	}
	return node
}

// ends has, for the relationships of one requirement of a node, the IDs at one end by that at the other.
type ends struct {
	sources, targets map[string][]string
}

func (t *topology) endsOf(node, requirement string) ends {
	found, known := t.ends[[2]string{node, requirement}]
	if known {
		return found
	}
	found = ends{map[string][]string{}, map[string][]string{}}
	seen := map[[2]string]bool{}
	for edge := range graph.Edges(graph.Vertex(t.root, graph.NodeID(node)), graph.Relationship) {
		relationship := graph.Properties(edge)
		source, target := t.toscaID(node, relationship, graph.SourceIndexKey), t.toscaID(targetOf(edge).Name(), relationship, graph.TargetIndexKey)
		if graph.Name(relationship) == requirement && !seen[[2]string{source, target}] {
			seen[[2]string{source, target}] = true
			found.sources[target], found.targets[source] = append(found.sources[target], source), append(found.targets[source], target)
		}
	}
	t.ends[[2]string{node, requirement}] = found
	return found
}
