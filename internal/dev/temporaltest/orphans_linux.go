package temporaltest

import (
	"os/exec"
	"syscall"
)

// EndWithTest keeps a command from outliving a test that panics or is killed.
func EndWithTest(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
