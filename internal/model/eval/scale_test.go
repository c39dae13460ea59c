package eval

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

func callAt(line int, name string, arguments ...any) *values.Value {
	list := make([]*values.Value, len(arguments))
	for i, argument := range arguments {
		list[i] = lift(argument)
	}
	return values.NewCall(values.FunctionPrefix+name, list, diag.Range{File: "test.yaml", Line: line, Column: 1})
}

func nodeName(i int) string { return fmt.Sprint("n", i) }

// row returns a Clout of nodes that are each hosted on the next, and have the property p.
func row(count int, p func(i int) any) *data.Map {
	m := data.NewMap
	vertexes := m()
	for i := range count {
		node := m("name", nodeName(i), "type", "T", "properties", m("p", lift(p(i))))
		if i+1 < count {
			node.Set("requirements", []any{m("name", "host", "nodeTemplateName", nodeName(i+1))})
		} else {
			data.MapAt(node, "properties").Set("bottom", lift("rock"))
		}
		vertexes.Set(graph.NodeID(nodeName(i)), m("metadata", m("puccini", m("kind", graph.NodeTemplate)), "properties", node))
	}
	return m("vertexes", vertexes)
}

func chain(count int, last any, step func(next *values.Value) any) *data.Map {
	return row(count, func(i int) any {
		if i == count-1 {
			return last
		}
		return step(callAt(i+1, "get_property", nodeName(i+1), "p"))
	})
}

func firstProperty(t *testing.T, root *data.Map) any {
	t.Helper()
	coerced, problems := New(root, Options{}).Coerce()
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return data.MapAt(graph.Vertex(coerced, "node:n0"), "properties", "properties").Get("p")
}

func onlyProblem(t *testing.T, root *data.Map, code, words string) {
	t.Helper()
	problems := CheckStatic(root)
	if len(problems) != 1 || problems[0].Code != code || !strings.Contains(problems[0].Message, words) {
		t.Fatalf("want one problem %s with %q, got:\n%.2000v", code, words, problems)
	}
}

func TestALongChainNeedsLittleStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(4 << 20))
	root := chain(30_000, int64(0), func(next *values.Value) any { return callAt(1, "sum", next, int64(1)) })
	if got := firstProperty(t, root); got != int64(29_999) {
		t.Errorf("got %v", got)
	}
}

func TestALongCycleIsOneProblem(t *testing.T) {
	root := chain(5000, callAt(5000, "get_property", "n0", "p"), func(next *values.Value) any { return next })
	onlyProblem(t, root, "cycle", `property "p" of node "n0" -> property "p" of node "n1" -> `)
}

func TestAFaultAtTheEndOfAChainIsOneProblem(t *testing.T) {
	root := chain(5000, callAt(5000, "get_input", "absent"), func(next *values.Value) any { return callAt(1, "concat", next, next) })
	onlyProblem(t, root, "unknown-input", `"absent"`)
}

func TestATallStackOfHosts(t *testing.T) {
	const count = 20_000
	root := row(count, func(i int) any {
		if i == count-1 {
			return "none"
		}
		return callAt(i+1, "get_property", "HOST", "bottom")
	})
	if got := firstProperty(t, root); got != "rock" {
		t.Errorf("got %v", got)
	}
}

func TestGrowthIsRefused(t *testing.T) {
	double := func(next *values.Value) any { return callAt(1, "concat", next, next) }
	onlyProblem(t, chain(60, "ab", double), "limit", "16 MiB of text")
	onlyProblem(t, chain(60, []any{true}, double), "limit", "1000000 items")
	onlyProblem(t, chain(60, true, func(next *values.Value) any { return []any{next, next} }), "limit", "1000000 items")
	onlyProblem(t, chain(300, true, func(next *values.Value) any { return []any{next} }), "limit", "levels of nesting")
}

func TestNothingIsSaidOfWhatTheParserRefused(t *testing.T) {
	root := chain(3, values.Invalid, func(next *values.Value) any { return callAt(1, "sum", next, int64(1)) })
	untyped := graph.Properties(graph.Vertex(root, "node:n1"))
	untyped.Delete("type")
	data.MapAt(untyped, "properties").Set("q", callAt(1, "get_property", "SELF", "anything", "at", "all"))
	if problems := CheckStatic(root); len(problems) > 0 {
		t.Error(problems)
	}
}

func BenchmarkChain(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		root := chain(count, "end", func(next *values.Value) any { return next })
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if problems := CheckStatic(root); len(problems) > 0 {
					b.Fatal(problems)
				}
			}
		})
	}
}

func BenchmarkEachInstanceReadsAll(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		root := row(1, func(int) any { return callAt(1, "length", callAt(1, "get_property", "n0", "ALL", "bottom")) })
		node := graph.Properties(graph.Vertex(root, "node:n0"))
		node.Set("count", lift(int64(count)))
		node.Set("instances", make([]any, count))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if problems := New(root, Options{}).Check(); len(problems) > 0 {
					b.Fatal(problems)
				}
			}
		})
	}
}

func TestAnUnusedRelationshipTemplateHasValuesButNoEnds(t *testing.T) {
	m := data.NewMap
	root := row(1, func(int) any { return callAt(1, "get_property", "spare", "lane") })
	properties := m("lane", lift("fast"), "to", callAt(2, "get_property", "TARGET", "p"))
	data.MapAt(root, "vertexes").Set(graph.RelationshipTemplateID("spare"), m(
		"metadata", m("puccini", m("kind", graph.RelationshipTemplate)),
		"properties", m("name", "spare", "type", "R", "properties", properties),
	))
	if got := firstProperty(t, root); got != "fast" {
		t.Errorf("got %v", got)
	}
}

func BenchmarkCallsDownALongAncestry(b *testing.B) {
	m := data.NewMap
	for _, depth := range []int{1000, 10000} {
		types, properties := m(), m()
		for i := range depth {
			types.Set(nodeName(i), m("parent", nodeName(i+1), "properties", m(nodeName(i), m("type", "string"))))
			properties.Set(nodeName(i), callAt(i+1, "concat", "a"))
		}
		node := m("metadata", m("puccini", m("kind", graph.NodeTemplate)), "properties", m("type", "n0", "properties", properties))
		root := m("properties", m("tosca", m("definitions", m("nodes", types))), "vertexes", m("node:n", node))
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			for b.Loop() {
				if problems := CheckStatic(root); len(problems) > 0 {
					b.Fatal(problems)
				}
			}
		})
	}
}
