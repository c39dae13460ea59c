// Command profiled is tosca or clout, whichever name it is built under, and
// leaves a CPU profile of its run in the working folder.
package main

import (
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/partitura/partitura/internal/cli"
)

func main() {
	name, program := filepath.Base(os.Args[0]), cli.Clout
	if name == "tosca" {
		program = cli.Tosca
	}
	file, err := os.CreateTemp(".", name+"-*.pprof")
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		log.Fatal(err)
	}
	status := program()
	pprof.StopCPUProfile()
	os.Exit(status)
}
