package resolution_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

var (
	problems      = flag.Int("problems", 1000, "how many random problems of each kind to solve")
	relationships = flag.Int("relationships", 6, "how many relationships a random problem has at most")
)

func TestAgreesWithExhaustiveSearch(t *testing.T) {
	for name, tangled := range map[string]bool{"flow": false, "search": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			solved := 0
			for seed := range *problems {
				g := generator{rand.New(rand.NewPCG(uint64(seed), 4)), tangled}
				if agrees(t, seed, g.problem(2+seed%(*relationships-1)), tangled) {
					solved++
				}
			}
			if t.Logf("%d of %d are solvable", solved, *problems); solved < *problems/5 || solved > *problems*4/5 {
				t.Error("the generator is too one-sided to prove much")
			}
		})
	}
}

// agrees fails the test unless the resolver is right, and returns whether the problem is solvable.
func agrees(t *testing.T, seed int, p problem, tangled bool) bool {
	t.Helper()
	result, reported := p.resolve(t)
	best, solvable := p.exhaust()
	if (result != nil) != solvable || slices.ContainsFunc(reported, isNoVerdict) {
		t.Fatalf("seed %d: solvable is %v, but the resolver says: %v\n%+v", seed, solvable, reported, p)
	}
	if !solvable {
		return false
	}
	a := answerOf(result.Clout)
	got, err := p.judge(a)
	if err != nil {
		t.Fatalf("seed %d: %v\n%+v\n%+v", seed, err, p, a)
	}
	if !tangled && got != best {
		t.Fatalf("seed %d: got %+v, but %+v can be had\n%+v\n%+v", seed, got, best, p, a)
	}
	return true
}

func (p problem) resolve(t *testing.T) (*js.Result, diag.Problems) {
	t.Helper()
	c, _, err := clout.Read(bytes.NewReader(p.clout()), "problem")
	if err != nil {
		t.Fatal(err)
	}
	return js.Run(t.Context(), c, "tosca.resolve", js.Options{})
}

func isNoVerdict(p diag.Problem) bool {
	verdicts := []string{"unsatisfied-requirement", "invalid-target", "capacity-exceeded", "unmet-minimum", "unused-capability"}
	return !slices.Contains(verdicts, p.Code)
}

func answerOf(c *clout.Clout) (a answer) {
	lastDigit := func(name string) int { return int(name[len(name)-1] - '0') }
	for id, vertex := range graph.Vertexes((*data.Map)(c), graph.NodeTemplate) {
		for edge := range graph.Edges(vertex, graph.Relationship) {
			number := func(key string) int {
				n, _ := data.IntAt(graph.Properties(edge), key)
				return n
			}
			a = append(a, relationship{
				source:   instance{lastDigit(id), number("sourceIndex")},
				position: number("requirement"),
				target: place{
					instance{lastDigit(graph.TargetID(edge)), number("targetIndex")},
					lastDigit(data.StringAt(graph.Properties(edge), "capability")),
				},
			})
		}
	}
	return a
}
