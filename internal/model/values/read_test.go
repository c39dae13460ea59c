package values

import (
	"fmt"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

func TestCollections(t *testing.T) {
	checkReads(t, tosca1, []readCase{
		{"list", `[a, {b: 1}]`, `["a", {"b": 1}]`, ""},
		{"list", `a`, "", `error[wrong-type] the string "a" is not a list`},
		{"{type: list, entry: {type: Positive}}", `[0, {get_input: n}, x]`, "",
			"error[constraint] at [0]: 0 is not at least 1\n" + `error[wrong-type] at [2]: the string "x" is not an integer`},
		{"{type: list, entry: {type: Positive}}", `[1, {get_input: n}]`, `[1, get_input(…)]`, ""},
		{"Big", `0`, "", "error[constraint] 0 is not at least 1\nerror[constraint] 0 is not at least 100"},
		{"map", `{1.10: a, true: b, ~: c}`, `{"1.10": "a", "true": "b", "~": "c"}`, ""},
		{"map", `[a]`, "", `error[wrong-type] the list ["a"] is not a map`},
		{"MorePorts", `{0x50: http, "443": https}`, `{"80": "http", "443": "https"}`, ""},
		{"Ports", `{80: a, "0x50": b}`, "", `error[duplicate-key] the key "80" is there twice`},
		{"Ports", `{two: a}`, "", `error[wrong-type] in a key, the string "two" is not an integer`},
		{"{type: Ports, entry: {type: integer}}", `{1: a}`, "", `error[wrong-type] at 1: the string "a" is not an integer`},
		{"{type: map, entry: {type: integer}}", `{a.b: x}`, "", `error[wrong-type] at ["a.b"]: the string "x" is not an integer`},
		{"range", `[1, UNBOUNDED]`, `[1, UNBOUNDED]`, ""},
		{"range", `[-3, -3]`, `[-3, -3]`, ""},
		{"range", `[{get_input: n}, UNBOUNDED]`, `[get_input(…), "UNBOUNDED"]`, ""},
		{"range", `[9, 1]`, "", "error[invalid-value] the range [9, 1] has its upper bound below its lower one"},
		{"range", `[UNBOUNDED, 1]`, "", `error[wrong-type] at [0]: the string "UNBOUNDED" is not an integer`},
		{"range", `[1]`, "", "error[wrong-type] the list [1] is not a range (a range is [LOWER, UPPER] or [LOWER, UNBOUNDED])"},
	})
}

func TestRecords(t *testing.T) {
	checkReads(t, tosca1, []readCase{
		{"Person", `{name: a, friends: [{name: b, role: c}]}`, `{"name": "a", "friends": [{"name": "b", "role": "c"}], "role": "user"}`, ""},
		{"Person", `{name: a, age: null, role: null}`, `{"name": "a", "role": "user"}`, ""},
		{"Person", `{name: null}`, "", "error[wrong-type] at name: null is not a string"},
		{"Person", `{}`, "", `error[missing-property] the required property "name" of Person is missing`},
		{"Person", `{nmae: a}`, "", `error[unknown-property] Person has no property "nmae" (did you mean "name"?)`},
		{"Person", `a`, "", `error[wrong-type] the string "a" is not a map of the properties of Person`},
		{"Admin", `{name: a, role: admin}`, `{"name": "a", "role": "admin", "key": get_input(…)}`, ""},
		{"Admin", `{name: a, role: guest}`, "", `error[fixed-value] the property "role" is fixed at "admin", and cannot be "guest"`},
	})
	checkReads(t, tosca2, []readCase{
		{"Person", `{name: a, age: null}`, "", "error[wrong-type] at age: null is not an integer"},
	})
}

func TestProblemNamesPathAndConstraint(t *testing.T) {
	r, problems := listening(tosca1)
	r.Read(parse(t, "name: a\nfriends:\n- {name: b, age: -5}"), schemaOf(t, testTable(t), "Person"), `property "owner"`)
	if got, want := problems.Error(), `a.yaml:3:18: property "owner", at friends[0].age: -5 is not at least 1`; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if notes := (*problems)[0].Notes; len(notes) != 1 || notes[0].Range != (diag.Range{File: "types.yaml", Line: 3, Column: 5}) {
		t.Errorf("got notes %v", notes)
	}
}

func TestKeysMayBeCalls(t *testing.T) {
	r, problems := listening(tosca1)
	v := r.Read(parse(t, `{{get_input: a}: x, {get_input: b}: y}`), schemaOf(t, testTable(t), "Ports"), "")
	entries := data.ListAt(v, graph.MapKey)
	if _, plain := Plain(v); plain || len(*problems) > 0 || len(entries) != 2 {
		t.Fatalf("got %v, %v", v, problems)
	}
	if name, _, _ := CallOf(data.MapAt(entries[1].(*Value), graph.EntryKey)); name != "tosca.function.get_input" {
		t.Errorf("got the call %q", name)
	}
}

func TestDefaultsAreLimited(t *testing.T) {
	huge := NewPrimitive("x")
	for range 60 {
		huge = NewList([]*Value{huge, huge})
	}
	record := &Type{Name: "Huge", Fields: &data.Ordered[*Definition]{}}
	for _, name := range []string{"a", "b"} {
		record.Fields.Set(name, &Definition{Default: func() *Value { return huge }})
	}
	r, problems := listening(tosca1)
	r.Read(parse(t, "{}"), &Schema{Type: record}, "")
	if got := summary(*problems...); got != "error[limit] the defaults of Huge exceed the limit of 1000000 parts in one value" {
		t.Error(got)
	}
}

func TestReadText(t *testing.T) {
	table := testTable(t)
	for _, c := range []readCase{
		{"string", `[a #1`, `"[a #1"`, ""},
		{"string", `"null"`, `"\"null\""`, ""},
		{"string", ``, `""`, ""},
		{"version", `1.10`, `"1.10"`, ""},
		{"scalar-unit.size", `4 GB`, `"4000000000 B"`, ""},
		{"integer", `0x10`, `16`, ""},
		{"Person", `{name: a}`, `{"name": "a", "role": "user"}`, ""},
		{"Positive", `0`, "", "error[constraint] input: 0 is not at least 1"},
		{"", `[1, a]`, `[1, "a"]`, ""},
		{"", `5`, `5`, ""},
		{"", ``, `""`, ""},
		{"", `a #1`, `"a #1"`, ""},
		{"", `[a`, `"[a"`, ""},
	} {
		r, problems := listening(tosca2)
		got := outcome(r.ReadText(c.source, schemaOf(t, table, c.schema), "input"))
		if got != c.want || summary(*problems...) != c.problems || len(*problems) > 0 && (*problems)[0].Range != (diag.Range{}) {
			t.Errorf("%s as %s: got %s, %v", c.source, c.schema, got, *problems)
		}
	}
	r, problems := listening(tosca2)
	const want = `input: "[a" is not a list in YAML: `
	if v := r.ReadText("[a", schemaOf(t, table, "list"), "input"); v != Invalid || fmt.Sprintf("%.*s", len(want), problems.Error()) != want {
		t.Errorf("got %v, %v", v, *problems)
	}
}

func BenchmarkRead(b *testing.B) {
	n := parse(b, `{name: a, age: 30, quota: 1.5 GB, friends: [{name: b}, {name: c}]}`)
	s := schemaOf(b, testTable(b), "Person")
	r, _ := listening(tosca1)
	for b.Loop() {
		r.Read(n, s, "")
	}
}
