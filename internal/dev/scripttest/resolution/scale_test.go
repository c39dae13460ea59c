package resolution_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

const hostTypes = `tosca_definitions_version: tosca_simple_yaml_1_3
capability_types: {Slot: {}}
node_types:
  Host:
    properties: {zone: {type: string, default: z0}, rank: {type: integer, default: 0}}
    capabilities: {slot: {type: Slot, occurrences: [0, %d]}}
  App:
    requirements: [{runs_on: {capability: Slot}}]
topology_template:
  node_templates:
`

const sizedTypes = `tosca_definitions_version: tosca_2_0
capability_types:
  Slot: {properties: {cpus: {type: integer, default: 8}}}
  Store: {}
relationship_types: {Uses: {}}
node_types:
  Placed: {properties: {zone: {type: string, default: z0}}}
  Host: {derived_from: Placed, capabilities: {slot: Slot}}
  Database: {derived_from: Placed, capabilities: {store: Store}}
  App:
    requirements:
      - runs_on: {capability: Slot, relationship: Uses}
      - data: {capability: Store, relationship: Uses}
service_template:
  node_templates:
`

// A shape writes a template of about n nodes.
type shape func(w *strings.Builder, n int)

func repeat(w *strings.Builder, n int, line func(i int) string) {
	for i := range n {
		w.WriteString("    " + line(i) + "\n")
	}
}

func filteredApp(name string, i int, filter string) string {
	return fmt.Sprintf("%s%d: {type: App, requirements: [{runs_on: {node_filter: {properties: [%s]}}}]}", name, i, filter)
}

// named has nothing to choose.
func named(w *strings.Builder, n int) {
	w.WriteString("tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n")
	repeat(w, n/4, func(i int) string {
		return fmt.Sprintf(`vm%[1]d: {type: tosca.nodes.Compute}
    dbms%[1]d: {type: tosca.nodes.DBMS, requirements: [{host: vm%[1]d}]}
    db%[1]d: {type: tosca.nodes.Database, properties: {name: shop}, requirements: [{host: dbms%[1]d}]}
    web%[1]d: {type: tosca.nodes.WebServer, requirements: [{host: vm%[1]d}, {dependency: db%[1]d}]}`, i)
	})
}

// filters needs every slot of every host.
func filters(w *strings.Builder, n int) {
	fmt.Fprintf(w, hostTypes, 4)
	repeat(w, n/5, func(i int) string {
		return fmt.Sprintf("host%d: {type: Host, properties: {zone: z%d, rank: %d}}", i, i%10, i/10%16)
	})
	repeat(w, n/5*4, func(i int) string {
		return filteredApp("app", i, fmt.Sprintf("{zone: {equal: z%d}}, {rank: {greater_or_equal: %d}}", i/4%10, i/40%16))
	})
}

// chain makes every first choice wrong: the last app moves all others, along one augmenting path.
func chain(w *strings.Builder, n int) {
	fmt.Fprintf(w, hostTypes, 1)
	repeat(w, n/2+1, func(i int) string { return fmt.Sprintf("host%d: {type: Host, properties: {rank: %d}}", i, i) })
	repeat(w, n/2, func(i int) string { return filteredApp("app", i, fmt.Sprintf("{rank: {in_range: [%d, %d]}}", i, i+1)) })
	repeat(w, 1, func(i int) string { return filteredApp("last", i, "{rank: {equal: 0}}") })
}

// crowd makes every first choice wrong too: apps that could run anywhere fill the one large host that the others need.
func crowd(w *strings.Builder, n int) {
	fmt.Fprintf(w, hostTypes, n/2)
	repeat(w, 2, func(i int) string { return fmt.Sprintf("host%d: {type: Host, properties: {rank: %d}}", i, i) })
	repeat(w, n/2, func(i int) string { return fmt.Sprintf("app%d: {type: App}", i) })
	repeat(w, n/2, func(i int) string { return filteredApp("picky", i, "{rank: {equal: 0}}") })
}

// thresholds gives each app a lower bound of its own, and so a long list of candidates that no other has.
func thresholds(w *strings.Builder, n int) {
	fmt.Fprintf(w, hostTypes, 2)
	repeat(w, n/2, func(i int) string { return fmt.Sprintf("host%d: {type: Host, properties: {rank: %d}}", i, i) })
	repeat(w, n/2, func(i int) string { return filteredApp("app", i, fmt.Sprintf("{rank: {greater_or_equal: %d}}", i)) })
}

