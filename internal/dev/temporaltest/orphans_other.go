//go:build !linux

package temporaltest

import "os/exec"

// EndWithTest does nothing but on Linux.
func EndWithTest(*exec.Cmd) {}
