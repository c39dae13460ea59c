package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// A command builds one graph and keeps it to the end, so collecting garbage early finds little.
	leastHeap = 64 << 20
	// Go lets a heap double between collections. Here it may quadruple, if that adds no more than this.
	cheapMemory = 256 << 20
	// Beyond this size, memory is dearer than the collector's time.
	amplestHeap = 1800 << 20
	leastGrowth = 20
)

// paceCollector sets when the next garbage collection is due, and does so again after each, unless the user has tuned the collector.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var pace func(size int64)
	pace = func(size int64) {
		debug.SetGCPercent(growthFrom(size))
		runtime.AddCleanup(new([64]byte), func(struct{}) {
			metrics.Read(live)
			pace(int64(live[0].Value.Uint64()))
		}, struct{}{})
	}
	pace(0)
}

// growthFrom returns by how many percent a heap with that many live bytes may grow.
func growthFrom(live int64) int {
	// Go's own least heap is this size, times the percentage.
	const unit = 4 << 20
	live = max(live, unit)
	goal := min(max(leastHeap, min(4*live, live+cheapMemory), 2*live), amplestHeap)
	return max(int(100*(goal-live)/live), leastGrowth)
}
