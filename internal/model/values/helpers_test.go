package values

import (
	"fmt"
	"strings"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
)

func parse(t testing.TB, source string) *yamltree.Node {
	t.Helper()
	n, problems := yamltree.Parse("a.yaml", []byte(source))
	if problems.HasErrors() {
		t.Fatalf("%s: %v", source, problems)
	}
	return n
}

func plainOf(t testing.TB, source string) any {
	t.Helper()
	plain, problems := yamltree.Data(parse(t, source))
	if problems.HasErrors() {
		t.Fatalf("%s: %v", source, problems)
	}
	return plain
}

func mapOf(t testing.TB, source string) *data.Map {
	t.Helper()
	return plainOf(t, source).(*data.Map)
}

const testDefinitions = `
data:
  Positive:
    parent: integer
    validators:
      - $functionCall: {name: at_least, arguments: [{$primitive: 1}], url: types.yaml, row: 3, column: 5}
  Big:
    parent: Positive
    validators: [{$functionCall: {name: at_least, arguments: [{$primitive: 100}]}}]
  Rate:
    parent: scalar
    units: {canonical: bps, multipliers: {bps: 1.0, kbps: 1000.0, Ebps: 1.0e+18, half: 0.5}, numberType: Positive, integral: true}
  Length:
    parent: scalar
    description: A distance
    metadata: {si: true}
    units: {canonical: m, multipliers: {mm: 0.001, m: 1.0, km: 1000.0}, numberType: float}
  Height: {parent: Length}
  Ports: {parent: map, key: {type: integer}, entry: {type: string}}
  MorePorts: {parent: Ports}
  Person:
    properties:
      name: {type: string, required: true, location: {url: types.yaml, row: 9, column: 7}}
      age: {type: Positive, status: deprecated}
      quota: {type: scalar-unit.size}
      role: {type: string, required: true, default: {$primitive: user}}
      friends: {type: list, entry: {type: Person, description: A friend}}
      boss: {type: Admin}
  Admin:
    parent: Person
    properties:
      role: {type: string, required: true, default: {$primitive: admin}, fixed: true}
      key: {type: string, default: {$functionCall: {name: tosca.function.get_input, arguments: [{$primitive: key}]}}}
`

func testTable(t testing.TB) *Table {
	return NewTable(mapOf(t, testDefinitions))
}

// schemaOf takes a type's name or a whole SCHEMA.
func schemaOf(t testing.TB, table *Table, source string) *Schema {
	t.Helper()
	switch {
	case source == "":
		return nil
	case strings.HasPrefix(source, "{"):
		return table.Schema(mapOf(t, source))
	case table.Type(source) == nil:
		t.Fatalf("no type %s", source)
	}
	return &Schema{Type: table.Type(source)}
}

func atLeast(validator *Value, subject any, _ *Schema) string {
	_, arguments, _ := CallOf(validator)
	bound, _ := Plain(arguments[0].(*Value))
	if order, err := Compare(subject, bound, nil); err != nil || order < 0 {
		return "at least " + Text(bound)
	}
	return ""
}

func getInput(n *yamltree.Node) *Value {
	if name := n.Get("get_input"); name != nil {
		return NewCall(FunctionPrefix+"get_input", []*Value{NewPrimitive(name.Text)}, n.Range())
	}
	return nil
}

// listening gives r the test's functions, and collects its problems.
func listening(r Reader) (*Reader, *diag.Problems) {
	var problems diag.Problems
	r.Call, r.Validate = getInput, atLeast
	r.Report = func(p diag.Problem) { problems = append(problems, p) }
	return &r, &problems
}

func summary(problems ...diag.Problem) string {
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = fmt.Sprintf("%s[%s] %s", p.Severity, p.Code, p.Message)
		if p.Hint != "" {
			lines[i] += " (" + p.Hint + ")"
		}
	}
	return strings.Join(lines, "\n")
}

// flow writes data whole, with strings in quotes so that their kind shows.
func flow(plain any) string {
	text := Text([]any{plain})
	return text[1 : len(text)-1]
}

func outcome(v *Value) string {
	if plain, ok := unwrap(v, true); ok {
		return flow(plain)
	}
	return ""
}

// readCase wants "" for a value that is or holds Invalid.
type readCase struct {
	schema, source, want, problems string
}

func checkReads(t *testing.T, rules Reader, cases []readCase) {
	t.Helper()
	table := testTable(t)
	for _, c := range cases {
		r, problems := listening(rules)
		got := outcome(r.Read(parse(t, c.source), schemaOf(t, table, c.schema), ""))
		if got != c.want || summary(*problems...) != c.problems {
			t.Errorf("%s as %s:\n got %s  %s\nwant %s  %s", c.source, c.schema, got, summary(*problems...), c.want, c.problems)
		}
	}
}

func object(t testing.TB, table *Table, typeName, text string) *data.Map {
	t.Helper()
	plain, err := Conform(text, schemaOf(t, table, typeName), nil)
	if err != nil {
		t.Fatal(err)
	}
	return plain.(*data.Map)
}

var (
	tosca1 = Reader{Lenient: true}
	tosca2 = Reader{Unescape: true}
)
