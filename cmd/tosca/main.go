// Command tosca compiles TOSCA service templates to Clouts.
package main

import (
	"os"

	"github.com/partitura/partitura/internal/cli"
)

func main() {
	os.Exit(cli.Tosca())
}
