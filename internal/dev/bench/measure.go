//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

const mostTurns = 100

// sample is what one process cost.
type sample struct {
	wall, cpu time.Duration
	// peak is the largest resident size, and output what it printed, in bytes.
	peak, output int64
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// race runs the commands in turn until patience runs out, so that all meet the same moods of the machine.
// It returns the quickest turn of each, as other work only ever adds time.
func (b *bench) race(ctx context.Context, commands ...[]string) ([]sample, error) {
	best := make([]sample, len(commands))
	for turn, start := 0, time.Now(); turn == 0 || turn < mostTurns && time.Since(start) < b.patience; turn++ {
		for i, command := range commands {
			s, err := b.once(ctx, command)
			if err != nil {
				return nil, err
			}
			if turn == 0 || s.wall < best[i].wall {
				best[i] = s
			}
		}
	}
	return best, nil
}

func (b *bench) once(ctx context.Context, command []string) (sample, error) {
	var printed byteCounter
	var messages bytes.Buffer
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir, process.Stdout, process.Stderr = b.dir, &printed, &messages
	start := time.Now()
	if err := process.Run(); err != nil {
		return sample{}, fmt.Errorf("%v: %w: %.300s", command, err, messages.String())
	}
	state := process.ProcessState
	s := sample{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), output: int64(printed)}
	if s.peak = state.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS != "darwin" {
		s.peak *= 1024
	}
	return s, nil
}
