package decompile_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/tools/decompile"
	"github.com/partitura/partitura/js"
)

// These tests compare the two Clouts by their own means, so that a gap in the package's check does not hide a fault.

func template(t *testing.T, files []csar.File) string {
	t.Helper()
	for _, file := range files {
		if file.Name == decompile.Entry {
			return string(file.Data)
		}
	}
	t.Fatal("there is no template")
	return ""
}

func compile(t *testing.T, entry string, text []byte) *clout.Clout {
	t.Helper()
	c, problems := compiler.Compile(t.Context(), entry, compiler.Options{Stdin: bytes.NewReader(text), Offline: true})
	if c == nil {
		t.Fatalf("%v\n%s", problems, text)
	}
	return c
}

func run(t *testing.T, c *clout.Clout, script string, options js.Options) *clout.Clout {
	t.Helper()
	result, problems := js.Run(t.Context(), c, script, options)
	if result == nil {
		t.Fatal(problems)
	}
	return result.Clout
}

// roundTrip returns the archive's Clout and its template.
func roundTrip(t *testing.T, c *clout.Clout) (*clout.Clout, string) {
	t.Helper()
	files, problems := decompile.Files(t.Context(), c, decompile.Options{Allow: []string{"left-out"}})
	var packed bytes.Buffer
	if files == nil || csar.Write(&packed, csar.Zip, files, csar.Meta{Entry: decompile.Entry}) != nil {
		t.Fatal(problems)
	}
	return compile(t, "-", packed.Bytes()), template(t, files)
}

// facts lists the types, values and relationships that a Clout has under some inputs.
func facts(t *testing.T, c *clout.Clout, inputs map[string]string) (lines []string) {
	t.Helper()
	root := (*data.Map)(run(t, c, "tosca.coerce", js.Options{Inputs: js.Inputs{Values: inputs}}))
	add := func(what string, values *data.Map) {
		for name, value := range values.All() {
			var text strings.Builder
			if codec.Write(&text, value, codec.JSON) == nil && !strings.Contains(text.String(), "$functionCall") {
				lines = append(lines, what+" "+name+" "+text.String())
			}
		}
	}
	add("output", data.MapAt(graph.Topology(root), "outputs"))
	for _, kind := range []string{graph.NodeTemplate, graph.Group, graph.Policy} {
		for id, vertex := range graph.Vertexes(root, kind) {
			lines = append(lines, fmt.Sprint(id, data.MapAt(vertex, "properties", "types").Keys(), len(data.ListAt(graph.Properties(vertex), "instances"))))
			add(id, data.MapAt(vertex, "properties", "properties"))
			for _, item := range data.ListAt(vertex, "edgesOut") {
				edge := graph.Properties(item.(*data.Map))
				lines = append(lines, fmt.Sprint(id, " > ", graph.TargetID(item.(*data.Map)), edge.Get("name"), edge.Get("type"), edge.Get("capability")))
			}
		}
	}
	return lines
}

// orderings lists each pair of operations of a workflow of which one must end before the other starts.
func orderings(t *testing.T, c *clout.Clout, workflow string) (lines []string) {
	t.Helper()
	root := (*data.Map)(run(t, c, "tosca.plan", js.Options{Arguments: map[string]string{"workflow": workflow}}))
	earlier := map[any][]string{}
	for _, item := range data.ListAt(graph.Properties(graph.Vertex(root, graph.PlanID(workflow))), "steps") {
		step := item.(*data.Map)
		var before []string
		for _, id := range slices.Concat(data.ListAt(step, "after"), data.ListAt(step, "wait")) {
			before = append(before, earlier[id]...)
		}
		before = slices.Compact(slices.Sorted(slices.Values(before)))
		if step.Has("operation") {
			name := fmt.Sprint(step.Get("node"), step.Get("instance"), step.Get("target"), step.Get("operation"))
			lines, before = append(lines, fmt.Sprint(name, " after ", before)), append(before, name)
		}
		earlier[step.Get("id")] = before
	}
	slices.Sort(lines)
	return lines
}

func wantSame(t *testing.T, before, after *clout.Clout, inputs map[string]string, text string) {
	t.Helper()
	compare := func(want, got []string) {
		if !slices.Equal(want, got) {
			t.Errorf("got\n%s\nwant\n%s\nfrom\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"), text)
		}
	}
	compare(facts(t, before, inputs), facts(t, after, inputs))
	for _, workflow := range []string{"install", "uninstall"} {
		compare(orderings(t, before, workflow), orderings(t, after, workflow))
	}
}

func document(t *testing.T, name string, c *clout.Clout) js.Document {
	t.Helper()
	var text bytes.Buffer
	if err := c.Write(&text, clout.CBOR); err != nil {
		t.Fatal(err)
	}
	return js.Document{Name: name, File: name, Data: text.Bytes()}
}

