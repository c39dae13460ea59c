package values

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	table := testTable(t)
	of := func(typeName, text string) any { return object(t, table, typeName, text) }
	size := of("scalar-unit.size", "1.1 GB")
	for _, c := range []struct {
		a, b any
		want string
	}{
		{int64(1), 1.0, "0"},
		{int64(1<<53 + 1), float64(1 << 53), "1"},
		{Unbounded, math.Inf(1), "-1"},
		{math.NaN(), 1.0, ".nan cannot be compared with 1.0"},
		{"10", "9", "-1"},
		{"10", int64(9), `"10" cannot be compared with 9`},
		{size, "1100 mb", "0"},
		{"1 GiB", size, "-1"},
		{size, "1e9 TB", "-1"},
		{size, int64(0), "1"},
		{size, int64(5), "5 has no unit"},
		{size, of("scalar-unit.time", "1 s"), "1.1 GB cannot be compared with 1 s"},
		{of("scalar-unit.time", "0.1 s"), "100 ms", "0"},
		{of("Height", "15 mm"), of("Length", "0.015 m"), "0"},
		{of("Rate", "1 kbps"), "0.5 kbps", "1"},
		{of("version", "14.10"), "14.9", "1"},
		{of("version", "2.0"), 2.0, "0"},
		{of("version", "2.0"), "2.0.0", "0"},
		{of("version", "1.0.0.beta"), "1.0", "-1"},
		{of("version", "1.0.0.beta-10"), "1.0.0.beta-9", "1"},
		{of("version", "1.0.1.alpha"), "1.0.0.beta", "1"},
		{of("version", "1.0.0.alpha"), "1.0.0.beta", "the versions 1.0.0.alpha and 1.0.0.beta have no order, as they differ only in their qualifiers"},
		{of("version", "1.0"), "new", `"new" is not a version`},
		{of("timestamp", "2020-01-01T02:00:00+02:00"), "2020-01-01", "0"},
		{of("timestamp", "9999-01-01T00:00:00.000000001Z"), "9999-01-01", "1"},
	} {
		order, err := Compare(c.a, c.b, table)
		got := strconv.Itoa(order)
		if err != nil {
			got = err.Error()
		}
		if got != c.want || Equal(c.a, c.b, table) != (c.want == "0") {
			t.Errorf("%s with %s: got %s, want %s", Show(c.a), Show(c.b), got, c.want)
		}
	}
}

func TestEqualCollections(t *testing.T) {
	for source, want := range map[string]bool{
		`[{a: [1], b: ~}, {b: ~, a: [1.0]}]`: true,
		`[{a: ~}, {b: ~}]`:                   false,
		`[[1, 2], [2, 1]]`:                   false,
		`[{lower: 1, upper: 18446744073709551615}, [1, UNBOUNDED]]`: true,
		`[true, "true"]`: false,
		`[[], {}]`:       false,
	} {
		pair := plainOf(t, source).([]any)
		if Equal(pair[0], pair[1], nil) != want || Equal(pair[1], pair[0], nil) != want {
			t.Errorf("%s: want %v", source, want)
		}
	}
}

func TestTextAndShow(t *testing.T) {
	long := strings.Repeat("é", 50)
	for _, c := range []struct {
		plain      any
		text, show string
	}{
		{"a\nb", "a\nb", `"a\nb"`},
		{long, long, `"` + long[:80] + `…"`},
		{nil, "null", "null"},
		{2.0, "2.0", "2.0"},
		{1e21, "1e+21", "1e+21"},
		{object(t, nil, "scalar-unit.size", "4 GB"), "4000000000 B", "4 GB"},
		{plainOf(t, "{lower: 2048, upper: 9001}"), "[2048, 9001]", "[2048, 9001]"},
		{plainOf(t, "{$number: x}"), `{"$number": "x"}`, `{"$number": "x"}`},
		{[]any{long[:80], true}, `["` + long[:80] + `", true]`, `["` + long[:80] + `", …]`},
	} {
		if text, show := Text(c.plain), Show(c.plain); text != c.text || show != c.show {
			t.Errorf("got %s and %s, want %s and %s", text, show, c.text, c.show)
		}
	}
}
