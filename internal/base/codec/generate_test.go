package codec

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

var formats = []string{YAML, JSON, CBOR}

var awkwardStrings = []string{
	"", " ", "  ", "\t", "\n", "\n\n", "\r", "\r\n", "\x00", "\x1b", "\x7f", "a", "word", "two words", "e3", "x\n", "x\ny",
	"null", "Null", "~", "true", "FALSE", "y", "N", "yes", "No", "on", "OFF", "inf", "-inf", "nan", ".inf", ".NaN",
	"0", "1", "-1", "1.0", "1e3", "0x1F", "0o7", "017", "1_000", "12:30", "2024-01-15", "2024-01-15T10:00:00Z", "+", "_",
	"-", "- ", "--", "---", "...", "?", "? ", ":", ": ", "::", "#", " #", ",", ", ", "[", "]", "{", "}", "&a", "*a", "!t", "!!str",
	"|", "|-", ">", "%YAML 1.2", "@", "`", "'", `"`, `\`, `\/`, `\ud83d\uded2`, "<<", "=", "$", "$float", "$$float", "/", "tosca::Compute",
	"é", "网页", "🛒", "\u0085", "\u00a0", "\u2028", "\u2029", "\u202e", "\u3000", "\ufeff", "\ufffd", "\ufffe", "\uffff", "\U0010ffff",
	"  # note", "\n...\n", "#!/bin/sh\n\nif x; then\n\techo\nfi\n", strings.Repeat("long ", 30), strings.Repeat("k", 999),
}

var awkwardScalars = []any{
	nil, true, false, int64(0), int64(1), int64(-1), int64(23), int64(24), int64(-25), int64(255), int64(256), int64(65536),
	int64(1 << 32), int64(1<<53 + 1), int64(math.MaxInt64), int64(math.MinInt64), uint64(1 << 63), uint64(math.MaxUint64),
	0.0, math.Copysign(0, -1), 1.0, -1.5, 0.1, 1e-7, 1e16, 1e17, 1e21, 1e100, float64(1 << 63), math.MaxFloat64, math.SmallestNonzeroFloat64,
	math.Inf(1), math.Inf(-1), math.NaN(),
}

type generator struct {
	*rand.Rand
	made []any
}

func newGenerator(seed uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 4))}
}

func (g *generator) text() string {
	var text strings.Builder
	if g.IntN(3) == 0 {
		text.WriteString("a")
	}
	for range 1 + g.IntN(4)*g.IntN(2) {
		text.WriteString(awkwardStrings[g.IntN(len(awkwardStrings))])
	}
	return text.String()
}

func (g *generator) datum(depth int) any {
	switch choice := g.IntN(8); {
	case depth > 0 && choice < 4:
		return g.collection(depth)
	case choice == 4 && len(g.made) > 0:
		return g.made[g.IntN(len(g.made))]
	case choice == 5:
		return awkwardScalars[g.IntN(len(awkwardScalars))]
	case choice == 6 && g.IntN(4) == 0:
		return math.Float64frombits(g.Uint64())
	}
	return g.text()
}

func (g *generator) collection(depth int) any {
	if g.IntN(3) == 0 {
		list := make([]any, g.IntN(4))
		for i := range list {
			list[i] = g.datum(depth - 1)
		}
		return list
	}
	// Some maps extend an earlier one, to try the readers' memory of repeats.
	m := data.NewMap()
	if len(g.made) > 0 && g.IntN(5) == 0 {
		m = g.made[len(g.made)-1].(*data.Map).Clone()
	}
	for range g.IntN(4) {
		m.Set(g.text(), g.datum(depth-1))
	}
	if roomAfter(m, 2000) >= 0 {
		g.made = append(g.made, m)
	}
	return m
}

func (g *generator) document() *data.Map {
	return data.NewMap(g.text(), g.datum(4), "second", g.collection(4), "third", g.collection(3))
}

func encode(tb testing.TB, datum any, format string) string {
	tb.Helper()
	var out bytes.Buffer
	if err := Write(&out, datum, format); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// requireSame is stricter than data.Equal: order and the sign of zero count.
func requireSame(tb testing.TB, got, want any, source string) {
	tb.Helper()
	if !data.Equal(got, want) || encode(tb, got, CBOR) != encode(tb, want, CBOR) {
		tb.Fatalf("source:\n%s\ngot:\n%s\nwant:\n%s", source, encode(tb, got, JSON), encode(tb, want, JSON))
	}
}
