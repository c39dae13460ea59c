// Command clout-temporal runs the plans of Clouts on Temporal.
package main

import (
	"os"

	"github.com/partitura/partitura/internal/cli"
	"github.com/partitura/partitura/internal/run/temporal"
)

func main() {
	os.Exit(cli.CloutTemporal(temporal.Engine{}))
}
