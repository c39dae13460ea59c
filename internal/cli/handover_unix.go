//go:build unix

package cli

import (
	"os"
	"syscall"
)

// handOver lets a program do this process's command. It returns only if that cannot start.
func handOver(program string) error {
	return syscall.Exec(program, append([]string{program}, os.Args[1:]...), os.Environ())
}
