package decompile

import (
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

// planOf reads steps such as "c:a,b", where a capital ID only synchronizes.
func planOf(text string) *data.Map {
	var steps []any
	for word := range strings.FieldsSeq(text) {
		id, after, _ := strings.Cut(word, ":")
		step := data.NewMap("id", id, "after", data.List(strings.FieldsFunc(after, func(c rune) bool { return c == ',' })))
		if id != strings.ToUpper(id) {
			step.Set("operation", id)
		}
		steps = append(steps, step)
	}
	return data.NewMap("steps", steps)
}

func TestOrdersAreComparedThroughJoins(t *testing.T) {
	const wanted = "a b J:a,b K:J c:K d:K"
	for got, want := range map[string]string{
		"a b c:a,b d:a,b":     "",
		"a b J:a,b d:J c:J":   "",
		"a b J:a,b c:J d:a":   `it would lose that b of "" comes before d of ""`,
		"a b J:a,b c:J d:c":   `it would gain that c of "" comes before d of ""`,
		"a b J:a,b c:J d:J e": `it would gain the step e of ""`,
	} {
		if difference := orderDifference(planOf(wanted), planOf(got)); difference != want {
			t.Errorf("%s: got %q, want %q", got, difference, want)
		}
	}
}
