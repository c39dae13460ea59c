package cli_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/partitura/partitura/internal/dev/temporaltest"
	"github.com/partitura/partitura/internal/dev/testenv"
)

// withWorkerVariable makes clout run on Temporal, with a worker of its own.
const withWorkerVariable = "TEST_WITH_WORKER"

// TestScriptOnTemporal runs the scripts of clout run once more, on the other engine.
func TestScriptOnTemporal(t *testing.T) {
	// Scripts run one deployment several times a second, which a server would slow down.
	server := temporaltest.Start(t, temporaltest.Options{Settings: []string{`history.workflowIdReuseMinimalInterval="0s"`}})
	programs := t.TempDir()
	build := exec.Command(testenv.Program(t, "go"), "build", "-o", programs, "./cmd/clout-temporal")
	build.Dir = testenv.Root(t)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	params := scriptParams(t, "run", "temporal")
	setup := params.Setup
	params.UpdateScripts, params.Setup = false, func(env *testscript.Env) error {
		env.Vars = append(append(env.Vars, server.Settings()...), withWorkerVariable+"=1")
		env.Setenv("PATH", programs+string(os.PathListSeparator)+env.Getenv("PATH"))
		return setup(env)
	}
	testscript.Run(t, params)
}

// runWithWorker gives the worker the command's environment and hosts, as the embedded engine has them.
func runWithWorker() int {
	queue := "--queue=" + rand.Text()
	worker := exec.Command("clout-temporal", "worker", queue, "--with", "inventory=-")
	worker.Stdin = strings.NewReader("{}")
	var hosts []string
	for _, argument := range os.Args {
		if argument == "--local" {
			hosts = append(hosts, argument)
		} else if strings.HasPrefix(argument, "inventory=") {
			hosts = append(hosts, "--with", argument)
		}
	}
	// A real worker keeps its hosts from one run to the next.
	kept := filepath.Join(os.Getenv("WORK"), ".hosts")
	if earlier, _ := os.ReadFile(kept); !slices.Contains(hosts, "--with") {
		hosts = append(hosts, strings.Fields(string(earlier))...)
	}
	if err := os.WriteFile(kept, []byte(strings.Join(hosts, " ")), 0o600); err != nil {
		return 99
	}
	if slices.Contains(hosts, "--with") {
		worker.Args = worker.Args[:3]
	}
	worker.Args = append(worker.Args, hosts...)
	client := exec.Command(filepath.Base(os.Args[0]), append(os.Args[1:], "--engine=temporal", queue)...)
	client.Stdin, client.Stdout, client.Stderr, client.Env = os.Stdin, os.Stdout, os.Stderr, append(os.Environ(), withWorkerVariable+"=")
	for _, command := range []*exec.Cmd{worker, client} {
		temporaltest.EndWithTest(command)
		if err := command.Start(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 99
		}
	}
	// The client's status is the result, and the worker is killed.
	_, _, _ = client.Wait(), worker.Process.Kill(), worker.Wait()
	return client.ProcessState.ExitCode()
}
