package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// A command builds one graph and keeps it to the end, so collecting garbage
// early finds little.
const (
	firstCollection = 64 << 20
	smallestHeap    = 4 << 20
)

// delayCollection puts the first garbage collection off, unless the user has tuned the collector.
func delayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(100 * firstCollection / smallestHeap)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
