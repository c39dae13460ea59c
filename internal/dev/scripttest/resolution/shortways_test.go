package resolution_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// repetitive returns a problem in which many nodes of one type ask the same, by enough bounds to share a space.
func (g generator) repetitive() problem {
	const sizes = 40
	var p problem
	for range 12 {
		host := capability{most: g.sometimes(90, 4, 24)}
		p = append(p, node{typeName: "Host", count: absent, zone: g.IntN(2), size: g.IntN(sizes), capabilities: []capability{host}})
	}
	p[0].size = sizes
	// A job that offers what it seeks may be its own first candidate.
	offered := g.IntN(4)
	for range 90 {
		job := node{typeName: fmt.Sprint("Job", g.IntN(8)/7), count: g.sometimes(2, 1, 2), size: g.IntN(sizes), capabilities: []capability{{kind: offered, most: 3}}}
		if earlier := p[g.IntN(len(p))]; earlier.requirements != nil && g.IntN(4) > 0 {
			job.requirements = earlier.requirements
		}
		for _, name := range []string{"p", "q"}[:1+g.IntN(4)/3] {
			if len(job.requirements) < 2 && !slices.ContainsFunc(job.requirements, func(r requirement) bool { return r.name == name }) {
				r := requirement{name: name, count: 1, target: g.sometimes(2, 0, 11), index: absent, zone: absent, size: g.sometimes(95, 0, sizes/2), load: absent}
				job.requirements = append(slices.Clone(job.requirements), r)
			}
		}
		p = append(p, job)
	}
	return p
}

// outcome lists a problem's relationships, or its errors.
func (p problem) outcome(t *testing.T) (lines []string, isSolved bool) {
	t.Helper()
	result, reported := p.resolve(t)
	if result == nil {
		for _, problem := range reported {
			if problem.Code != "unused-capability" {
				lines = append(lines, problem.Message)
			}
		}
		return lines, false
	}
	for id, vertex := range graph.Vertexes((*data.Map)(result.Clout), graph.NodeTemplate) {
		for edge := range graph.Edges(vertex, graph.Relationship) {
			properties := graph.Properties(edge)
			lines = append(lines, fmt.Sprint(id, " ", properties.Get("sourceIndex"), " ", properties.Get("requirement"), " ", graph.TargetID(edge), " ", properties.Get("targetIndex")))
		}
	}
	return lines, true
}

// No node follows another if each has a type of its own, and a minimum anywhere rules out first fit.
func TestTheShortWaysAnswerAsTheFlowDoes(t *testing.T) {
	t.Parallel()
	solved, total := 0, *problems/25
	for seed := range total {
		p := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 6))}.repetitive()
		general := append(slices.Clone(p), node{count: absent, capabilities: []capability{{kind: 9, least: 1, most: absent, soft: true}}})
		for i := range general {
			general[i].typeName = ""
		}
		got, isSolved := append(p, node{count: absent}).outcome(t)
		if want, _ := general.outcome(t); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got\n%q\nwant\n%q", seed, got, want)
		}
		if isSolved {
			solved++
		}
	}
	if t.Logf("%d of %d are solvable", solved, total); solved < total/2 {
		t.Error("the generator is too one-sided to prove much")
	}
}

func TestAFollowerIsNotItsOwnTarget(t *testing.T) {
	seat := []capability{{most: 1}}
	asks := []requirement{{name: "p", count: 1, target: absent, index: absent, zone: absent, size: 1, load: absent}}
	got, _ := problem{
		{count: absent, size: 1, capabilities: seat},
		{count: absent, size: 0, capabilities: seat, typeName: "Job", requirements: asks},
		{count: absent, size: 1, capabilities: seat, typeName: "Job", requirements: asks},
		{count: absent, size: 1, capabilities: seat},
	}.outcome(t)
	if want := []string{"node:n1 <nil> 0 node:n0 <nil>", "node:n2 <nil> 0 node:n3 <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
