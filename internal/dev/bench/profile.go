//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/pprof/profile"
)

// writeProfiles profiles the commands of the table, for the Go compiler to optimize by.
// Both programs get the same profile, so that they share their compiled packages.
func (b *bench) writeProfiles() error {
	const size = 10_000
	b.programs = b.dir
	for _, program := range []string{"tosca", "clout"} {
		if err := goBuild("-trimpath", "-o", filepath.Join(b.dir, program), "./internal/dev/bench/profiled"); err != nil {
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
	merged, err := mergeProfiles(b.dir)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile("cmd/tosca/default.pgo", merged, 0o644), os.WriteFile("cmd/clout/default.pgo", merged, 0o644))
}

// mergeProfiles joins those in a folder, without the paths of the programs that made them.
func mergeProfiles(dir string) ([]byte, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.pprof"))
	if err != nil {
		return nil, err
	}
	profiles := make([]*profile.Profile, len(files))
	for i, file := range files {
		content, err := os.ReadFile(file)
		if err == nil {
			profiles[i], err = profile.ParseData(content)
		}
		if err != nil {
			return nil, err
		}
	}
	merged, err := profile.Merge(profiles)
	if err != nil {
		return nil, err
	}
	for _, mapping := range merged.Mapping {
		mapping.File = filepath.Base(mapping.File)
	}
	var encoded bytes.Buffer
	err = merged.Write(&encoded)
	return encoded.Bytes(), err
}
