package testenv

import (
	"os"
	"strings"
)

// Key seals the secrets of tests.
const Key = "the key of the tests, which guards nothing"

// With a key in its environment, neither a test nor a program that it starts
// reads or makes the key of whoever runs it. A test binary that testscript
// starts as one of our programs has another name, and keeps what it is given.
func init() { //nolint:gochecknoinits // Importing the package must be enough, so that no test can forget it.
	if strings.HasSuffix(strings.TrimSuffix(os.Args[0], ".exe"), ".test") {
		_ = os.Setenv("PARTITURA_KEY", Key)
	}
}
