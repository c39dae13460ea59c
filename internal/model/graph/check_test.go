package graph_test

import (
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

const soundClout = `
version: "1.0"
metadata: {partitura: {format: 2}}
properties: {tosca: {inputs: {}, outputs: {}}}
vertexes:
  node:a:
    metadata: {puccini: {kind: NodeTemplate}}
    properties: {name: a, properties: {p: {$primitive: 1}}, requirements: [{name: r, optional: true}]}
    edgesOut: [{metadata: {puccini: {kind: Relationship}}, properties: {name: r, requirement: 0}, targetID: "node:a"}]
  node:s:
    metadata: {puccini: {kind: SubstitutedNode}}
    properties: {name: s}
    edgesOut: [{metadata: {puccini: {kind: RequirementPointer}}, properties: {name: out, target: r}, targetID: "node:a"}]
  plan:p:
    metadata: {puccini: {kind: Plan}}
    properties: {name: p, steps: [{id: s, after: []}, {id: t, node: a, after: [s]}]}
    edgesOut: []
`

func TestCheck(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{"{$primitive: 1}", "{}", `properties.p must have one of $primitive`},
		{"optional: true", "optional: 1", `requirements[0].optional is an integer, but must be true or false`},
		{"requirement: 0", "requirement: 1", `edgesOut[0].properties.requirement must be the position`},
		{"requirement: 0", "requirement: 0, targetIndex: 0", `edgesOut[0] does not fit`},
		{"kind: NodeTemplate", "kind: Node", `kind is "Node", which is not a kind`},
		{"plan:p:", "group:p:", `["group:p"] must have the kind Group`},
		{"requirements:", "requirementz:", `properties.requirementz is not a key`},
		{"{name: s}", "{name: s, interfaces: null}", `properties.interfaces is null, but must be a map`},
		{"{name: s}", "{name: s, metadata: {any: [thing]}}", ""},
		{"{kind: Plan}", "{kind: Plan}, acme: 1", ""},
		{"{$primitive: 1}", "{$primitive: 1, $list: []}", `properties.p must have one of $primitive`},
		{`targetID: "node:a"`, `targetID: "plan:p"`, `targetID must be the ID`},
		{"target: r", "target: x", `target is "x", but there is no such requirement`},
		{"after: [s]", "after: [x]", `step "t" has "x" in "after", and no such step`},
		{"node: a,", "node: b,", `steps[1].node is "b", but there is no such node`},
		{", after: []", "", `vertexes["plan:p"].properties.steps[0].after is missing`},
	} {
		root, _, err := codec.ReadString("", strings.Replace(soundClout, c[0], c[1], 1))
		if err != nil {
			t.Fatal(err)
		}
		flaws := graph.Check(root.(*data.Map))
		if c[2] == "" && len(flaws) > 0 || c[2] != "" && (len(flaws) == 0 || !strings.Contains(flaws[0].Problem.Message, c[2])) {
			t.Errorf("%q: got %v, want %q", c[1], flaws, c[2])
		}
	}
}
