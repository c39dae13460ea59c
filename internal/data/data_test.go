package data

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestOrderedKeepsOrderAtAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var m Ordered[int]
	var keys []string
	latest := map[string]int{}
	for step := range 3000 {
		key := strconv.Itoa(random.IntN(5 + step/50))
		if random.IntN(3) == 0 {
			m.Delete(key)
			delete(latest, key)
			keys = slices.DeleteFunc(keys, func(k string) bool { return k == key })
		} else {
			m.Set(key, step)
			if _, known := latest[key]; !known {
				keys = append(keys, key)
			}
			latest[key] = step
		}
		if !slices.Equal(m.Keys(), keys) {
			t.Fatalf("step %d: keys are %v, want %v", step, m.Keys(), keys)
		}
		for key, want := range latest {
			if got := m.Get(key); got != want {
				t.Fatalf("step %d: %s is %d, want %d", step, key, got, want)
			}
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b any
		want bool
	}{
		{int64(1), 1.0, false},
		{math.NaN(), math.NaN(), true},
		{NewMap("a", nil, "b", "x"), NewMap("b", "x", "a", nil), true},
		{NewMap("a", nil), NewMap("b", nil), false},
		{[]any{"a", "b"}, []any{"b", "a"}, false},
		{"a", []any{"a"}, false},
	} {
		if got := Equal(c.a, c.b); got != c.want {
			t.Errorf("Equal(%v, %v) = %v", c.a, c.b, got)
		}
	}
}
