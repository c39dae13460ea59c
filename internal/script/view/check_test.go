package view_test

import (
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/script/view"
)

const soundClout = `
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
`

func TestCheck(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{"{$primitive: 1}", "{}", `properties.p must have one of $primitive`},
		{"optional: true", "optional: 1", `requirements[0].optional must be true or false`},
		{"requirement: 0", "requirement: 1", `edgesOut[0].properties.requirement must be the position`},
		{"requirement: 0", "requirement: 0, targetIndex: 0", `edgesOut[0] does not fit`},
		{"kind: NodeTemplate", "kind: Node", `kind must be NodeTemplate or SubstitutedNode`},
		{`targetID: "node:a"`, `targetID: "plan:p"`, `targetID must be the ID`},
		{"target: r", "target: x", `target is "x", but there is no such requirement`},
		{"after: [s]", "after: [x]", `steps[1].after[0] is "x", but there is no such step`},
		{"node: a,", "node: b,", `steps[1].node is "b", but there is no such node`},
		{", after: []", "", `vertexes["plan:p"].properties.steps[0].after is missing`},
	} {
		root, _, err := codec.ReadString("", strings.Replace(soundClout, c[0], c[1], 1))
		if err != nil {
			t.Fatal(err)
		}
		flaws := view.Check(root.(*data.Map))
		if c[2] == "" && len(flaws) > 0 || c[2] != "" && (len(flaws) != 1 || !strings.Contains(flaws[0].Problem.Message, c[2])) {
			t.Errorf("%q: got %v, want %q", c[1], flaws, c[2])
		}
	}
}
