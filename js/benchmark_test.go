package js_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/js"
)

func compile(b *testing.B, body string) *clout.Clout {
	b.Helper()
	source := strings.NewReader("tosca_definitions_version: tosca_simple_yaml_1_3\n" + body)
	c, problems := compiler.Compile(b.Context(), "-", compiler.Options{Stdin: source, Unresolved: true})
	if c == nil {
		b.Fatal(problems)
	}
	return c
}

func document(b *testing.B, name string, c *clout.Clout) js.Document {
	b.Helper()
	var content bytes.Buffer
	if err := c.Write(&content, clout.CBOR); err != nil {
		b.Fatal(err)
	}
	return js.Document{Name: name, Data: content.Bytes()}
}

func measure(b *testing.B, c *clout.Clout, script string, documents []js.Document) {
	b.Helper()
	for b.Loop() {
		if _, problems := js.Run(b.Context(), c, script, js.Options{Documents: documents}); len(problems) > 0 {
			b.Fatal(problems)
		}
	}
}

// Each part has a host of its own, and needs the service of the part before it.
func BenchmarkMergingAChain(b *testing.B) {
	const part = `
node_types:
  Service:
    derived_from: tosca.nodes.SoftwareComponent
    properties: {number: {type: integer}}
topology_template:
  inputs: {cpus: {type: integer, default: 2}}
  node_templates:
    vm: {type: Compute, capabilities: {host: {properties: {num_cpus: {get_input: cpus}}}}}
    service:
      type: Service
      properties: {number: %d}
      requirements: [%s]`
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			documents, requirement := make([]js.Document, size), ""
			for i := range documents {
				documents[i] = document(b, fmt.Sprint("p", i), compile(b, fmt.Sprintf(part, i, requirement)))
				requirement = fmt.Sprintf("dependency: {node: Service, node_filter: {properties: [number: {equal: %d}]}}", i)
			}
			measure(b, compile(b, ""), "tosca.merge", documents)
		})
	}
}

func BenchmarkSubstitutingAChain(b *testing.B) {
	const implementation = `
topology_template:
  substitution_mappings: {node_type: tosca.nodes.DBMS, properties: {port: [port]}}
  inputs: {port: {type: integer}}
  node_templates:
    dbms: {type: tosca.nodes.DBMS, properties: {port: {get_input: port}}}
    vm: {type: Compute}`
	for _, size := range []int{500, 5000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var nodes strings.Builder
			nodes.WriteString("topology_template:\n  node_templates:\n    n0: {type: Compute}\n")
			for i := range size {
				fmt.Fprintf(&nodes, "    n%d: {type: tosca.nodes.DBMS, directives: [substitute], properties: {port: 1}, requirements: [dependency: n%d]}\n", i+1, i)
			}
			measure(b, compile(b, nodes.String()), "tosca.substitute", []js.Document{document(b, "dbms", compile(b, implementation))})
		})
	}
}
