//go:build !unix

package cli

import (
	"os"
	"os/exec"
	"os/signal"
)

// handOver lets a program do this process's command. It returns only if that cannot start.
func handOver(program string) error {
	command := exec.Command(program, os.Args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	// Ctrl-C reaches the program too, and is for it to answer.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	if err := command.Run(); command.ProcessState == nil {
		return err
	}
	os.Exit(command.ProcessState.ExitCode())
	return nil
}
