package js_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/js"
)

const sample = `
version: "1.0"
metadata: {partitura: {format: 1}}
properties:
  tosca:
    inputs: {port: {$primitive: 80}, key: {$primitive: null}}
    outputs:
      port: {$functionCall: {name: tosca.function.get_input, arguments: [{$primitive: port}]}}
    definitions:
      inputs: {port: {type: integer}, key: {type: string, required: true}}
      nodes: {Web: {properties: {ratio: {type: float}, big: {type: integer}}}}
vertexes:
  node:web:
    metadata: {puccini: {version: "1.0", kind: NodeTemplate}}
    properties:
      name: web
      type: Web
      properties: {ratio: {$primitive: 1.0}, big: {$primitive: 9007199254740993}}
    edgesOut: []
  node:db:
    metadata: {puccini: {version: "1.0", kind: NodeTemplate}}
    properties: {name: db}
    edgesOut: []
`

// load returns the sample with the given scripts, names and sources in turn.
func load(t *testing.T, scripts ...string) *clout.Clout {
	t.Helper()
	c, _, err := clout.Read(strings.NewReader(sample), "sample.clout")
	for i := 0; i < len(scripts) && err == nil; i += 2 {
		c, err = js.PutScript(c, scripts[i], scripts[i+1])
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// outcome is the result as compact JSON or text, or else the problems.
func outcome(t *testing.T, c *clout.Clout, script string, options js.Options) string {
	t.Helper()
	result, problems := js.Run(t.Context(), c, script, options)
	if (result == nil) != problems.HasErrors() {
		t.Fatalf("result %v with the problems %v", result, problems)
	}
	var text strings.Builder
	for _, problem := range problems {
		fmt.Fprintf(&text, "[%s] %v;", problem.Code, problem)
	}
	if result != nil {
		if err := result.Write(&text, clout.JSON); err != nil {
			t.Fatal(err)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func source(body string) js.Options {
	return js.Options{Source: []byte("const host = require('partitura'), {clout, output} = host;\n" + body)}
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s\n got: %s\nwant: %s", what, got, want)
	}
}

func TestAPI(t *testing.T) {
	const call = "const call = (name, ...rest) => ({$functionCall: {name, arguments: rest.map(($primitive) => ({$primitive})), url: 'a', row: 2, column: 3}});"
	for _, c := range [][2]string{
		{`output(clout.vertexes['node:web'].properties.properties)`, `"ratio": {"$primitive": 1.0}, "big": {"$primitive": 9007199254740993}`},
		{`output(null)`, `null`},
		{`output(JSON.stringify(host.evaluate(clout.properties.tosca.outputs.port)))`, `{"value":80}`},
		{`output(JSON.stringify(host.evaluate({$primitive: null})))`, `{"value":null}`},
		{`output(JSON.stringify(host.evaluate({$primitive: ''})))`, `{"value":""}`},
		{`output(JSON.stringify(host.evaluate(call('tosca.function.get_input', 'key'))))`, `{"unknown":{"reason":"input","name":"key"}}`},
		{`output(host.evaluate(call('tosca.function.get_property', 'SELF', 'ratio'), {vertex: 'node:web'}))`, `"value": 1 `},
		{`host.report(host.evaluate(call('tosca.function.get_input', 'nope')).problem)`, `a:2:3: `},
		{`const {inputs, outputs} = clout.properties.tosca, first = host.evaluate(outputs.port).value;
		  inputs.port.$primitive = 81; output(first + ' ' + host.evaluate(outputs.port).value)`, `80 81`},
		{`output(JSON.stringify([1, 9].map((n) => host.validate([call('tosca.validation.less_than', 5)], {}, {$primitive: n}).actual)))`, `[null,"9"]`},
		{`const web = clout.vertexes['node:web'].properties; delete clout.properties.tosca.inputs.key;
		  delete clout.properties.tosca.definitions.inputs.key; host.coerce(); output(web.properties)`, `"ratio": 1.0,`},
		{`const d = {a: {n: [1, {k: 'x', j: 2}]}, b: {n: []}, c: {n: [{j: 2}]}}, found = host.pluck(d, ['*', 'n', '*'], 'k');
		  output(JSON.stringify([host.pluck(d, ['*', 'n', '*', 'j']), found[0][1] === found[2][0], host.pluck(d, ['*', 'z']) === undefined]))`,
			`[[[null,2],null,[2]],true,true]`},
		{`const [a, b, c] = host.pluck([[{k: 1, j: 2}], [{j: 2}], [{j: {k: 1}}]], ['*'], 'k'); output([a === b, c === host.fingerprint([{j: {k: 1}}])].join())`, `true,true`},
		{`output(host.keysIn([{b: 1}, 7, {a: {c: 1}, b: 2}, null]).join())`, `b,a`},
		{`const d = {a: {n: [{k: 'x'}, {j: 2}]}, b: {'#': 7}, c: {n: [{j: 3}]}};
		  output(JSON.stringify([host.columns(d, ['*', 'n', '*'], [['j'], ['z']]), host.columns(d, ['*'], [['n', '#']]), host.pluck(d, ['b', '#'])]))`,
			`[[[null,2,3],[null,null,null]],[[2,0,1]],7]`},
		{`const port = call('tosca.function.get_input', 'port'), moved = call('tosca.function.get_input', 'port'), key = call('tosca.function.get_input', 'key');
		  const name = call('tosca.function.get_attribute', 'SELF', 'tosca_name'), [web, db] = [{vertex: 'node:web'}, {vertex: 'node:db'}];
		  moved.$functionCall.row = 9;
		  const same = (a, b, other = web) => host.same({[web.vertex]: {properties: {a}}}, {[other.vertex]: {properties: {a: b}}}, web, other);
		  output([same({a: [port], b: 1}, {b: 1, a: [moved]}), same(name, name), same(name, name, db), same(key, key),
		    same({...port, $key: key}, {...port, $key: key}), same(port, {$primitive: 80}), same({a: 1}, {b: 1}), same([1], [1, 2])].join())`,
			`true,true,false,false,false,false,false,false`},
		{`const all = {v: {edgesOut: [1, 2, 1].map((n) => ({properties: {n}}))}}, at = (position) => ({vertex: 'v', position});
		  output([host.same(all, all, at(0), at(1)), host.same(all, all, at(0), at(2))].join())`, `false,true`},
		{`host.same({v: {}}, {}, {vertex: 'v', position: 0}, {})`, `same: the vertex has no edge at position 0`},
		{`host.same({}, {})`, `same: there is no vertex ""`},
		{`output(['-a é🛒b.', '', 'ab'].map((text) => host.squeeze(text, 'ab', '_')).join())`, `_a_b_,,ab`},
		{`output(host.indexesIn(['a', undefined, 'é', 'a'], ['é', 'a', 'b', undefined]).join())`, `2,0,-1,-1`},
		{`host.indexesIn([], 'a')`, `indexesIn: the wanted texts must be an array`},
		{`output(JSON.stringify(host.rows({all: [{row: true}, ['a', null, 1.5, ''], '-', 7, new Int32Array([5, 6, -7, 8, 9]).subarray(1)]}, 5)))`,
			`["0a-76",null,"21.5-78","3-79",null]`},
		{`host.write('<'); host.writeRows({first: [{of: ['x', 'é'], at: [1, -1, undefined, 2, 0]}, '.']}, 6); host.write('>')`, `<é...x.>`},
		{`output(host.rows({of: ['a', 'b', undefined, 'd', 'e'], owners: [2, 0, 2, 2, -1]}, 4).join())`, `b,,ad,`},
		{`output(host.rows({all: ['<', {of: ['ab', 'a<', 'é', undefined], plain: 'ab', escape: (text) => '[' + text + ']'}]}, 4).join())`, `<ab,<[a<],<[é],`},
		{`host.rows({of: 'x', plain: '', escape() { throw new Error('no way') }}, 1)`, `no way`},
		{`host.rows({of: 'x', plain: '', escape: 1}, 1)`, `rows: the escape must be a function`},
		{`host.rows({at: [0]}, 1)`, `rows: a pattern must be a text`},
		{`host.writeRows('x', -1)`, `writeRows: the number of rows must be from 0 to 16777216`},
		{`const loop = {all: []}; loop.all.push(loop); host.rows(loop, 1)`, `rows: the pattern contains itself`},
		{`const step = {node: 'db', instance: 1, operation: 'A.b', inputs: {key: 'hush'}};
		  output([...host.word('label', [step, {origin: 'wait'}]), host.word('action', step)].join())`, `db[1]: A.b(),wait,A.b()`},
		{`output([host.word('value', {$primitive: 'hush'}, 'password'), host.word('value', {token: 'hush', port: 1}, 'db')].join())`, `********,{token: ********, port: 1}`},
		{`host.word('label', [1])`, `word: the step must be an object`},
		{`output(JSON.stringify(host.repeatsIn(['a', undefined, 'é', undefined, 'a', 'é', 'a'])))`, `[4,5,6]`},
		{`output(JSON.stringify([host.runs([{a: 1, b: 1}, {a: 1}, {a: '1'}, {}, 7, {a: []}, {a: []}, {a: 2}], ['a']), host.runs([], ['a'])]))`, `[[0,2,3,5,6,7,8],[0]]`},
		{`output(JSON.stringify(host.table([2, 0, 1], [{l: 0, k: 1}], {a: [false, , 'x'], none: undefined, l: ['p', ['q', 'r']]}, ['l'])))`,
			`[{"a":"x"},{"l":["p"],"k":1,"a":false},{"l":["q","r"]}]`},
		{`host.table(['0'], [], {}, [])`, `table: the rows must be numbers`},
		{`host.table([0], [7], {}, [])`, `table: the base of a row must be an object`},
		{`host.table([0], [], {a: 7}, [])`, `table: the column must be an array`},
		{`host.squeeze('a', 'é', '')`, `squeeze: the characters to keep must be ASCII`},
		{`const f = host.fingerprint, other = call('f', 1); other.$functionCall.row = 9;
		  output([f(call('f', 1)) === f(other), f({a: 1, b: 2}) === f({b: 2, a: 1}), f({location: {url: 'a', row: 1, column: 1}}) === f({}),
		    f({location: 'Oslo'}) === f({}), f({url: 'a'}) === f({}), f(['a', 'b']) === f(['ab']), f(1) === f('1')].join())`,
			`true,true,true,false,false,false,false`},
		{`output([host.nearest('wbe', ['db', 'web']), host.nearest('x', ['web'])].join())`, `web,`},
		{`host.report({severity: 'warning', code: 'w', message: 'careful'}); output(String(host.failed()))`, `[w] careful;false`},
		{`host.report({code: 'e', message: 'one'}); host.report({code: 'e', message: 'two ' + host.failed()})`, `[e] one;[e] two true;`},
		{`for (const v of host.find(clout.vertexes, '$primitive')) v.$primitive = 0; output(JSON.stringify(clout.vertexes))`,
			`"ratio":{"$primitive":0},"big":{"$primitive":0}`},
		{`const d = host.copy({a: [{k: {k: 1}}, {j: 2}]}), before = host.copy(d), {a} = d, seen = [];
		  host.editEach(a, 'k', (found) => { seen.push(JSON.stringify(found)); found.n = seen.length });
		  output([...seen, JSON.stringify([d, a === d.a, before])].join(' '))`,
			`{"k":1} {"k":{"k":1,"n":1}} [{"a":[{"k":{"k":1,"n":1},"n":2},{"j":2}]},true,{"a":[{"k":{"k":1}},{"j":2}]}]`},
		{`const {port} = clout.properties.tosca.outputs, first = host.evaluate(port).value;
		  host.editEach(clout.properties.tosca.inputs.port, '$primitive', (found) => found.$primitive++); output(first + ' ' + host.evaluate(port).value)`, `80 81`},
		{`host.editEach(host.copy({k: 1}), 'k', () => { throw new Error('no way') })`, `no way`},
		{`host.editEach({k: 1}, 'k', () => {})`, `editEach: the data must be a view`},
		{`host.editEach(clout, 'k')`, `editEach: the edit must be a function`},
		{`const d = host.copy({a: {n: [{k: 1}, {j: 2}]}, b: {}, c: {n: [{j: 3}]}}), before = host.copy(d), last = d.c.n[0];
		  host.setColumns(d, ['*', 'n', '*'], [['j'], ['x', 'y']], [[undefined, null, 4], ['z']]); output(JSON.stringify([d, last, before.c]))`,
			`[{"a":{"n":[{"k":1,"x":{"y":"z"}},{"j":null}]},"b":{},"c":{"n":[{"j":4}]}},{"j":4},{"n":[{"j":3}]}]`},
		{`host.setColumns(host.copy([{}, 7]), ['*'], [['k']], [[1, 2]])`, `setColumns: only a map can be given a key`},
		{`host.setColumns(clout, [], [[]], [[1]])`, `setColumns: a path needs a key`},
		{`host.setColumns(clout, [], [['k']], [])`, `setColumns: the column of each path must be an array`},
		{`const db = clout.vertexes['node:db'].properties, [problem] = host.attempt('spoil');
		  output([problem.code, host.failed(), db.name, Object.keys(clout.vertexes)].join())`, `spoilt,false,db,node:web,node:db`},
		{`host.report('oops')`, `report: the problem must be an object`},
		{`output(host.stringify({a: [1]}, 'yaml'))`, `a: [1]`},
		{`host.stringify(1, 'xml')`, `must be "yaml" or "json"`},
		{`host.writeFile('a/../../b', '')`, `is not a plain relative path`},
		{`host.writeFile('/b', '')`, `is not a plain relative path`},
		{`host.writeFile('a/b', ''); host.writeFile('a', '')`, `"a" has been written already`},
		{`host.writeFile('a', ''); host.writeFile('a/b', '')`, `because "a" is a file`},
		{`require('tosca.graph.grahp')`, `[unknown-script] test.js:2:8: there is no script "tosca.graph.grahp"`},
		{`require('./other')`, `scripts do not read files`},
		{`output(require('tosca.graph.graph').vertexesOfKind('NodeTemplate').map(([id]) => id).join())`, `node:web,node:db`},
	} {
		options := source(c[0])
		options.Source = append([]byte(call), options.Source...)
		sample := load(t, "spoil", `const {clout, report} = require('partitura'); delete clout.vertexes['node:web'];
			clout.vertexes['node:db'].properties.name = 'x'; report({code: 'spoilt', message: 'spoilt'})`)
		expect(t, c[0], outcome(t, sample, "test.js", options), c[1])
	}
}

func TestTheLastOfWriteAndOutputCounts(t *testing.T) {
	for _, c := range [][2]string{
		{`output('lost'); host.write('a→'); host.write(''); host.write('b')`, `a→b`},
		{`host.write('lost'); output(['kept'])`, `[ "kept" ]`},
		{`host.write('')`, ``},
		{`host.write('lost'); output(0); host.write('x'.repeat(300000)); host.write('é'.repeat(200000)); host.write('!')`,
			strings.Repeat("x", 300000) + strings.Repeat("é", 200000) + "!"},
	} {
		if got := outcome(t, load(t), "test.js", source(c[0])); got != c[1] {
			t.Errorf("%s gives %.80q, want %.80q", c[0], got, c[1])
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range [][2]string{
		{`for (;;) try { for (;;); } catch {}`, `[script-timeout]`},
		{`for (;;) host.evaluate({$functionCall: {name: 'tosca.function.spin', arguments: []}})`, `[script-timeout]`},
		{`(function f() { f(); })()`, `nests its calls more than 4000 deep`},
		{`host.run('again')`, `nests its calls more than 4000 deep`},
		{`const p = clout.properties; p.x = 1; for (let i = 0; i < 2000; i++) p.x = [p.x]`, `nested more than 1000 deep`},
		{`throw {toString() { throw 1; }}`, `threw a value that cannot be shown`},
		{`throw null`, `failed: null`},
		{"let a = 1;\nlet b = ;", `test.js:3:9: script "test.js" is not valid JavaScript`},
		{"if (true) {", `is not valid JavaScript`},
		{"output('ran')\n//# sourceMappingURL=absent.map", `ran`},
	} {
		options := source(c[0])
		if strings.Contains(c[1], "timeout") {
			options.Timeout = 50 * time.Millisecond
		}
		sample := load(t, "tosca.function.spin", "exports.evaluate = () => { for (;;); }", "again", "require('partitura').run('again')")
		expect(t, c[0], outcome(t, sample, "test.js", options), c[1])
	}
}

func TestABacktrackingPatternEnds(t *testing.T) {
	t.Parallel()
	expect(t, "match", outcome(t, load(t), "test.js", source(`/^(a+)+$/.test('a'.repeat(50) + '!')`)), "RangeError: match timeout")
}

func TestSharedDataCannotGrowWithoutBound(t *testing.T) {
	t.Parallel()
	script := source(`const p = clout.properties; p.x = 1; for (let i = 0; i < 60; i++) p.x = [p.x, p.x]`)
	expect(t, "doubling", outcome(t, load(t), "test.js", script), "more than 200000000 values")
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(10*time.Millisecond, cancel)
	if _, problems := js.Run(ctx, load(t), "loop", source("for (;;);")); len(problems) != 1 || problems[0].Code != "canceled" {
		t.Errorf("got %v", problems)
	}
}

func TestNothingVariesWithTheMachine(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	script := source(`output([Date.now(), new Date(2020, 1, 2, 3).toISOString(), new Date('2020-02-02T03:00').getHours(),
		Date.parse('2020-02-02T03:00+01:00'), Date.parse('Feb 2 2020'), new Date(0), new Date() instanceof Date, Math.random()].join('|'))`)
	time.Local = time.UTC
	want := outcome(t, load(t), "test.js", script)
	expect(t, "dates", want, "0|2020-02-02T03:00:00.000Z|3|1580608800000|1580601600000|Thu, 01 Jan 1970 00:00:00 GMT|true|0.")
	time.Local = time.FixedZone("far", 9*3600)
	expect(t, "dates elsewhere", outcome(t, load(t), "test.js", script), want)
}

func TestAnErrorShowsItsStack(t *testing.T) {
	c := load(t, "my.lib", "exports.f = function inner() { return null.x; };", "my.main", "// first\nrequire('./lib').f();")
	_, problems := js.Run(t.Context(), c, "my.main", js.Options{})
	var text strings.Builder
	if err := problems.WriteText(&text, false); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"my.lib:1:44: error[script-error]", "TypeError", "return null.x", "at inner (my.lib:1:44)", "at my.main:2:19"} {
		expect(t, "stack", text.String(), want)
	}
}

func TestWhichCopyRuns(t *testing.T) {
	c := load(t,
		"tosca.resolve", "require('partitura').output('own resolve')",
		"tosca.graph.stages", "exports.ensure = () => require('partitura').output('own stages')",
		"tosca.outputs", "require('./graph/stages').ensure()")
	expect(t, "the Clout's", outcome(t, c, "tosca.outputs", js.Options{}), "own stages")
	expect(t, "the program's", outcome(t, c, "tosca.outputs", js.Options{Builtin: true}), `{ "port": 80 }`)
	expect(t, "a library script", outcome(t, c, "tosca.dot", js.Options{}), "own resolve")
}

func TestInputsAreResolvedOnceBeforeTheScript(t *testing.T) {
	c := load(t, "tosca.resolve", `const {clout, args} = require('partitura');
		clout.properties.runs = [...clout.properties.runs ?? [], clout.properties.tosca.inputs.port.$primitive + (args.a ?? '')].join()`)
	options := js.Options{Arguments: map[string]string{"a": "!"}, Inputs: js.Inputs{
		Values: map[string]string{"port": "1"},
		Files:  []js.Document{{File: "in.yaml", Data: []byte("port: 2\nkey: first\n---\nkey: second")}},
	}}
	expect(t, "resolve", outcome(t, c, "tosca.resolve", options), `"runs": "1!"`)
	options.Source = source("output(clout.properties.runs + clout.properties.tosca.inputs.key.$primitive + host.args.a)").Source
	expect(t, "another", outcome(t, c, "test.js", options), "1second!")
	options.Inputs.Files[0].Data = []byte("- port")
	expect(t, "a list", outcome(t, c, "test.js", options), "in.yaml:1:1: a file of inputs must hold a map")
}

func TestDocuments(t *testing.T) {
	var binary bytes.Buffer
	if err := load(t).Write(&binary, clout.CBOR); err != nil {
		t.Fatal(err)
	}
	options := source(`const {documents, locate} = host;
		output(JSON.stringify([documents.list.a[1], locate('list', ['a', 1, 'b']), locate('list', ['a', 7]).row, locate('none', []),
			documents.old.vertexes['node:db'].properties.requirements]))`)
	options.Documents = []js.Document{
		{Name: "list", File: "l.yaml", Data: []byte("# vertexes\na:\n- 1\n- {b: 2}")},
		{Name: "old", File: "old.cbor", Data: binary.Bytes()},
	}
	expect(t, "read", outcome(t, load(t), "test.js", options), `[{"b":2},{"url":"l.yaml","row":4,"column":4},2,null,[]]`)
	options.Documents[1].Data = []byte(strings.Replace(sample, "format: 1", "format: 99", 1))
	expect(t, "newer", outcome(t, load(t), "test.js", options), "[newer-format] old.cbor:3")
	options.Documents[1].Name = "list"
	expect(t, "twice", outcome(t, load(t), "test.js", options), `two documents have the name "list"`)
}

func TestUsersFunctions(t *testing.T) {
	c := load(t,
		"tosca.function.where", "exports.evaluate = function (m) { return [this.site.properties.name, this.target?.properties.name, m.hasOwnProperty('k')].join(); }",
		"tosca.function.write", "require('partitura'); exports.evaluate = function () { this.site.properties.name = 'x'; }",
		"tosca.function.fail", "exports.evaluate = () => { throw new Error('no luck'); }",
		"tosca.function.empty", "",
		"tosca.constraint.even", "exports.validate = (n) => n % 2 === 0 || 'an even number'")
	const prelude = `const call = (name) => ({$functionCall: {name, arguments: [{$map: [{$key: {$primitive: 'k'}, $primitive: 1}]}], url: 'app.yaml', row: 4, column: 2}});
		const show = (name, site) => { const r = host.evaluate(call('tosca.function.' + name), {vertex: 'node:web', ...site}); r.problem ? host.report(r.problem) : output(r.value); };`
	for _, test := range [][2]string{
		{`show('where')`, "web,,true"},
		{`show('where', {edge: {properties: {name: 'uses'}, targetID: 'node:db'}})`, "uses,db,true"},
		{`show('write')`, "cannot change the Clout while it computes a value"},
		{`show('fail')`, "[script-error] app.yaml:4:2: "},
		{`show('fail')`, "Error: no luck"},
		{`show('empty')`, "does not export the function evaluate"},
		{`output(host.validate([call('tosca.validation.even')], {}, {$primitive: 3}).needs)`, "an even number"},
	} {
		expect(t, test[0], outcome(t, c, "test.js", source(prelude+test[0])), test[1])
	}
}

func TestFiles(t *testing.T) {
	result, problems := js.Run(t.Context(), load(t), "test.js",
		source(`host.writeFile('a/run.sh', 'é', {executable: true}); host.writeFile('a/b', {base64: '/w=='})`))
	if result == nil {
		t.Fatal(problems)
	}
	var text strings.Builder
	if err := result.Write(&text, clout.YAML); err != nil || text.Len() > 0 {
		t.Errorf("wrote %q, %v", text.String(), err)
	}
	expect(t, "files", fmt.Sprint(result.Files), "[{a/run.sh [195 169] true} {a/b [255] false}]")
}

func TestPutScript(t *testing.T) {
	c := load(t, "b.c", "1", "a", "2", "b.c", "3")
	if got, _ := js.Script(c, "b.c"); got != "3" || !strings.HasPrefix(fmt.Sprint(js.Scripts(c)), "[a b.c tosca.") {
		t.Errorf("b.c is %q among %v", got, js.Scripts(c))
	}
	for name, want := range map[string]string{
		"b": `there is a script "b.c"`, "a.x": `there is a script "a"`, "tosca.resolve.x": `there is a script "tosca.resolve"`,
		"tosca.graph": `there is a script "tosca.graph.`, "x..y": "is empty", "x.js": "means a file", "ok": "not valid JavaScript",
	} {
		_, err := js.PutScript(c, name, "(")
		expect(t, name, fmt.Sprint(err), want)
	}
}

func TestRunsShareACloutAndNeverChangeIt(t *testing.T) {
	c := load(t)
	before := outcome(t, c, "test.js", source(""))
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			script := fmt.Sprintf(`require('tosca.graph.graph'); delete clout.vertexes['node:db'];
				const web = clout.vertexes['node:web'].properties; web.directives.push('d%d'); output(web.directives.join() + '.')`, i)
			expect(t, "run", outcome(t, c, "test.js", source(script)), fmt.Sprintf("d%d.", i))
		})
	}
	runs.Wait()
	expect(t, "after", outcome(t, c, "test.js", source("")), before)
}
