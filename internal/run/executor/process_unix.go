//go:build unix

package executor

import (
	"os"
	"os/exec"
	"syscall"
)

const canShareConnections = true

// detach gives a command its own session. It then leads a process group, gets
// no Ctrl-C but through us, and has no terminal to wait on for a password.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
}
