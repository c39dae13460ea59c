//go:build unix

package run_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/partitura/partitura/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"clout": func() { os.Exit(cli.Clout()) },
		"tosca": func() { os.Exit(cli.Tosca()) },
	})
}

// user works in a folder of their own, which operations know as $WORK.
type user struct {
	*testing.T
	folder string
}

func newUser(t *testing.T) user {
	t.Parallel()
	u := user{t, t.TempDir()}
	u.check(os.Mkdir(u.path("tmp"), 0o700))
	return u
}

func (u user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) path(name string) string {
	return filepath.Join(u.folder, name)
}

func (u user) write(name, content string) {
	u.Helper()
	u.check(os.WriteFile(u.path(name), []byte(content), 0o600))
}

func (u user) read(name string) string {
	content, _ := os.ReadFile(u.path(name))
	return string(content)
}

func (u user) command(line string, more ...string) *exec.Cmd {
	words := append(strings.Fields(line), more...)
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = u.folder, append(os.Environ(), "WORK="+u.folder, "TMPDIR="+u.path("tmp"))
	return command
}

// expect runs a command that must end with a status, and returns what it printed.
func (u user) expect(status int, line string, more ...string) (stdout, stderr string) {
	u.Helper()
	var out, messages bytes.Buffer
	command := u.command(line, more...)
	command.Stdout, command.Stderr = &out, &messages
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		u.Fatalf("%s: got %v, want status %d\n%s%s", line, err, status, &out, &messages)
	}
	return out.String(), messages.String()
}

func (u user) expectError(want, line string, more ...string) {
	u.Helper()
	if _, stderr := u.expect(1, line, more...); !strings.Contains(stderr, want) {
		u.Fatalf("%s: got %s\nwant %s", line, stderr, want)
	}
}

type report struct {
	Status  string
	Outputs map[string]any
	Nodes   []map[string]any
	Steps   []struct{ ID, Status, Log string }
}

func (u user) status(state string) (r report) {
	u.Helper()
	stdout, _ := u.expect(0, "clout status -f json --state", state)
	u.check(json.Unmarshal([]byte(stdout), &r))
	return r
}

// process is a run in the background, which prints events.
type process struct {
	*exec.Cmd
	events *bufio.Scanner
	stderr bytes.Buffer
}

type event struct{ Event, Step, Message string }

func (u user) start(line string) *process {
	u.Helper()
	p := &process{Cmd: u.command(line + " --events json")}
	stdout, err := p.StdoutPipe()
	u.check(err)
	p.events, p.Stderr = bufio.NewScanner(stdout), &p.stderr
	u.check(p.Start())
	u.Cleanup(func() { _ = p.Process.Kill() })
	return p
}

func (p *process) next() (e event, ok bool) {
	ok = p.events.Scan() && json.Unmarshal(p.events.Bytes(), &e) == nil
	return e, ok
}

func (p *process) finish() (events []event, status int) {
	for e, ok := p.next(); ok; e, ok = p.next() {
		events = append(events, e)
	}
	_ = p.Wait()
	return events, p.ProcessState.ExitCode()
}

func (u user) await(what string, holds func() bool) {
	u.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatal("waited in vain for " + what)
		}
	}
}

// isAlive does not count a zombie, which a container may never reap.
func isAlive(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// compileChains makes app.clout: on each host vmH a chain of nodes nH_I, each of which
// appends its name to the file "trace", and to the path that it gets from the one before.
func (u user) compileChains(hosts, length int, extra string) {
	u.write("op.sh", fmt.Sprintf("WORK='%s'\necho $TOSCA_NODE >>\"$WORK/trace\"\n%s\necho \"path=$before/$TOSCA_NODE\" >\"$TOSCA_OUTPUTS\"\n", u.folder, extra))
	template := "tosca_definitions_version: tosca_simple_yaml_1_3\n" +
		"node_types: {Link: {derived_from: tosca.nodes.SoftwareComponent, attributes: {path: {type: string}}}}\ntopology_template:\n  node_templates:\n"
	for host := range hosts {
		template += fmt.Sprintf("    vm%d: {type: Compute}\n", host)
		before, requirements := `""`, fmt.Sprintf("host: vm%d", host)
		for i := range length {
			template += fmt.Sprintf("    n%d_%d: {type: Link, requirements: [%s], interfaces: {Standard: {operations: {create: {implementation: op.sh, inputs: {before: %s}}}}}}\n",
				host, i, requirements, before)
			before, requirements = fmt.Sprintf("{get_attribute: [n%d_%d, path]}", host, i), fmt.Sprintf("host: vm%d, dependency: n%[1]d_%d", host, i)
		}
	}
	u.write("app.yaml", template+fmt.Sprintf("  outputs: {path: {value: {get_attribute: [n0_%d, path]}}}\n", length-1))
	u.expect(0, "tosca compile app.yaml -o app.clout -f cbor")
}
