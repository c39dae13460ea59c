package data

import "testing"

func TestMemoForgetsButIsNeverWrong(t *testing.T) {
	var memo Memo[int]
	keys := make([]*Map, 10000)
	for i := range keys {
		keys[i] = NewMap()
		memo.Store(keys[i], i)
		if got, ok := memo.Lookup(keys[i]); i >= memoWarmUp && (!ok || got != i) {
			t.Fatalf("map %d has %d, %v right after it was stored", i, got, ok)
		}
	}
	for i, key := range keys {
		if got, ok := memo.Lookup(key); ok && got != i {
			t.Fatalf("map %d has the value %d", i, got)
		}
	}
	for _, stranger := range []*Map{nil, NewMap()} {
		if got, ok := memo.Lookup(stranger); ok {
			t.Errorf("a map that was never stored has the value %d", got)
		}
	}
}
