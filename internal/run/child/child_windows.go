package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Detach keeps Ctrl-C from reaching a command but through us.
func Detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillGroup ends a process that is detached, with all that it has started.
func KillGroup(leader *os.Process) {
	_ = leader.Kill()
}
