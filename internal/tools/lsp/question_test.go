package lsp_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/compiler"
)

const (
	v12 = "tosca_definitions_version: tosca_simple_yaml_1_2\n"
	v13 = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
	v20 = "tosca_definitions_version: tosca_2_0\n"

	types = v13 + `data_types:
  Address:
    properties:
      street: {type: string}
      zip: {type: integer, required: false}
capability_types:
  Feed:
    properties:
      rate: {type: integer, default: 5}
node_types:
  Source:
    derived_from: tosca.nodes.Root
    capabilities:
      feed: Feed
  Shop:
    derived_from: tosca.nodes.Root
    description: Sells <b>things</b>.
    properties:
      port: {type: integer, default: 80, description: Where it listens.}
      open: {type: boolean, required: false}
      tier: {type: string, required: false, constraints: [valid_values: [gold, "1.10", "a: b"]]}
      addresses: {type: list, entry_schema: Address, required: false}
      home: {type: Address, required: false}
    requirements:
      - supply: {capability: Feed, occurrences: [0, 3]}
  Outlet:
    derived_from: Shop
`
	topology = v13 + `imports: [lib/types.yaml]
topology_template:
  inputs:
    size: {type: integer, default: 1}
  node_templates:
    other: {type: Compute}
    source: {type: Source}
`
	shop = topology + "    shop:\n      type: Outlet\n"

	service = v20 + `functions:
  double:
    description: Twice as much.
    signatures: [{arguments: [integer], result: integer}]
capability_types:
  Slot: {properties: {width: {type: integer}}}
node_types:
  Box: {properties: {size: {type: integer}}, capabilities: {slot: Slot}}
service_template:
  node_templates:
    box:
      type: Box
`
)

func library() map[string]string {
	return map[string]string{"lib/types.yaml": types, "lib/notes.txt": ""}
}

