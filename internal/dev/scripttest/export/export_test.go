// Package export_test has real programs judge what tosca.bpmn, tosca.bpel and tosca.visualize write.
package export_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/js"
)

// hostile has what would end a text, a comment, a script or an expression in XML, HTML or JavaScript.
const hostile = "\"'`<b>&amp;]]>--><!--</script><script>alert(1)</script><img src=x onerror=alert(2)>${x}$&\\\x01\x1b\r\n\t\u0085\u2028\ufffeЖ😀"

func compile(tb testing.TB, source string) *clout.Clout {
	tb.Helper()
	c, problems := compiler.Compile(tb.Context(), "-", compiler.Options{Stdin: strings.NewReader(source)})
	if problems.HasErrors() {
		tb.Fatal(problems)
	}
	return c
}

func run(tb testing.TB, c *clout.Clout, script string, options js.Options) (*js.Result, diag.Problems) {
	tb.Helper()
	result, problems := js.Run(tb.Context(), c, script, options)
	if problems.HasErrors() {
		tb.Fatal(problems)
	}
	return result, problems
}

// export returns a script's text. The arguments are NAME=VALUE.
func export(tb testing.TB, c *clout.Clout, script string, arguments ...string) string {
	tb.Helper()
	options := js.Options{Arguments: map[string]string{}, Allow: diag.Allowed{diag.CodeInexactExport}}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, "=")
		options.Arguments[name] = value
	}
	result, _ := run(tb, c, script, options)
	return textOf(tb, result)
}

func textOf(tb testing.TB, result *js.Result) string {
	tb.Helper()
	var text strings.Builder
	if err := result.Write(&text, clout.JSON); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

func toJSON(tb testing.TB, datum any) string {
	tb.Helper()
	text, err := json.Marshal(datum)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func fromJSON[T any](tb testing.TB, text string) (datum T) {
	tb.Helper()
	if err := json.Unmarshal([]byte(text), &datum); err != nil {
		tb.Fatalf("%v in %s", err, text)
	}
	return datum
}

// holding returns a Clout whose `install` is the plan.
func holding(tb testing.TB, p plan) *clout.Clout {
	tb.Helper()
	p.Name = "install"
	empty := compile(tb, "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template: {node_templates: {vm: {type: Compute}}}")
	result, _ := run(tb, empty, "store.js", js.Options{
		Source:    []byte("require('tosca.planning.plans').store(JSON.parse(require('partitura').args.plan));"),
		Arguments: map[string]string{"plan": toJSON(tb, p)},
	})
	return result.Clout
}

func lamp(tb testing.TB) (*clout.Clout, plan) {
	tb.Helper()
	folder := filepath.Join(testenv.Root(tb), "examples", "lamp")
	composition, err := os.ReadFile(filepath.Join(folder, "composition.yaml"))
	if err != nil {
		tb.Fatal(err)
	}
	documents := []js.Document{{Name: "composition", File: "composition.yaml", Data: composition}}
	for _, name := range []string{"php", "mysql"} {
		part, problems := compiler.Compile(tb.Context(), filepath.Join(folder, name+".yaml"), compiler.Options{Unresolved: true})
		var written bytes.Buffer
		if problems.HasErrors() || part.Write(&written, clout.JSON) != nil {
			tb.Fatal(problems)
		}
		documents = append(documents, js.Document{Name: name, File: name + ".clout", Data: written.Bytes()})
	}
	merged, _ := run(tb, compile(tb, "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template: {}"), "tosca.merge", js.Options{Documents: documents})
	type vertexes map[string]struct{ Properties json.RawMessage }
	planned := fromJSON[struct{ Vertexes vertexes }](tb, export(tb, merged.Clout, "tosca.plan"))
	return merged.Clout, fromJSON[plan](tb, string(planned.Vertexes["plan:install"].Properties))
}

// runNode runs a program of testdata, with JSON for its input and its output.
func runNode[T any](t *testing.T, program string, input any, modules ...string) T {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Program(t, "node"), filepath.Join("testdata", program))
	for _, module := range modules {
		testenv.NodeModule(t, module)
	}
	var stderr strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(toJSON(t, input)), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, stderr.String())
	}
	return fromJSON[T](t, string(output))
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []*element `xml:",any"`
	Text       string     `xml:",chardata"`
	parent     *element
}

func parse(t *testing.T, text string) *element {
	t.Helper()
	root := &element{}
	if err := xml.Unmarshal([]byte(text), root); err != nil {
		t.Fatal(err)
	}
	for _, parent := range root.all("") {
		for _, child := range parent.Children {
			child.parent = parent
		}
	}
	return root
}

func (e *element) get(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// all returns the elements of a name at any depth, or with "" every one.
func (e *element) all(name string) (found []*element) {
	if name == "" || e.XMLName.Local == name {
		found = append(found, e)
	}
	for _, child := range e.Children {
		found = append(found, child.all(name)...)
	}
	return found
}

// graph has the successors of each vertex.
type graph[T comparable] map[T][]T

func (g graph[T]) add(from, to T) { g[from] = append(g[from], to) }

func (g graph[T]) reached(from T) map[T]bool {
	seen := map[T]bool{}
	for agenda := []T{from}; len(agenda) > 0; agenda = agenda[1:] {
		for _, to := range g[agenda[0]] {
			if !seen[to] {
				seen[to] = true
				agenda = append(agenda, to)
			}
		}
	}
	return seen
}
