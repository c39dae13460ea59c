package tofu

import (
	"os"
	"os/exec"
)

// A child cannot inherit a lock here, so only OpenTofu's own guards the state.

func isLockedByAnother(*os.File) bool { return false }

func shareLock(*exec.Cmd, *os.File) {}
