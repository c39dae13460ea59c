//go:build unix

package tofu

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// isLockedByAnother takes the lock if it can. A file system that has no locks leaves it to OpenTofu's own.
func isLockedByAnother(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func shareLock(command *exec.Cmd, lock *os.File) {
	command.ExtraFiles = []*os.File{lock}
}
