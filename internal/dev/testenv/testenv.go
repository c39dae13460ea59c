// Package testenv finds what tests need outside the Go module, and skips those
// that cannot have it.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Where this variable is set, as in CI, a missing program is a failure.
const requireVariable = "PARTITURA_REQUIRE_PROGRAMS"

// Program returns the path of an outside program, or ends the test with Missing.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name)
	}
	return path
}

// NodeModule returns the folder of a package of package.json, or ends the test with Missing.
func NodeModule(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), "node_modules", name)
	if _, err := os.Stat(path); err != nil {
		Missing(tb, "the npm package "+name)
	}
	return path
}

// Missing skips a test for want of something that .ci/run installs. Under
// .ci/run it fails the test.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if ProgramsRequired() {
		tb.Fatalf("%s is not installed, and .ci/run should have installed it", what)
	}
	tb.Skipf("%s is not installed", what)
}

// ProgramsRequired reports whether a missing program must fail a test.
func ProgramsRequired() bool {
	return os.Getenv(requireVariable) != ""
}

// Shared returns a path in the folder of public test files beside the
// repository, and skips the test where it is absent.
func Shared(tb testing.TB, elements ...string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), "..", "shared", filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("the public test files are absent: there is no %s", path)
	}
	return path
}

// Root returns the repository's top folder.
func Root(tb testing.TB) string {
	tb.Helper()
	folder, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			tb.Fatal("the test does not run inside the repository")
		}
		folder = parent
	}
}
