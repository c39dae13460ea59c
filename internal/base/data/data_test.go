package data

import (
	"maps"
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

func TestExtendLeavesTheExtendedMapAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	family := []*Ordered[int]{{}}
	wants := []*Ordered[int]{{}}
	for step := range 500 {
		parent := max(0, len(family)-1-random.IntN(2)*random.IntN(5))
		child, want := family[parent].Extend(), wants[parent].Clone()
		for range random.IntN(3) {
			key := strconv.Itoa(random.IntN(20 + step*5))
			child.Set(key, step)
			want.Set(key, step)
		}
		own := maps.Collect(child.Own(family[parent]))
		for key, value := range want.All() {
			if _, isListed := own[key]; value == step && !isListed {
				t.Fatalf("step %d: Own leaves out %s", step, key)
			}
		}
		family, wants = append(family, child), append(wants, want)
	}
	for i, m := range family {
		want := maps.Collect(wants[i].All())
		if !maps.Equal(maps.Collect(m.All()), want) || !maps.Equal(maps.Collect(m.Clone().All()), want) || !slices.Equal(m.Keys(), wants[i].Keys()) {
			t.Fatalf("map %d or its clone has other entries than a copy", i)
		}
		for key := range 2600 {
			got, has := m.Lookup(strconv.Itoa(key))
			if want, wantHas := wants[i].Lookup(strconv.Itoa(key)); got != want || has != wantHas {
				t.Fatalf("map %d has %d, %v under %d, want %d, %v", i, got, has, key, want, wantHas)
			}
		}
	}
}

func TestALineOfExtensionsOwnsOnlyWhatEachSets(t *testing.T) {
	parent := &Ordered[int]{}
	for key := range 20 {
		parent.Set(strconv.Itoa(key), 0)
	}
	for step := 1; step < 100; step++ {
		child, added := parent.Extend(), "added "+strconv.Itoa(step)
		for _, key := range []string{added, "7", "3", "7"} {
			child.Set(key, step)
		}
		var own []string
		for key, value := range child.Own(parent) {
			if own = append(own, key); value != step {
				t.Fatalf("step %d: %s is %d", step, key, value)
			}
		}
		if want := []string{"3", "7", added}; !slices.Equal(own, want) || parent.Get("7") != step-1 {
			t.Fatalf("step %d: owns %q, want %q, and its parent has %d", step, own, want, parent.Get("7"))
		}
		parent = child
	}
}