func TestExamples(t *testing.T) {
	templates, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*", "*.yaml"))
	tried := 0
	for _, path := range templates {
		// The others are no templates, or need what they are merged with or allocated on.
		before, _ := compiler.Compile(t.Context(), path, compiler.Options{Offline: true})
		if before == nil {
			continue
		}
		tried++
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			after, text := roundTrip(t, before)
			if coerced, _ := js.Run(t.Context(), before, "tosca.coerce", js.Options{}); coerced != nil {
				wantSame(t, before, after, nil, text)
			}
		})
	}
	if tried < 12 {
		t.Errorf("only %d examples compile", tried)
	}
}

func TestLAMP(t *testing.T) {
	folder := filepath.Join(testenv.Root(t), "examples", "lamp")
	php, _ := compiler.Compile(t.Context(), filepath.Join(folder, "php.yaml"), compiler.Options{Unresolved: true})
	composition, err := os.ReadFile(filepath.Join(folder, "composition.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	before := run(t, php, "tosca.merge", js.Options{Arguments: map[string]string{"name": "php"}, Documents: []js.Document{
		document(t, "mysql", compile(t, filepath.Join(folder, "mysql.yaml"), nil)),
		{Name: "composition", File: "composition.yaml", Data: composition},
	}})
	after, text := roundTrip(t, before)
	wantSame(t, before, after, map[string]string{"mysql/port": "3307", "php/port": "81"}, text)
	if operations := orderings(t, after, "install"); len(operations) != 11 {
		t.Errorf("the install has %d operations, want 11", len(operations))
	}
}

func TestSubstituted(t *testing.T) {
	folder := filepath.Join(testenv.Root(t), "examples", "substitution")
	for _, size := range []string{"small", "large"} {
		before := run(t, compile(t, filepath.Join(folder, "app.yaml"), nil), "tosca.substitute", js.Options{
			Inputs: js.Inputs{Values: map[string]string{"db_size": size}},
			Documents: []js.Document{
				document(t, "single", compile(t, filepath.Join(folder, "single.yaml"), nil)),
				document(t, "cluster", compile(t, filepath.Join(folder, "cluster.yaml"), nil)),
			},
		})
		after, text := roundTrip(t, before)
		wantSame(t, before, after, map[string]string{"db_port": "6000"}, text)
	}
}

// randomTemplate has services on hosts, with filters, counts, calls and awkward text.
func randomTemplate(random *rand.Rand) []byte {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	text := fmt.Sprintf(`tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Service:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port: {type: integer, default: %s, constraints: [{in_range: [1, 9999]}]}
      notes: {type: map, entry_schema: string, required: false}
    interfaces: {Standard: {operations: {create: /bin/create}}}
topology_template:
  inputs: {port: {type: integer, default: 80}}
  node_templates:
`, pick("1", "2"))
	hosts, services := 1+random.IntN(2), 1+random.IntN(4)
	for i := range hosts {
		text += fmt.Sprintf("    vm%d: {type: Compute, capabilities: {host: {properties: {num_cpus: %d, mem_size: 1.5 gib}}}}\n", i, i+1)
	}
	for i := range services {
		host := random.IntN(hosts)
		requirements := "host: " + pick(fmt.Sprint("vm", host), fmt.Sprintf("{node_filter: {capabilities: [host: {properties: [num_cpus: {equal: %d}]}]}}", host+1))
		for _, other := range random.Perm(i)[:random.IntN(i+1)] {
			requirements += fmt.Sprint(", dependency: s", other)
		}
		awkward := pick(`"$value"`, `"no"`, `"1.0"`, `"a: b #c"`, `"two\nlines\t\u2028"`, `""`, `"~"`, `{concat: [x, {get_input: port}]}`)
		text += fmt.Sprintf("    s%d: {type: Service, properties: {port: %s, notes: {%s: %s}}, requirements: [%s]%s}\n",
			i, pick("1", "{get_input: port}"), pick("a", `"$b"`, `"on"`), awkward, requirements,
			pick("", ", instance_count: 2", ", interfaces: {Standard: {operations: {start: /bin/start, stop: /bin/stop}}}"))
	}
	return []byte(text + `  groups: {all: {type: tosca.groups.Root, members: [s0]}}
  policies: [near: {type: tosca.policies.Placement, targets: [all, vm0]}]
  outputs: {cpus: {value: {concat: [{get_input: port}, "/", {get_property: [vm0, host, num_cpus]}]}}}
`)
}

func TestGeneratedTopologies(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 6))
			before, inputs := compile(t, "-", randomTemplate(random)), map[string]string{"port": "8080"}
			if seed%3 > 0 {
				documents := []js.Document{document(t, "b", compile(t, "-", randomTemplate(random)))}
				if seed%3 == 2 {
					documents = append(documents, js.Document{Name: "composition", File: "c.yaml", Data: []byte(
						"choreographies: {install: {participants: {a: main/install, b: b/install}, messages: [{from: b, to: a}]}}")})
				}
				before, inputs = run(t, before, "tosca.merge", js.Options{Documents: documents}), map[string]string{"b/port": "8080"}
			}
			after, text := roundTrip(t, before)
			wantSame(t, before, after, inputs, text)
		})
	}
}
