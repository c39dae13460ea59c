package eval

import (
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// expression reads YAML in which {$f: args} calls a function and {.c: args} a constraint.
func expression(t testing.TB, text string) *values.Value {
	t.Helper()
	node, problems := yamltree.Parse("test.yaml", []byte(text))
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	reader := &values.Reader{}
	reader.Call = func(n *yamltree.Node) *values.Value {
		if n.Kind == yamltree.String && n.Text == "$value" {
			return values.NewCall(values.FunctionPrefix+"value", nil, n.Range())
		}
		if n.Kind != yamltree.Map || n.Len() != 1 || !strings.ContainsAny(n.Items[0].Text[:1], "$.") {
			return nil
		}
		items := n.Items[1:]
		if items[0].Kind == yamltree.List {
			items = items[0].Items
		}
		var arguments []*values.Value
		for _, item := range items {
			arguments = append(arguments, reader.Read(item, nil, "argument"))
		}
		prefix := map[byte]string{'$': values.FunctionPrefix, '.': values.ValidationPrefix}[n.Items[0].Text[0]]
		return values.NewCall(prefix+n.Items[0].Text[1:], arguments, n.Range())
	}
	return reader.Read(node, nil, "value")
}

func describe(r Result) string {
	switch {
	case r.Problem != nil:
		return r.Problem.Code + ": " + r.Problem.Message
	case r.Unknown != nil:
		return "waits for " + r.Unknown.Reason + " " + r.Unknown.Name
	}
	return values.Show(r.Value)
}

func TestFunctions(t *testing.T) {
	for text, want := range map[string]string{
		`{$concat: [a, 1, true, 2.5]}`:               `"a1true2.5"`,
		`{$concat: [[1], [], [2, [3]]]}`:             `[1, 2, [3]]`,
		`{$concat: [a, [b]]}`:                        `invalid-argument: concat: ["b"] is not a string`,
		`{$concat: [a, null]}`:                       `missing-value: concat: argument 2 has no value`,
		`{$concat: []}`:                              `invalid-argument: concat: takes at least 1 argument, not 0`,
		`{$join: [[a, 1], "-"]}`:                     `"a-1"`,
		`{$join: [[a, b]]}`:                          `"ab"`,
		`{$token: ["s:5433/o", ":/", 2]}`:            `"o"`,
		`{$token: ["a::b", ":", 1]}`:                 `""`,
		`{$token: ["é→ü", "→", 1]}`:                  `"ü"`,
		`{$token: ["a:b", ":", 2]}`:                  `invalid-argument: token: "a:b" has no token 2: the last is 1`,
		`{$length: ["héé"]}`:                         `3`,
		`{$length: [{a: 1, b: 2}]}`:                  `2`,
		`{$union: [[1, 2, 1], [2.0, 3]]}`:            `[1, 2, 3]`,
		`{$intersection: [[3, 1, 2, 3], [2, 3]]}`:    `[3, 2]`,
		`{$union: [[{a: 1, b: 2}], [{b: 2, a: 1}]]}`: `[{"a": 1, "b": 2}]`,
		`{$sum: [1, 2, 3]}`:                          `6`,
		`{$sum: [1, 0.5]}`:                           `1.5`,
		`{$sum: [9007199254740992, 1]}`:              `9007199254740993`,
		`{$product: [9223372036854775807, 4]}`:       `invalid-argument: product: the result does not fit in 64 bits`,
		`{$sum: [1 GB, 500 MB]}`:                     `1500000000 B`,
		`{$sum: [1 GB, 1]}`:                          `invalid-argument: sum: the units of "1 GB" and 1 do not go together`,
		`{$product: [1 kB, 1.5]}`:                    `1500 B`,
		`{$quotient: [10 B, 4]}`:                     `2 B`,
		`{$quotient: [6, 3]}`:                        `2.0`,
		`{$quotient: [1, 0]}`:                        `invalid-argument: quotient: division by zero`,
		`{$difference: [1, 3]}`:                      `-2`,
		`{$remainder: [7, 3]}`:                       `1`,
		`{$remainder: [7.5, 3]}`:                     `invalid-argument: remainder: it takes integers, not floats`,
		`[{$round: 3.5}, {$round: 3.53}]`:            `[3, 4]`,
		`[{$floor: -1.5}, {$ceil: -1.5}]`:            `[-2, -1]`,
		`{$ceil: .inf}`:                              `invalid-argument: ceil: .inf is not within the range of an integer`,
		`{$and: [true, {$not: false}]}`:              `true`,
		`{$xor: [true, true]}`:                       `false`,
		`{$or: [{$elsewhere: []}, true]}`:            `true`,
		`{$and: [{$elsewhere: []}, false]}`:          `false`,
		`{$and: [{$elsewhere: []}, true]}`:           `waits for attribute elsewhere`,
		`{$and: [1, false]}`:                         `invalid-argument: and: argument 1 is 1, not a boolean`,
		`{$less_than: [a, 1]}`:                       `invalid-argument: less_than: "a" cannot be compared with 1`,
		`{$matches: [abc, b]}`:                       `true`,
		`{$contains: [[1, 2, 3], [2, 3]]}`:           `true`,
		`{$contains: [[1, 2, 3], [1, 3]]}`:           `false`,
		`{$has_prefix: [[1, 2], [2]]}`:               `false`,
		`{$has_suffix: [abc, bc]}`:                   `true`,
		`{$has_entry: [{a: 1, b: 2}, 2]}`:            `true`,
		`{$has_all_keys: [{a: 1, b: 2}, [a, c]]}`:    `false`,
		`{$has_any_key: [{a: 1, b: 2}, [a, c]]}`:     `true`,
		`{$has_all_entries: [[1, 2], [2, 1]]}`:       `true`,
		`{$valid_values: [2, [1, 2]]}`:               `true`,
		`{$in_range: [2, [3, 4]]}`:                   `false`,
		`{{$concat: [a, b]}: 1, c: 2}`:               `{"ab": 1, "c": 2}`,
		`{{$concat: [a, b]}: 1, ab: 2}`:              `duplicate-key: two keys of a map evaluate to "ab"`,
		`$value`:                                     `misplaced-keyword: value: there is no value under test outside a validation clause`,
	} {
		if got := describe(New(data.NewMap(), Options{}).Evaluate(expression(t, text), Site{})); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestConstraints(t *testing.T) {
	for _, c := range []struct{ typeName, subject, validator, want string }{
		{"integer", "5", `{.in_range: [1, 5]}`, ""},
		{"integer", "6", `{.in_range: [1, 5]}`, "between 1 and 5"},
		{"integer", "0", `{.in_range: [1, UNBOUNDED]}`, "at least 1"},
		{"range", "[2, 9]", `{.in_range: [1, 8]}`, "between 1 and 8"},
		{"range", "[2, UNBOUNDED]", `{.in_range: [1, UNBOUNDED]}`, ""},
		{"float", ".nan", `{.greater_than: 0}`, "more than 0"},
		{"scalar-unit.size", "2 GiB", `{.greater_than: 2 GB}`, ""},
		{"version", "1.10", `{.greater_than: "1.9"}`, ""},
		{"string", "c", `{.valid_values: [a, b]}`, `one of "a", "b"`},
		{"string", "b", `{$valid_values: [a, b]}`, ""},
		{"list", "[a, b]", `{.valid_values: [a, b, c]}`, ""},
		{"string", "ab", `{.length: 3}`, "a value with a length of 3"},
		{"list", "[1]", `{.min_length: 2}`, "a value with a length of at least 2"},
		{"string", "abc", `{$less_than: [{$length: $value}, 3]}`, "a value with a length of less than 3"},
		{"string", "ab", `{.pattern: "a|ab"}`, ""},
		{"string", `"ab\n"`, `{.pattern: ab}`, "a match for the pattern ab"},
		{"string", "abab", `{.pattern: '(?=a)(ab)\1'}`, ""},
		{"string", "ab", `{.pattern: 'a)(b'}`, `error: pattern: "a)(b" is not a regular expression: unexpected )`},
		{"string", strings.Repeat("a", 60) + "!", `{.pattern: '(?=a)(a+)+b'}`, `error: pattern: the pattern "(?=a)(a+)+b" is past the limit of 1s for one match`},
		{"string", `'{"a": }'`, `{._format: json}`, "valid JSON"},
		{"string", `<a><b/></a>`, `{._format: xml}`, ""},
		{"string", `<a><b></a>`, `{._format: xml}`, "valid XML"},
		{"string", "x", `{.schema: anything}`, ""},
		{"integer", "7", `{$and: [{.greater_than: 1}, {.less_than: 5}]}`, "less than 5"},
		{"integer", "3", `{$or: [{.equal: 1}, {.greater_than: 5}]}`, "1 or more than 5"},
		{"integer", "3", `{$not: {.equal: 3}}`, "something other than 3"},
		{"map", "{low: 2, high: 1}", `{$greater_or_equal: [{$value: high}, {$value: low}]}`, "a value for which high is at least 2"},
		{"integer", "1", `{$equal: [$value, {$get_property: [SELF, p]}]}`, ""},
		{"integer", "1", `{.users_own: 2}`, ""},
		{"integer", "1", `{.less_than: a}`, `error: less_than: 1 cannot be compared with "a"`},
		{"integer", "1", `{$sum: [$value, 1]}`, `error: a condition must come out true or false, not 2`},
	} {
		schema := builtinSchema(c.typeName)
		subject, _ := values.Plain((&values.Reader{Lenient: true, QuietStrings: true}).ReadText(c.subject, schema, "subject"))
		if c.typeName == "string" {
			subject, _ = values.Plain(expression(t, c.subject))
		}
		got, err := TestLiteral(expression(t, c.validator), subject, schema, nil)
		if err != nil {
			_, message, _ := strings.Cut(err.Error(), ": ")
			got = "error: " + message
		}
		if got != c.want {
			t.Errorf("%s under %s\n got %s\nwant %s", c.subject, c.validator, got, c.want)
		}
	}
}

func TestCheckCall(t *testing.T) {
	for text, want := range map[string]string{
		`{$token: [a, b]}`:             "token takes 3 arguments, not 2",
		`{$token: [a, b, "1"]}`:        `token: "1" is not a whole number from 0 up`,
		`{$join: [a, b]}`:              `join: "a" is not a list`,
		`{$get_property: [SELF, [a]]}`: `get_property: ["a"] is not a name or an index`,
		`{.in_range: [1, 2, 3]}`:       "in_range takes 1 to 2 arguments, not 3",
		`{.min_length: -1}`:            "min_length: -1 is not a whole number from 0 up",
		`{.pattern: "["}`:              `pattern: "[" is not a regular expression: unterminated [] set`,
		`{.valid_values: [a, b, c]}`:   "",
		`{.length: 3}`:                 "",
		`{$join: [{$get_input: a}]}`:   "",
	} {
		name, items, _ := values.CallOf(expression(t, text))
		var arguments []*values.Value
		for _, item := range items {
			arguments = append(arguments, asValue(item))
		}
		got := ""
		if err := CheckCall(name, arguments); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}