// ceilings has upper bounds in two zones, and only one answer: the reverse of the first choices.
func ceilings(w *strings.Builder, n int) {
	fmt.Fprintf(w, hostTypes, 1)
	repeat(w, n/2, func(i int) string {
		return fmt.Sprintf("host%d: {type: Host, properties: {zone: z%d, rank: %d}}", i, i%2, i)
	})
	repeat(w, n/2, func(i int) string {
		return filteredApp("app", i, fmt.Sprintf("{zone: {equal: z%d}}, {rank: {less_than: %d}}", (n/2-1-i)%2, n/2-i))
	})
}

// packing has allocations of unequal size that fill every host.
func packing(w *strings.Builder, n int) {
	w.WriteString(sizedTypes)
	repeat(w, n/4, func(i int) string { return fmt.Sprintf("host%d: {type: Host}", i) })
	repeat(w, n/4*3, func(i int) string {
		return fmt.Sprintf("app%d: {type: App, requirements: [{runs_on: {allocation: {cpus: %d}}}]}", i, []int{1, 3, 4}[i%3])
	})
}

// rounds has filters that read through another requirement.
func rounds(w *strings.Builder, n int) {
	w.WriteString(sizedTypes)
	repeat(w, n/4, func(i int) string {
		return fmt.Sprintf("host%[1]d: {type: Host, properties: {zone: z%[2]d}}\n    db%[1]d: {type: Database, properties: {zone: z%[2]d}}", i, i%10)
	})
	repeat(w, n/2, func(i int) string {
		return fmt.Sprintf(`app%d: {type: App, requirements: [{runs_on: {allocation: {cpus: 4}}}, {data: {node_filter: {$equal: [
        {$get_property: [SELF, TARGET, zone]}, {$get_property: [SELF, SOURCE, RELATIONSHIP, runs_on, 0, TARGET, zone]}]}}}]}`, i)
	})
}

func unresolved(tb testing.TB, write shape, n int) *clout.Clout {
	tb.Helper()
	var source strings.Builder
	write(&source, n)
	c, reported := compiler.Compile(tb.Context(), "-", compiler.Options{Stdin: strings.NewReader(source.String()), Unresolved: true})
	if c == nil {
		tb.Fatal(reported)
	}
	return c
}

func resolved(tb testing.TB, c *clout.Clout) *data.Map {
	tb.Helper()
	result, reported := js.Run(tb.Context(), c, "tosca.resolve", js.Options{})
	if reported.HasErrors() {
		tb.Fatal(reported)
	}
	return (*data.Map)(result.Clout)
}

func targetOf(root *data.Map, node, requirement string) string {
	for edge := range graph.Edges(graph.Vertex(root, graph.NodeID(node)), graph.Relationship) {
		if data.StringAt(graph.Properties(edge), "name") == requirement {
			return strings.TrimPrefix(graph.TargetID(edge), graph.NodeID(""))
		}
	}
	return ""
}

func TestLargeProblems(t *testing.T) {
	for _, test := range []struct {
		name, requirement string
		write             shape
		nodes, apps       int
		target            func(app int) string
	}{
		// The path is far longer than a script's stack is deep.
		{"chain", "runs_on", chain, 6000, 3000, func(app int) string { return fmt.Sprint("host", app+1) }},
		{"crowd", "runs_on", crowd, 400, 200, func(int) string { return "host1" }},
		{"filters", "runs_on", filters, 500, 400, func(app int) string { return fmt.Sprint("host", app/4) }},
		{"thresholds", "runs_on", thresholds, 400, 200, func(app int) string { return fmt.Sprint("host", app) }},
		{"ceilings", "runs_on", ceilings, 200, 100, func(app int) string { return fmt.Sprint("host", 99-app) }},
		{"packing", "runs_on", packing, 400, 300, func(app int) string { return fmt.Sprint("host", app/3) }},
		{"rounds", "data", rounds, 400, 200, func(app int) string { return fmt.Sprint("db", app/2%10) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			root := resolved(t, unresolved(t, test.write, test.nodes))
			for app := range test.apps {
				if got, want := targetOf(root, fmt.Sprint("app", app), test.requirement), test.target(app); got != want {
					t.Fatalf("app%d has the target %q, not %q", app, got, want)
				}
			}
		})
	}
}

func BenchmarkResolve(b *testing.B) {
	for _, benchmark := range []struct {
		name  string
		write shape
	}{{"named", named}, {"filters", filters}, {"thresholds", thresholds}, {"chain", chain}, {"crowd", crowd}, {"packing", packing}, {"rounds", rounds}} {
		for _, nodes := range []int{1000, 10000} {
			b.Run(fmt.Sprint(benchmark.name, "/", nodes), func(b *testing.B) {
				c := unresolved(b, benchmark.write, nodes)
				b.ReportAllocs()
				for b.Loop() {
					resolved(b, c)
				}
			})
		}
	}
}
