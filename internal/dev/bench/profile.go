//go:build unix

package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// writeProfiles profiles the commands of the table, for the Go compiler to optimize by.
// Both programs get the same profile, so that they share their compiled packages.
func (b *bench) writeProfiles() error {
	const size = 10_000
	b.programs = b.dir
	for _, program := range []string{"tosca", "clout"} {
		if err := goTool("build", "-trimpath", "-o", filepath.Join(b.dir, program), "./internal/dev/bench/profiled"); err != nil {
			return err
		}
	}
	if _, err := b.write(stacks, size); err != nil {
		return err
	}
	for _, line := range append(slices.Repeat([]string{"tosca compile " + stacks.file(size)}, 10), plan, plan, diff, merge, bpmn) {
		command, err := b.onClouts(line, stacks, size)
		if err == nil {
			_, err = b.once(context.Background(), command)
		}
		if err != nil {
			return err
		}
	}
	profiles, err := filepath.Glob(filepath.Join(b.dir, "*.pprof"))
	if err != nil {
		return err
	}
	if err := goTool(append([]string{"tool", "pprof", "-proto", "-output", "cmd/tosca/default.pgo"}, profiles...)...); err != nil {
		return err
	}
	merged, err := os.ReadFile("cmd/tosca/default.pgo")
	if err != nil {
		return err
	}
	return os.WriteFile("cmd/clout/default.pgo", merged, 0o644)
}
