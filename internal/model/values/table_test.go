package values

import (
	"slices"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

func TestTypesRoundTrip(t *testing.T) {
	definitions := mapOf(t, testDefinitions)
	for name, stored := range data.MapAt(definitions, "data").All() {
		// A new table each time, as the type first asked for starts the recursion.
		if got := NewTable(definitions).Type(name).Data(); !data.Equal(got, stored) {
			t.Errorf("%s:\n got %s\nwant %s", name, Text(got), Text(stored))
		}
	}
}

func TestTableInherits(t *testing.T) {
	table := testTable(t)
	person := table.Type("Person")
	admin := person.Fields.Get("boss").Type
	if want := append(person.Fields.Keys(), "key"); admin != table.Type("Admin") || !slices.Equal(admin.Fields.Keys(), want) {
		t.Errorf("got the fields %v, want %v", admin.Fields.Keys(), want)
	}
	if !admin.DerivesFrom(person) || person.DerivesFrom(admin) || !table.Type("Big").DerivesFrom(Builtin("integer")) {
		t.Error("the ancestry is wrong")
	}
	if table.Type("Nothing") != nil || table.Schema(nil) != nil || table.Definition(nil) != nil {
		t.Error("found what is not there")
	}
}

func TestTableOf(t *testing.T) {
	known := &Type{Name: "Known"}
	table := TableOf(func(name string) *Type { return map[string]*Type{"Known": known}[name] })
	if table.Type("Known") != known || table.Type("string") != Builtin("string") || table.Type("Other") != nil {
		t.Error("found the wrong types")
	}
}

func TestDamagedTable(t *testing.T) {
	table := NewTable(mapOf(t, `
data:
  A: {parent: B, properties: {x: 5, y: {type: Gone, validators: [1], default: []}}}
  B: {parent: A, validators: x}
  C: {units: {multipliers: {a: x, b: .inf, c: 2}, numberType: C}}
  D: 7`))
	a := table.Type("A")
	if a.Parent.Parent != nil || !slices.Equal(a.Fields.Keys(), []string{"y"}) || table.Type("D").Kind != Record {
		t.Errorf("got %s", Text(a.Data()))
	}
	for text, want := range map[string]string{"1 a": "", "1 b": "", "1 c": `"2 "`} {
		if got, _ := conformed(text, schemaOf(t, table, "C")); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
