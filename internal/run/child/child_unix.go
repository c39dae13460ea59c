//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Detach gives a command its own session. It then leads a process group, gets
// no Ctrl-C but through us, and has no terminal to wait on for a password.
func Detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// KillGroup ends a process that is detached, with all that it has started.
func KillGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
}
