package cli

import "testing"

func TestHeapGrowsLessAsItGetsLarge(t *testing.T) {
	for megabytes, want := range map[int64]int{0: 1500, 8: 700, 32: 300, 128: 200, 900: 100, 1200: 50, 1800: 20, 10_000: 20} {
		if got := growthFrom(megabytes << 20); got != want {
			t.Errorf("a heap of %d MB may grow by %d%%, want %d%%", megabytes, got, want)
		}
	}
}
