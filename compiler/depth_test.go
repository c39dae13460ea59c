package compiler_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/js"
)

// line repeats each row that has <n>, the number of a level, for the levels from 1. <m> is the level before, and <last> the last.
func line(text string, levels int) string {
	var all strings.Builder
	all.WriteString("tosca_definitions_version: tosca_simple_yaml_1_3\n")
	for row := range strings.Lines(strings.ReplaceAll(text, "<last>", fmt.Sprint(levels)) + "\n") {
		if !strings.Contains(row, "<n>") {
			all.WriteString(row)
			continue
		}
		for n := 1; n <= levels; n++ {
			all.WriteString(strings.NewReplacer("<n>", fmt.Sprint(n), "<m>", fmt.Sprint(n-1)).Replace(row))
		}
	}
	return all.String()
}

func compileText(t *testing.T, text string, inputs map[string]string) diag.Problems {
	files := fstest.MapFS{"app.yaml": {Data: []byte(text)}}
	_, problems := compiler.Compile(t.Context(), "app.yaml", compiler.Options{FS: files, Unresolved: true, Inputs: js.Inputs{Values: inputs}})
	return problems
}

// Allocation stands in for time, which a test cannot measure.
func TestLinesOfTypesTakeLinearMemory(t *testing.T) {
	for name, text := range map[string]string{
		"fields": `data_types:
  T0: {derived_from: tosca.datatypes.Root}
  T<n>: {derived_from: T<m>, properties: {p<n>: {type: integer, default: 1, constraints: [less_than: 2]}}}
topology_template: {inputs: {a: {type: T<last>, default: {}}}, outputs: {a: {type: T<last>, value: {get_input: a}}}}`,
		"constraints": `data_types:
  T0: {derived_from: integer}
  T<n>: {derived_from: T<m>, constraints: [less_than: <n>]}
topology_template: {inputs: {a: {type: T<last>, default: 0}}, outputs: {a: {type: T<last>, value: {get_input: a}}}}`,
		"one refined field": `data_types:
  T0: {derived_from: tosca.datatypes.Root, properties: {p0: {type: integer}}}
  T<n>: {derived_from: T<m>, properties: {p0: {type: integer, default: <n>}, p<n>: {type: integer, default: 1}}}
topology_template: {inputs: {a: {type: T<last>, default: {}}}, outputs: {a: {type: T<last>, value: {get_input: a}}}}`,
		"refined members": `node_types:
  T0: {derived_from: Root, properties: {p0: {type: integer}}, capabilities: {c0: Node}}
  T<n>: {derived_from: T<m>, properties: {p<m>: {type: integer, default: 1}, p<n>: {type: integer, default: 2}}, capabilities: {c<m>: Node, c<n>: Node}}
topology_template: {node_templates: {a: {type: T<last>}}}`,
		"capabilities": `capability_types:
  C0: {derived_from: tosca.capabilities.Root}
  C<n>: {derived_from: C<m>, properties: {p<n>: {type: integer, default: 1}}}
node_types:
  T0: {derived_from: Root, capabilities: {c: C0}}
  T<n>: {derived_from: T<m>, capabilities: {c: C<n>}}
topology_template: {node_templates: {a: {type: T<last>}}}`,
		"operations": `interface_types:
  I0: {derived_from: tosca.interfaces.Root}
  I<n>: {derived_from: I<m>, inputs: {i<n>: {type: string}}, operations: {o<n>: {}}, notifications: {n<n>: {}}}
node_types:
  T0: {derived_from: Root, interfaces: {i: {type: I0}}}
  T<n>: {derived_from: T<m>, interfaces: {i: {type: I<n>}}}
topology_template: {node_templates: {a: {type: T<last>}}}`,
		"members": `node_types:
  T0: {derived_from: Root}
  T<n>: {derived_from: T<m>, capabilities: {c<n>: Node}, requirements: [r<n>: {capability: Node, node: T<m>}], interfaces: {i<n>: {type: Standard}}, artifacts: {a<n>: /a}}
topology_template: {node_templates: {a: {type: T<last>}}}`,
		"a node of each type": `node_types:
  T0: {derived_from: Root}
  T<n>: {derived_from: T0, properties: {p<n>: {type: integer, default: 1}}}
topology_template:
  node_templates:
    a<n>: {type: T<n>, requirements: [dependency: {node_filter: {capabilities: [tosca.capabilities.Node]}}]}`,
	} {
		allocated := func(levels int) uint64 {
			source := line(text, levels)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if problems := compileText(t, source, nil); len(problems) > 0 {
				t.Fatalf("%s: %v", name, problems[0])
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(500), allocated(4000); large > 10*small {
			t.Errorf("%s: 500 levels take %d bytes, and 4,000 take %d", name, small, large)
		}
	}
}

func TestLongLinesNeedLittleStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(8 << 20))
	for _, c := range []struct{ text, want string }{
		{"data_types:\n  T<n>: {derived_from: integer, constraints: [less_than: <n>]}", ""},
		{"node_types:\n  T<m>: {derived_from: T<n>}\n  T<last>: {derived_from: T0}", "cycle"},
		{"data_types:\n  T<m>: {properties: {p: {type: T<n>, default: {}}}}\n  T<last>: {derived_from: tosca.datatypes.Root}", "limit"},
		{"data_types:\n  T0: {derived_from: tosca.datatypes.Root}\n  T<n>: {properties: {p: {type: T<m>, default: {}}}}", "limit"},
		{"topology_template:\n  groups:\n    g<m>: {type: tosca.groups.Root, members: [g<n>]}\n    g<last>: {type: tosca.groups.Root}", "limit"},
	} {
		problems := compileText(t, line(c.text, 20_000), nil)
		if problems.HasErrors() != (c.want != "") {
			t.Errorf("%s: got %d problems, want %q", c.text, len(problems), c.want)
		}
		for _, problem := range problems {
			if problem.Code != c.want {
				t.Fatalf("%s: got %.200s, want %q", c.text, problem.Error(), c.want)
			}
		}
	}
}

