package view

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

func parse(t *testing.T, text string) *data.Map {
	t.Helper()
	datum, _, err := codec.Read("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return datum.(*data.Map)
}

func compact(t *testing.T, datum any) string {
	t.Helper()
	var text strings.Builder
	if err := codec.Write(&text, datum, codec.JSON); err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(" ", "", "\n", "", `"`, "").Replace(text.String())
}

// run runs script on a view `d` of input, and checks that input stays as it was.
func run(t *testing.T, input string, shape *graph.Shape, script string) (after, value string, err error) {
	t.Helper()
	vm, entries := goja.New(), parse(t, input)
	before := compact(t, entries)
	realm := NewRealm(vm)
	root := realm.NewRoot(entries, shape)
	_ = vm.Set("d", root.Object())
	_ = vm.Set("copy", func(call goja.FunctionCall) goja.Value { return realm.Copy(call.Argument(0)) })
	result, err := vm.RunString("'use strict';" + script)
	if now := compact(t, entries); now != before {
		t.Errorf("%s changed its input to %s", script, now)
	}
	if err != nil {
		return "", "", err
	}
	return compact(t, root.Current()), result.String(), nil
}

func TestReading(t *testing.T) {
	const input = `{"b": [1, {"c": 2.5}], "10": null, "__proto__": {"x": 1}, "2": "é", "big": 9007199254740993, "top": 18446744073709551615}`
	for script, want := range map[string]string{
		`Object.keys(d).join()`:                              "b,10,__proto__,2,big,top",
		`let s = ''; for (const k in d) s += k + ' '; s`:     "b 10 __proto__ 2 big top ",
		`d.b === d.b && d.b[1] === d.b[1]`:                   "true",
		`d.__proto__.x`:                                      "1",
		`[d.constructor, d.toString, 'valueOf' in d].join()`: ",,false",
		`JSON.stringify([...d.b, {...d.b[1]}])`:              `[1,{"c":2.5},{"c":2.5}]`,
		`Array.isArray(d.b) && d.b instanceof Array`:         "true",
		`[].concat(d.b).length`:                              "2",
		`typeof d.big + d.big + ' ' + d.top`:                 "bigint9007199254740993 18446744073709551615",
		"`${d}`":                                             "[object Object]",
		`d[2] + d[10] + d.b[5]`:                              "énullundefined",
	} {
		if _, got, err := run(t, input, nil, script); got != want || err != nil {
			t.Errorf("%s = %s, %v; want %s", script, got, err, want)
		}
	}
}

func TestWriting(t *testing.T) {
	const input = `{"m": {"a": 1.0, "b": {"c": 2}}, "l": [{"n": 1}, 2.0, {"n": 3}]}`
	const m, l = "m:{a:1.0,b:{c:2}}", "l:[{n:1},2.0,{n:3}]"
	for script, want := range map[string]string{
		`d.m.b.c = 3`:               "m:{a:1.0,b:{c:3}}," + l,
		`d.m.a = d.m.a; d.l[1] = 2`: m + "," + l,
		`d.l.push(4, [5])`:          m + ",l:[{n:1},2.0,{n:3},4,[5]]",
		`const last = d.l[2]; d.l.splice(0, 1); last.n = 9`:      m + ",l:[2.0,{n:9}]",
		`const first = d.l[0]; d.l.unshift(0); first.n = 9`:      m + ",l:[0,{n:9},2.0,{n:3}]",
		`const gone = d.l.shift(); gone.n = 9; d.l.pop().n = 9`:  m + ",l:[2.0]",
		`d.l.reverse()[0].n = 9`:                                 m + ",l:[{n:9},2.0,{n:1}]",
		`d.l.sort((a, b) => (b.n ?? b) - (a.n ?? a))`:            m + ",l:[{n:3},2.0,{n:1}]",
		`d.l.length = 1; d.l[2] = undefined`:                     m + ",l:[{n:1},null,null]",
		`delete d.m.a; d.m.b.c = 5; d.m.a = 7; d.m.b.c++`:        "m:{b:{c:6},a:7}," + l,
		`d.m.b.c = 5; d.l = d.m; d.m.b.c = 6; d.l.a = 0`:         "m:{a:1.0,b:{c:6}},l:{a:0,b:{c:5}}",
		`d.m = undefined; d.l = d; d.l.l = 1`:                    "l:{l:1}",
		`const old = d.m; d.m = 1; old.b.c = 9`:                  "m:1," + l,
		`const o = {x: 1}; d.m = o; o.x = 2`:                     "m:{x:1}," + l,
		`const c = copy(d.m); c.b.c = 9; d.l = c; c.a = 0`:       m + ",l:{a:1.0,b:{c:9}}",
		`d.m = {}; d.m.z = 1; d.m[10] = 2; d.m.__proto__ = [3]`:  "m:{z:1,10:2,__proto__:[3]}," + l,
		`d.m = new Map([['z', 1], [10, {u: undefined}]])`:        "m:{z:1,10:{}}," + l,
		`d.m = [2n ** 63n, -(2n ** 63n), 5n, 6 / 2, 0.5, 1e300]`: "m:[9223372036854775808,-9223372036854775808,5,3,0.5,1.0e+300]," + l,
	} {
		got, _, err := run(t, input, nil, script)
		if want = compact(t, parse(t, "{"+strings.ReplaceAll(want, ":", ": ")+"}")); got != want || err != nil {
			t.Errorf("%s gives %s, %v; want %s", script, got, err, want)
		}
	}
}

func TestWhatIsNotDataIsRefused(t *testing.T) {
	for script, want := range map[string]string{
		`const a = []; a.push(a); d.x = a`: "contains itself",
		`const a = {}; a.a = a; d.x = a`:   "contains itself",
		`d.x = {f() {}}`:                   "class Function is not data",
		`d.x = new Set()`:                  "class Set is not data",
		`d.x = Symbol()`:                   "symbol is not data",
		`d.x = 2n ** 64n`:                  "does not fit in 64 bits",
		`d.x = new Array(1e9)`:             "more than 16777216 items",
		`d.l[1e9] = 1`:                     "more than 16777216 items",
	} {
		if _, _, err := run(t, `{"l": []}`, nil, script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

func TestOmittedCollections(t *testing.T) {
	const marks = `metadata:{puccini:{kind:NodeTemplate}}`
	const input = `{"vertexes": {"a": {"metadata": {"puccini": {"kind": "NodeTemplate"}}, "properties": {"name": "a"}, "edgesOut": []}}}`
	for _, c := range []struct{ script, value, properties string }{
		{`JSON.stringify([p.requirements, p.capabilities, p.count, p.properties.types, Object.keys(p)])`, `[[],{},null,null,["name"]]`, "name:a"},
		{`p.interfaces === p.interfaces && !('interfaces' in p)`, "true", "name:a"},
		{`const r = p.requirements; r.push({}); r[0].directives.push('x'); r === p.requirements`, "true", "name:a,requirements:[{directives:[x]}]"},
		{`p.capabilities.c = {types: p.types, attributes: {...p.attributes}, other: p.types}; 0`, "0", "name:a,capabilities:{c:{other:{}}}"},
		{`p.directives = ['x']; p.directives = p.directives.filter(() => false); p.directives.sort(); 0`, "0", "name:a"},
		{`v.edgesOut = []; v.properties = {directives: [], types: p.types}; 0`, "0", ""},
	} {
		got, value, err := run(t, input, graph.CloutShape(), "const v = d.vertexes.a, p = v.properties;"+c.script)
		want := "{vertexes:{a:{" + marks + ",properties:{" + c.properties + "},edgesOut:[]}}}"
		if got != want || value != c.value || err != nil {
			t.Errorf("%s = %s, %v and gives %s; want %s and %s", c.script, value, err, got, c.value, want)
		}
	}
}

func TestDamageIsReportedByPath(t *testing.T) {
	const input = `{"vertexes": {"a": {"metadata": {"puccini": {"kind": "NodeTemplate"}},
		"properties": {"requirements": [{"directives": [5]}], "capabilities": [], "interfaces": null, "type": null}}}}`
	for script, want := range map[string]string{
		`p.capabilities`:                  "vertexes.a.properties.capabilities is a list, but must be a map",
		`p.requirements[0].name`:          "vertexes.a.properties.requirements[0].name is missing",
		`p.requirements[0].directives[0]`: "requirements[0].directives[0] is an integer, but must be a string",
		`p.interfaces.x = {}; throw new Error(JSON.stringify([p.interfaces, typeof p.type]))`: `[{"x":{}},"undefined"]`,
	} {
		if _, _, err := run(t, input, graph.CloutShape(), "const p = d.vertexes.a.properties;"+script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

// Random edits must leave a view as they leave ordinary objects with deep copies.
func TestViewsActLikeCopiedObjects(t *testing.T) {
	const prelude = `
		const model = JSON.parse(JSON.stringify(d));
		const clone = (x) => JSON.parse(JSON.stringify(x));
		function pick(x, steps) {
			for (const n of steps) {
				const inner = Object.values(x).filter((v) => typeof v === 'object');
				if (inner.length > 0) x = inner[n % inner.length];
			}
			return x;
		}
		function edit(root, give, op, n, to, from) {
			const target = pick(root, to), source = pick(root, from), key = 'k' + n;
			const value = op % 2 && JSON.stringify(source).length < 300 ? give(source) : [n, {n}][n % 2];
			if (!Array.isArray(target)) op < 6 ? target[key] = value : delete target[key];
			else if (op < 2) target.push(value);
			else if (op < 4) target.splice(n, n % 2, value);
			else if (op < 6) target[Math.min(n, target.length)] = value;
			else op < 7 ? target.shift() : target.reverse();
		}
		function both(...how) { edit(d, (x) => x, ...how); edit(model, clone, ...how); }`
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		path := func() string {
			steps := make([]string, random.IntN(4))
			for i := range steps {
				steps[i] = fmt.Sprint(random.IntN(9))
			}
			return strings.Join(steps, ",")
		}
		script := prelude
		for range 60 {
			script += fmt.Sprintf("both(%d, %d, [%s], [%s]);", random.IntN(8), random.IntN(5), path(), path())
		}
		got, want, err := run(t, `{"k0": [[1], {"k1": []}], "k1": {"k2": {}}}`, nil, script+"JSON.stringify(model)")
		if want = strings.ReplaceAll(want, `"`, ""); got != want || err != nil {
			t.Fatalf("seed %d: got %s, %v; want %s", seed, got, err, want)
		}
	}
}

func BenchmarkReplacingVertexes(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		vertexes := &data.Map{}
		for i := range size {
			vertexes.Set(fmt.Sprint("node:", i), data.NewMap("properties", data.NewMap("name", "n"), "edgesOut", []any{}))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				vm := goja.New()
				root := NewRealm(vm).NewRoot(data.NewMap("vertexes", vertexes), graph.CloutShape())
				_ = vm.Set("all", root.Object().Get("vertexes"))
				if _, err := vm.RunString(`for (const id of Object.keys(all)) {
					all[id].edgesOut.push({targetID: id}); all['new' + id] = all[id]; delete all[id];
				}`); err != nil {
					b.Fatal(err)
				}
				root.Current()
			}
		})
	}
}
