package eval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

const deployment = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  App:
    derived_from: SoftwareComponent
    properties:
      ports: {type: list, entry_schema: integer, default: [80]}
    attributes:
      build: {type: string, default: none}
      url: {type: string}
topology_template:
  inputs:
    scheme: {type: string, default: https}
  node_templates:
    vm: {type: Compute}
    app:
      type: App
      attributes:
        url: {concat: [{get_input: scheme}, "://", {get_attribute: [HOST, public_address]}, ":", {get_property: [SELF, ports, 0]}]}
      artifacts:
        code: {file: /code.zip, type: tosca.artifacts.File}
      interfaces:
        Standard:
          operations:
            create: {implementation: create.sh, outputs: {id: [SELF, build]}}
      requirements:
      - host: vm
  outputs:
    url: {value: {get_attribute: [app, url]}}
    build: {value: {get_attribute: [app, build]}}
    endpoint: {value: {get_attribute: [vm, endpoint, ip_address]}}
    link: {value: {get_attribute: [app, host, tosca_name]}}
    id: {value: {get_operation_output: [app, Standard, create, id]}}
    code: {value: {get_artifact: [app, code, LOCAL_FILE]}}
`

func compile(t *testing.T, coerce bool) *data.Map {
	t.Helper()
	files := fstest.MapFS{"app.yaml": {Data: []byte(deployment)}, "create.sh": {}}
	c, problems := compiler.Compile(t.Context(), "app.yaml", compiler.Options{FS: files, Coerce: coerce})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return (*data.Map)(c)
}

type facts map[string]string

func (f facts) lookup(of eval.Entity, names ...any) (string, bool) {
	value, ok := f[fmt.Sprint(of.Vertex, "/", of.Capability, names)]
	return value, ok
}

func (f facts) Attribute(of eval.Entity, name string) (any, bool) { return f.lookup(of, name) }

func (f facts) ArtifactPath(of eval.Entity, name, place string, _ bool) (string, bool) {
	if place != "" {
		return place, true
	}
	return f.lookup(of, name)
}

func (facts) IsExposed(eval.Entity) bool {
	return true
}

func (f facts) OperationOutput(of eval.Entity, interfaceName, operation, output string) (any, bool) {
	return f.lookup(of, interfaceName, operation, output)
}

func outputs(root *data.Map, runtime eval.Runtime) (shown []string) {
	e := eval.New(root, eval.Options{Runtime: runtime})
	for _, value := range data.MapAt(graph.Topology(root), "outputs").All() {
		switch r := e.Evaluate(value, eval.Site{}); {
		case r.Problem != nil:
			shown = append(shown, r.Problem.Message)
		case r.Unknown != nil:
			shown = append(shown, r.Unknown.Vertex+"?"+r.Unknown.Name)
		default:
			shown = append(shown, values.Text(r.Value))
		}
	}
	return shown
}

func TestARunSuppliesWhatWasUnknown(t *testing.T) {
	running := facts{
		"node:vm/[public_address]":      "10.0.0.1",
		"node:vm/endpoint[ip_address]":  "10.0.0.2",
		"node:app/[build]":              "b7",
		"node:app/[Standard create id]": "i-1",
		"node:app/[code]":               "/tmp/code.zip",
	}
	before := []string{"node:vm?public_address", "node:app?build", "node:vm?ip_address", "vm", "node:app?Standard.create.id", "node:app?code"}
	after := []string{"https://10.0.0.1:80", "b7", "10.0.0.2", "vm", "i-1", "/tmp/code.zip"}
	for _, coerce := range []bool{false, true} {
		root := compile(t, coerce)
		if got := outputs(root, nil); !slices.Equal(got, before) {
			t.Errorf("coerced %v, before a run: %q", coerce, got)
		}
		if got := outputs(root, running); !slices.Equal(got, after) {
			t.Errorf("coerced %v, in a run: %q", coerce, got)
		}
	}
}

// damage returns a copy of a datum in which about one part in rarity is of another kind.
func damage(datum any, random *rand.Rand, rarity int) any {
	if random.IntN(rarity) == 0 {
		junk := []any{nil, true, int64(-1), int64(9), "SELF", []any{}, []any{nil}, data.NewMap()}
		return junk[random.IntN(len(junk))]
	}
	switch datum := datum.(type) {
	case []any:
		list := make([]any, len(datum))
		for i, item := range datum {
			list[i] = damage(item, random, rarity)
		}
		return list
	case *data.Map:
		m := data.NewMap()
		for key, item := range datum.All() {
			m.Set(key, damage(item, random, rarity))
		}
		return m
	}
	return datum
}

func TestADamagedCloutGivesAResultOrAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole := compile(t, false)
	for range 500 {
		root, _ := damage(whole, random, 10+random.IntN(100)).(*data.Map)
		untouched := damage(root, random, 1<<62)
		for _, problem := range eval.CheckStatic(root) {
			if problem.Code == "" || problem.Message == "" {
				t.Fatalf("a problem says nothing: %#v", problem)
			}
		}
		if coerced, problems := eval.New(root, eval.Options{}).Coerce(); (coerced == nil) != problems.HasErrors() {
			t.Fatalf("coerced is %v, with the problems %v", coerced, problems)
		}
		if bound, problems := eval.Bind(root, []eval.Input{{Name: "scheme", Text: "ftp"}}, eval.Options{}); (bound == nil) != problems.HasErrors() {
			t.Fatalf("bound is %v, with the problems %v", bound, problems)
		}
		if !data.Equal(root, untouched) {
			t.Fatal("the Clout was changed in place")
		}
	}
}

func TestForgetDropsWhatWasReadFromAllInstances(t *testing.T) {
	c, problems := compiler.Compile(t.Context(), "-", compiler.Options{Stdin: strings.NewReader(`tosca_definitions_version: tosca_2_0
node_types:
  Server: {attributes: {address: {type: string}}}
service_template:
  node_templates:
    server: {type: Server, count: 1}
  outputs:
    addresses: {value: {$get_attribute: [server, ALL, address]}}
`)})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	root, known := (*data.Map)(c), &sameAttribute{}
	e := eval.New(root, eval.Options{Runtime: known})
	for _, known.value = range []string{"first", "second"} {
		e.Forget()
		if got := e.Evaluate(data.MapAt(graph.Topology(root), "outputs", "addresses"), eval.Site{}); !data.Equal(got.Value, []any{known.value}) {
			t.Errorf("got %+v, want [%s]", got, known.value)
		}
	}
}

type sameAttribute struct {
	facts
	value string
}

func (s *sameAttribute) Attribute(eval.Entity, string) (any, bool) { return s.value, true }