func TestEachTypeOfALineKeepsItsOwnRefinements(t *testing.T) {
	text := line(`node_types:
  T0: {derived_from: Root, properties: {level: {type: integer, default: 0}}}
  T<n>: {derived_from: T<m>, properties: {level: {type: integer, default: <n>}, p<n>: {type: integer, default: 1}}}
topology_template:
  node_templates:
    a<n>: {type: T<n>}
  outputs:
    level<n>: {type: integer, value: {get_property: [a<n>, level]}, constraints: [equal: <n>]}`, 40)
	for text, want := range map[string]int{text: 0, strings.Replace(text, "[a30, level]", "[a31, level]", 1): 1} {
		files := fstest.MapFS{"app.yaml": {Data: []byte(text)}}
		if _, problems := compiler.Compile(t.Context(), "app.yaml", compiler.Options{FS: files}); len(problems) != want {
			t.Errorf("got %v, want %d problems", problems, want)
		}
	}
}

func TestWhatNodesInheritHasALimit(t *testing.T) {
	problems := compileText(t, line(`node_types:
  T0: {derived_from: Root}
  T<n>: {derived_from: T<m>}
topology_template:
  node_templates:
    a<n>: {type: T<last>}`, 4500), nil)
	if len(problems) != 1 || problems[0].Code != "limit" || !strings.Contains(problems[0].Message, "20000000 members and ancestors") {
		t.Errorf("got %v, want the one limit", problems)
	}
}

func TestInputsOfALostTopologyAreNotUnknown(t *testing.T) {
	for text, want := range map[string]string{
		"topology_templte: {inputs: {size: {type: integer}}}":  "unknown-key",
		"topology: {inputs: {size: {type: integer}}}":          "unknown-key",
		"service_template: {inputs: {size: {type: integer}}}":  "wrong-version",
		"topology_template: [inputs: {size: {type: integer}}]": "wrong-shape",
		"topology_template: {input: {size: {type: integer}}}":  "unknown-key",
		"topology_template: {inputs: {area: {default: 1}}}":    "unknown-input",
		"description: No topology.":                            "unknown-input",
	} {
		if problems := compileText(t, line(text, 0), map[string]string{"size": "1"}); len(problems) != 1 || problems[0].Code != want {
			t.Errorf("%s: got %v, want one %s", text, problems, want)
		}
	}
}
