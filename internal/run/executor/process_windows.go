package executor

import (
	"os"
	"os/exec"
	"syscall"
)

// OpenSSH for Windows has no ControlMaster.
const canShareConnections = false

// detach keeps Ctrl-C from reaching a command but through us.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader *os.Process) {
	_ = leader.Kill()
}
