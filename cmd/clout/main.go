// Command clout runs scripts on Clouts, and converts and edits them.
package main

import (
	"os"

	"github.com/partitura/partitura/internal/cli"
)

func main() {
	os.Exit(cli.Clout())
}