func TestCompletion(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	// A wanted text that starts with ! must be absent, and one with ^ must be first. No wants means no choices.
	for name, c := range map[string]struct {
		text  string
		wants []string
	}{
		"empty file":              {"‸", []string{"tosca_definitions_version: "}},
		"version":                 {"tosca_definitions_version: ‸", []string{"tosca_2_0", "tosca_simple_yaml_1_3"}},
		"top keys of 1.3":         {v13 + "‸", []string{"topology_template: ", "!service_template: ", "!tosca_definitions_version: ", "!template_name: "}},
		"top keys of 2.0":         {v20 + "ser‸\n", []string{"service_template: ", "!topology_template: "}},
		"keys of 1.2":             {v12 + "data_types:\n  T:\n    ‸", []string{"derived_from: ", "!key_schema: "}},
		"keys of 1.3":             {v13 + "data_types:\n  T:\n    ‸", []string{"key_schema: "}},
		"keys of a node":          {shop + "      pro‸\n    last: {type: Shop}\n", []string{"properties: ", "requirements: ", "!type: ", "!count: "}},
		"key with its colon":      {shop + "      pro‸ps: {}\n", []string{"properties"}},
		"node type":               {topology + "    a:\n      type: ‸\n", []string{"Shop", "tosca.nodes.Compute", "!Address"}},
		"parent":                  {v13 + "node_types:\n  A: {}\n  B:\n    derived_from: tosca.no‸", []string{"A", "tosca.nodes.Root"}},
		"prefixed type":           {v13 + "imports: [{file: lib/types.yaml, namespace_prefix: my}]\nnode_types: {A: {derived_from: my:‸}}", []string{"my:Shop", "!Shop"}},
		"data type":               {types + "    properties:\n      x: {type: ‸", []string{"string", "Address", "!Shop"}},
		"property":                {shop + "      properties:\n        port: 1\n        ‸\n", []string{"open: ", "!port: "}},
		"property in braces":      {shop + "      properties: {port: 1, ‸\n", []string{"open: ", "!port: "}},
		"field in a list":         {shop + "      properties:\n        addresses:\n          - zip: 1\n            ‸", []string{"street: ", "!zip: "}},
		"boolean":                 {shop + "      properties:\n        open: ‸", []string{"true", "false"}},
		"valid value":             {shop + "      properties:\n        tier: ‸", []string{"gold", `"1.10"`, `"a: b"`}},
		"in open quotes":          {shop + "      properties:\n        tier: \"‸", []string{"gold", "1.10"}},
		"capability":              {topology + "    a:\n      type: Source\n      capabilities:\n        ‸", []string{"feed: "}},
		"its property":            {topology + "    a:\n      type: Source\n      capabilities: {feed: {properties: {‸}}}", []string{"rate: "}},
		"requirement":             {shop + "      requirements:\n        - ‸", []string{"supply: ", "dependency: "}},
		"target":                  {shop + "      requirements:\n        - supply: ‸", []string{"^source", "other", "Source"}},
		"long target":             {shop + "      requirements:\n        - supply:\n            node: s‸", []string{"^source"}},
		"target's capability":     {shop + "      requirements:\n        - supply: {node: source, capability: ‸}", []string{"feed", "Feed"}},
		"relationship":            {shop + "      requirements:\n        - supply: {relationship: ‸}", []string{"DependsOn"}},
		"interface":               {shop + "      interfaces:\n        ‸", []string{"Standard: "}},
		"operation":               {shop + "      interfaces:\n        Standard:\n          operations:\n            ‸", []string{"create: "}},
		"member":                  {shop + "  groups:\n    g:\n      type: tosca.groups.Root\n      members:\n        - ‸", []string{"shop", "other"}},
		"list over lines":         {shop + "  policies:\n    - p:\n        type: tosca.policies.Root\n        targets: [shop, ‸,\n          other]", []string{"source"}},
		"called operation":        {shop + "  workflows:\n    w:\n      steps:\n        s:\n          target: shop\n          activities:\n            - call_operation: ‸", []string{"Standard.start"}},
		"activity":                {shop + "  workflows:\n    w:\n      steps:\n        s:\n          target: shop\n          activities:\n            - ‸", []string{"set_state: "}},
		"constraint":              {types + "    properties:\n      x:\n        type: integer\n        constraints:\n          - ‸", []string{"in_range: "}},
		"function":                {shop + "      properties:\n        port: { get‸", []string{"get_input: "}},
		"input":                   {shop + "      properties:\n        port: { get_input: ‸\n    last: {type: Shop}", []string{"size"}},
		"entity":                  {shop + "      properties:\n        port: {get_property: [‸", []string{"SELF", "source"}},
		"own property":            {shop + "      properties:\n        port: {get_property: [SELF, ‸", []string{"home", "!state"}},
		"own attribute":           {shop + "      properties:\n        port: {get_attribute: [SELF, ‸", []string{"home", "state"}},
		"field on a path":         {shop + "      properties:\n        port: {get_property: [SELF, home, ‸", []string{"zip"}},
		"capability on a path":    {shop + "  outputs:\n    o: {value: {get_property: [source, feed, ‸]}}", []string{"rate"}},
		"function of 2.0":         {service + "      properties:\n        size: {$‸", []string{"$double: ", "$get_input: "}},
		"path of 2.0":             {service + "      properties:\n        size: {$get_property: [SELF, CAPABILITY, slot, ‸", []string{"width"}},
		"import":                  {v13 + "imports:\n  - ‸", []string{"lib/"}},
		"import in a folder":      {v13 + "imports:\n  - file: lib/‸", []string{"lib/types.yaml", "!lib/notes.txt"}},
		"JSON":                    {`{"tosca_definitions_version": "tosca_simple_yaml_1_3", "node_types": {"A": {"derived_from":"‸"}}}`, []string{"Compute"}},
		"CRLF":                    {strings.ReplaceAll(shop+"      ‸\n", "\n", "\r\n"), []string{"properties: "}},
		"broken lines elsewhere":  {topology + "    a: {type: Shop\n    b\n    c:\n      type: \"Shop\n    d:\n      type: Shop\n      requirements:\n        - supply: ‸\n  ]]", []string{"a", "b", "c"}},
		"broken line just before": {shop + "      descr\n      ‸", []string{"properties: "}},
		"comment":                 {shop + "      # ‸", nil},
		"description":             {shop + "      description: |\n        ‸", nil},
		"new name":                {topology + "    ‸", nil},
	} {
		got := e.complete("app.yaml", c.text).texts()
		if c.wants == nil && got != nil {
			t.Errorf("%s: got %q, want nothing", name, got)
		}
		for _, want := range c.wants {
			text := strings.TrimLeft(want, "!^")
			if at := slices.Index(got, text); (at < 0) != (want[0] == '!') || want[0] == '^' && at != 0 {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestCompletionReplacesTheWordInUTF16(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	list := e.complete("app.yaml", shop+"      properties: {tier: 🛒é, po‸t: 1}")
	first := list.Items[0]
	got := fmt.Sprint(first.Label, "|", first.Detail, "|", first.Documentation, "|", showRange(first.TextEdit.Range))
	if want := "port|integer|Where it listens.|10:30-33"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func manyNodes(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "    node%d: {type: Source}\n", i)
	}
	return topology + text.String() + "    shop:\n      type: Shop\n      requirements:\n        - supply: node59‸"
}

func TestLongListsAreNarrowed(t *testing.T) {
	list := start(t, compiler.Options{}, library()).complete("app.yaml", manyNodes(600))
	if got := list.texts(); !list.IsIncomplete || len(got) != 11 || got[10] != "node599" {
		t.Errorf("got %q, incomplete: %v", got, list.IsIncomplete)
	}
}

func TestHoverAndDefinition(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	for _, c := range []struct{ text, hover, definition string }{
		{topology + "    a: {type: Sh‸op}", "node type Shop: derived from tosca.nodes.Root\n\nSells <b>things</b>.\n\nProperties: port, open,", "lib/types.yaml:15:2-6"},
		{topology + "    a: {type: Compute‸}", "node type Compute: derived from", ""},
		{topology + "    a: {type: Sho‸pp}", "", ""},
		{topology + "    ‸a: {type: Shop}", "node a: Shop\n\nSells", "app.yaml:8:4-5"},
		{topology + "    a: {ty‸pe: Shop}", "key type\n\nA key of node \"a\" in TOSCA 1.0 to 2.0", ""},
		{shop + "      properties: {tier: 🛒🛒🛒🛒🛒🛒, ‸port: 1}", "property port: integer\n\nWhere it listens.\n\nDefault: 80", "lib/types.yaml:19:6-10"},
		{shop + "      properties: {home: {str‸eet: x}}", "property street: string, required", "lib/types.yaml:4:6-12"},
		{shop + "      properties: {port: {get_input: si‸ze}}", "input size: integer", "app.yaml:4:4-8"},
		{shop + "      properties: {port: {get_property: [source, fe‸ed, rate]}}", "capability feed: Feed", "lib/types.yaml:14:6-10"},
		{shop + "      requirements: [sup‸ply: source]", "requirement supply: Feed\n\nOccurrences: [0, 3]", "lib/types.yaml:25:8-14"},
		{shop + "      requirements: [supply: 🛒‸]\n    é: {type: Shop\n    🛒: {type: Source}", "node 🛒: Source", "app.yaml:12:4-6"},
		{shop + "      interfaces: {Stan‸dard: {}}", "interface Standard: tosca.interfaces.node.lifecycle.Standard", ""},
		{v13 + "imports: [lib/ty‸pes.yaml]", "file lib/types.yaml: TOSCA 1.3", "lib/types.yaml:0:0-48"},
		{v13 + "imports: [{file: lib/types.yaml, namespace_prefix: my}]\nnode_types: {A: {derived_from: my:S‸hop}}", "node type my:Shop", "lib/types.yaml:15:2-6"},
		{v13 + "imports: [lib/types.yaml]\nnode_types: {A: {derived_from: Shop, properties: {po‸rt: {default: 1}}}}", "property port", "lib/types.yaml:19:6-10"},
		{service + "      properties: {size: {$dou‸ble: 2}}", "function $double\n\nTwice as much.", "app.yaml:2:2-8"},
		{service + "      properties: {size: {$tri‸ple: 2}}", "", ""},
		{"‸", "", ""},
	} {
		if got := e.hover("app.yaml", c.text); !strings.HasPrefix(got, c.hover) || c.hover == "" && got != "" {
			t.Errorf("%s\nhover is %q, want %q", c.text, got, c.hover)
		}
		if got := e.definition("app.yaml", c.text); got != c.definition {
			t.Errorf("%s\ndefinition is %q, want %q", c.text, got, c.definition)
		}
	}
}

func TestDefinitionInAnUnsavedAndBrokenImport(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	e.edit("lib/types.yaml", v13+"node_types:\n  Half: {derived\n  Fresh: {}\n")
	if got, want := e.definition("app.yaml", topology+"    a: {type: Fr‸esh}"), "lib/types.yaml:3:2-7"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// TestAnyHalfWrittenFile fails on an error in answer, and through the editor's log on a panic.
func TestAnyHalfWrittenFile(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{types, service + "      properties: {size: {$get_property: [SELF, CAPABILITY, slot, width]}}\n",
		shop + "      properties: {home: {zip: {get_input: size}}}\n      requirements:\n        - supply: {node: source, capability: feed}\n"}
	for range 150 {
		text := texts[random.IntN(len(texts))]
		at := random.IntN(len(text))
		text = text[:at] + cursor + text[min(at+random.IntN(40), len(text)):]
		e.hover("app.yaml", text)
		for _, item := range e.complete("app.yaml", text).Items {
			if item.Label == "" || strings.Contains(item.Label, "cursor") {
				t.Errorf("%q is offered in\n%s", item.Label, text)
			}
		}
	}
}

func BenchmarkCompletion(b *testing.B) {
	for _, count := range []int{10, 1000, 10_000} {
		b.Run(fmt.Sprint(count, " nodes"), func(b *testing.B) {
			e := start(b, compiler.Options{}, library())
			text := manyNodes(count)
			for b.Loop() {
				e.complete("app.yaml", text)
			}
		})
	}
}
