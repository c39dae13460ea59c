//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// sample is what one process cost.
type sample struct {
	// cpu includes system, the time in the kernel.
	wall, cpu, system time.Duration
	// peak is the largest resident size, and output what it printed, in bytes.
	peak, output int64
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// measure runs a command until it has had its turns or patience has run out.
// It returns the quickest of those turns and best: other work on the machine only ever adds time.
func (b *bench) measure(dir string, command []string, best sample) (sample, error) {
	for turn, start := 0, time.Now(); turn == 0 || turn < b.runs && time.Since(start) < b.patience; turn++ {
		s, err := measureOnce(dir, command)
		if err != nil {
			return sample{}, err
		}
		if best.wall == 0 || s.wall < best.wall {
			best = s
		}
	}
	return best, nil
}

func measureOnce(dir string, command []string) (sample, error) {
	var printed byteCounter
	var messages bytes.Buffer
	process := exec.Command(command[0], command[1:]...)
	process.Dir, process.Stdout, process.Stderr = dir, &printed, &messages
	start := time.Now()
	if err := process.Run(); err != nil {
		return sample{}, fmt.Errorf("%v: %w: %.300s", command, err, messages.String())
	}
	state := process.ProcessState
	s := sample{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), system: state.SystemTime(), output: int64(printed)}
	if s.peak = state.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS != "darwin" {
		s.peak *= 1024
	}
	return s, nil
}
