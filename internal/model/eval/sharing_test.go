package eval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

func TestCoercionIsTheSameWhateverNodesShare(t *testing.T) {
	var template strings.Builder
	template.WriteString(`tosca_definitions_version: tosca_2_0
capability_types:
  Port: {properties: {number: {type: integer, default: 80}}}
relationship_types:
  Uses: {properties: {weight: {type: integer, default: 1}}}
node_types:
  Part:
    properties: {size: {type: integer, default: 7}}
    capabilities: {port: Port, spare: Port}
    requirements: [{uses: {capability: Port, relationship: Uses, count_range: [0, 1]}}]
service_template:
  node_templates:
    base: {type: Part}
`)
	variants := []string{
		"",
		"count: 2, properties: {size: {$node_index: []}}",
		"capabilities: {port: {properties: {number: {$get_property: [base, size]}}}}",
		"requirements: [{uses: {node: base, capability: port}}]",
	}
	for i := range 400 {
		fmt.Fprintf(&template, "    part%d: {type: Part, %s}\n", i, variants[i%len(variants)])
	}
	c, problems := compiler.Compile(t.Context(), "-", compiler.Options{Stdin: strings.NewReader(template.String())})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	shared := (*data.Map)(c)
	unshared := damage(shared, rand.New(rand.NewPCG(1, 1)), math.MaxInt).(*data.Map)

	got, _ := eval.New(shared, eval.Options{}).Coerce()
	if want, _ := eval.New(unshared, eval.Options{}).Coerce(); want == nil || !data.Equal(got, want) {
		t.Error("sharing changes the result")
	}
	if !data.Equal(shared, unshared) || graph.IsCoerced(shared) {
		t.Error("the original has changed")
	}
	for node, want := range map[string]int64{"part396": 80, "part398": 7, "part399": 80} {
		port := data.MapAt(graph.Vertex(got, graph.NodeID(node)), "properties", "capabilities", "port", "properties")
		if number := port.Get("number"); number != want {
			t.Errorf("%s has the port %v, want %d", node, number, want)
		}
	}
}
