package values

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

func conformed(plain any, s *Schema) (value, problem string) {
	result, err := Conform(plain, s, atLeast)
	if p, failed := errors.AsType[diag.Problem](err); failed {
		return "", summary(p)
	}
	return flow(result), ""
}

func TestConform(t *testing.T) {
	table := testTable(t)
	for _, c := range []readCase{
		{"float", `1`, "1.0", ""},
		{"string", `8080`, `"8080"`, ""},
		{"string", `$$a`, `"$$a"`, ""},
		{"string", `null`, "null", ""},
		{"integer", `"80"`, "", `error[wrong-type] the string "80" is not an integer`},
		{"boolean", `yes`, "", `error[wrong-type] the string "yes" is not a boolean`},
		{"scalar-unit.size", `4 GB`, `"4000000000 B"`, ""},
		{"version", `1.10`, "", "error[wrong-type] the float 1.1 is not a version, as a float cannot tell 1.1 from 1.10 (put the version in quotes where it is written)"},
		{"range", `[1, UNBOUNDED]`, "[1, UNBOUNDED]", ""},
		{"range", `{lower: 5, upper: 1}`, "", "error[invalid-value] the range [5, 1] has its upper bound below its lower one"},
		{"Ports", `{80: http}`, `{"80": "http"}`, ""},
		{"Ports", `{x: http}`, "", `error[wrong-type] in a key, the string "x" is not an integer`},
		{"Admin", `{name: a, age: null}`, `{"name": "a", "role": "admin", "key": get_input(…)}`, ""},
		{"Person", `{name: a, friends: [{name: b, age: 0}]}`, "", "error[constraint] at friends[0].age: 0 is not at least 1"},
		{"{type: map, entry: {type: float}}", `{lower: 1, upper: 2}`, `{"lower": 1.0, "upper": 2.0}`, ""},
	} {
		if got, problem := conformed(plainOf(t, c.source), schemaOf(t, table, c.schema)); got != c.want || problem != c.problems {
			t.Errorf("%s as %s:\n got %s  %s\nwant %s  %s", c.source, c.schema, got, problem, c.want, c.problems)
		}
	}
}

func TestConformObjects(t *testing.T) {
	table := testTable(t)
	minutes := object(t, table, "scalar-unit.time", "4 m")
	if got, _ := conformed(minutes, schemaOf(t, table, "string")); got != `"4 m"` {
		t.Errorf("as a string: got %s", got)
	}
	if _, got := conformed(minutes, schemaOf(t, table, "integer")); got != "error[wrong-type] 4 m is not an integer" {
		t.Errorf("as an integer: got %s", got)
	}
	if _, got := conformed(minutes, schemaOf(t, table, "Length")); got != `error[invalid-value] "240 s" has the unit "s", which Length does not have (the units are mm, m, km)` {
		t.Errorf("minutes as metres: got %s", got)
	}
	height, err := Conform(object(t, table, "Length", "2 km"), schemaOf(t, table, "Height"), nil)
	if err != nil || !data.Equal(height, object(t, table, "Height", "2 km")) {
		t.Errorf("as a derived type: got %v, %v", height, err)
	}
}

func TestConformPassesDeferred(t *testing.T) {
	later := &Deferred{Call: NewCall("f", nil, diag.Range{})}
	refuse := func(*Value, any, *Schema) string { return "valid" }
	for _, s := range []*Schema{{}, {Type: Builtin("list"), Entry: &Schema{Type: Builtin("integer")}}} {
		s.Validators = []*Value{later.Call}
		got, err := Conform([]any{int64(1), later}, s, refuse)
		if err != nil || !data.Equal(got, []any{int64(1), later}) {
			t.Errorf("got %v, %v", got, err)
		}
	}
	if got := FromPlain([]any{later}); !data.Equal(got, NewList([]*Value{later.Call})) {
		t.Errorf("got %v", got)
	}
}

// damaged returns a copy of an object with a few keys changed or removed.
func damaged(random *rand.Rand, m *data.Map) *data.Map {
	junk := []any{nil, "", "x", "1 GB", int64(1), Unbounded, 1.5, true, []any{}, m, data.NewMap(graph.CallKey, "x")}
	m = m.Clone()
	for range random.IntN(3) {
		if key, _ := m.At(random.IntN(m.Len())); random.IntN(4) == 0 && m.Len() > 1 {
			m.Delete(key)
		} else {
			m.Set(key, junk[random.IntN(len(junk))])
		}
	}
	return m
}

func TestDataThatResemblesObjectsIsKept(t *testing.T) {
	table, random := testTable(t), rand.New(rand.NewPCG(1, 2))
	typeNames := []string{"scalar-unit.size", "version", "timestamp", "range", "string", "Person", "Ports", "list"}
	objects := []*data.Map{
		object(t, table, "scalar-unit.size", "1 GB"), object(t, table, "version", "1.2"),
		object(t, table, "timestamp", "2020-01-01"), mapOf(t, "{lower: 1, upper: 2}"),
	}
	for range 2000 {
		a, b := damaged(random, objects[random.IntN(4)]), damaged(random, objects[random.IntN(4)])
		if back, ok := Plain(FromPlain(a)); !ok || !data.Equal(back, a) {
			t.Fatalf("%v came back as %v", a, back)
		}
		if back, err := Conform(a, schemaOf(t, table, "map"), nil); err != nil || !data.Equal(back, a) {
			t.Fatalf("%v as a map: got %v, %v", a, back, err)
		}
		if !Equal(a, a.Clone(), table) || Equal(a, b, table) != Equal(b, a, table) {
			t.Fatalf("equality fails on %v and %v", a, b)
		}
		s := schemaOf(t, table, typeNames[random.IntN(len(typeNames))])
		if once, err := Conform(a, s, nil); err == nil {
			if twice, err := Conform(once, s, nil); err != nil || !data.Equal(once, twice) {
				t.Fatalf("%v as %s: first %v, then %v, %v", a, s.Type.Name, once, twice, err)
			}
		}
	}
}

func TestAssignable(t *testing.T) {
	table := testTable(t)
	for _, c := range []struct {
		from, to string
		want     bool
	}{
		{"", "integer", true}, {"Person", "", true}, {"integer", "Positive", true}, {"integer", "float", true},
		{"float", "integer", false}, {"string", "integer", false}, {"integer", "string", true}, {"list", "string", false},
		{"string", "version", true}, {"float", "version", false}, {"string", "Length", true}, {"integer", "Length", false},
		{"Height", "Length", true}, {"scalar-unit.time", "Length", false}, {"list", "range", true}, {"list", "map", false},
		{"{type: list, entry: {type: string}}", "{type: list, entry: {type: integer}}", false},
		{"Admin", "Person", true}, {"Person", "Admin", true}, {"map", "Person", true}, {"Person", "boolean", false},
	} {
		if got := Assignable(schemaOf(t, table, c.from), schemaOf(t, table, c.to)); got != c.want {
			t.Errorf("%s to %s: got %v", c.from, c.to, got)
		}
	}
}
