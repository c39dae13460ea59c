//go:build unix

package executor_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/base/checksum"
	"github.com/partitura/partitura/internal/dev/sshtest"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
)

const awkward = "a 'b' \"c\" $(touch x) `d` \\n {{ 1 + 1 }} é\n\n"

type bench struct {
	*testing.T
	*executor.Executor
	files  *executor.Files
	server *sshtest.Server
}

func newBench(t *testing.T, remote bool) bench {
	t.Parallel()
	return serialBench(t, remote)
}

func serialBench(t *testing.T, remote bool) bench {
	b := bench{T: t, files: &executor.Files{Extra: map[string][]byte{}, Folder: t.TempDir()}}
	hosts := &inventory.Inventory{Local: true}
	if remote {
		b.server = sshtest.Start(t)
		hosts, _ = inventory.Read("inventory.yaml", b.server.Inventory("vm"))
	}
	b.Executor = executor.New(b.files, hosts)
	t.Cleanup(b.Close)
	return b
}

func (b bench) Run(ctx context.Context, request executor.Request) executor.Result {
	return b.Executor.Run(ctx, request)
}

func everywhere(t *testing.T, test func(b bench)) {
	t.Parallel()
	t.Run("local", func(t *testing.T) { test(newBench(t, false)) })
	t.Run("ssh", func(t *testing.T) { test(newBench(t, true)) })
}

func (b bench) file(path, content string) executor.File {
	digest := executor.Digest([]byte(content))
	b.files.Extra[digest] = []byte(content)
	return executor.File{Path: path, Digest: digest}
}

func (b bench) request(kind executor.Kind, source string, inputs ...executor.Input) executor.Request {
	const program = "my scripts/it's"
	return executor.Request{Host: inventory.Host{Name: "vm"}, Kind: kind, Program: program, Files: []executor.File{b.file(program, source)}, Inputs: inputs}
}

func (b bench) expect(request executor.Request, want executor.Result) {
	b.Helper()
	want.Address = "127.0.0.1"
	if got := b.Run(b.Context(), request); got != want {
		b.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func (b bench) await(what string, holds func() bool) {
	b.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatal("waited in vain for " + what)
		}
	}
}

func (b bench) awaitProcess(file string) (pid int) {
	b.await("the script to start", func() bool {
		text, _ := os.ReadFile(file)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	})
	return pid
}

// isAlive does not count a zombie, which a container may never reap.
func isAlive(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func TestScripts(t *testing.T) {
	everywhere(t, func(b bench) {
		request := b.request(executor.Shell, `. "$(dirname "$0")/../lib/say.sh"; say; cat "$file" "$placed"; printf %s "$my_text" >"$TOSCA_OUTPUTS"; echo oh >&2`,
			executor.Input{Name: "my-text", Text: awkward}, executor.Input{Name: "file", Text: executor.WorkFolder + "/large"},
			executor.Input{Name: "placed", Text: filepath.Join(b.files.Folder, "new", "copy")})
		if err := os.WriteFile(filepath.Join(b.files.Folder, "large"), []byte("large\n"), 0o600); err != nil {
			b.Fatal(err)
		}
		large := executor.File{Path: "large", Digest: executor.Digest([]byte("large\n")), Place: request.Inputs[2].Text}
		request.Files = append(request.Files, b.file("lib/say.sh", "say() { echo hello; }"), large)
		b.expect(request, executor.Result{Log: "hello\nlarge\nlarge\noh\n", Outputs: awkward})

		b.expect(b.request(executor.Shell, "echo bye; exit 255"), executor.Result{Log: "bye\n", Failure: "exit status 255"})
		b.expect(b.request(executor.Executable, "#!/bin/sh -e\nfalse\necho on"), executor.Result{Failure: "exit status 1"})
		b.expect(b.request(executor.Executable, "#!absent\n"), executor.Result{Log: "absent is not installed\n", Failure: "exit status 127"})
		b.expect(executor.Request{Host: request.Host}, executor.Result{})

		folder := strings.TrimSpace(b.Run(b.Context(), b.request(executor.Shell, "pwd")).Log)
		if _, err := os.Stat(folder); err == nil || !filepath.IsAbs(folder) {
			b.Errorf("the work folder %q is left", folder)
		}
		long := b.Run(b.Context(), b.request(executor.Shell, "seq 100000")).Log
		if len(long) > executor.MaxLog+10 || !strings.HasPrefix(long, "[…]\n") || !strings.HasSuffix(long, "\n100000\n") {
			b.Errorf("a long log has %d bytes", len(long))
		}
		testenv.Program(b, "python3")
		b.expect(b.request(executor.Python, "import os\nprint(os.environ['a'], end='')", executor.Input{Name: "a", Text: awkward}), executor.Result{Log: awkward})
	})
}

func TestRefusals(t *testing.T) {
	b := newBench(t, false)
	b.expect(b.request(executor.Shell, "", executor.Input{Name: "a-b"}, executor.Input{Name: "a.b"}), executor.Result{Failure: `the inputs "a-b" and "a.b" would both be the variable a_b`})
	b.expect(b.request(executor.Shell, "", executor.Input{Name: "a", Text: "\x00"}), executor.Result{Failure: `input "a" has a NUL character, which an environment variable cannot hold`})
	b.expect(b.request(executor.Shell, `seq 300000 >"$TOSCA_OUTPUTS"`), executor.Result{Failure: "its outputs are larger than 1 MiB"})
	b.expect(executor.Request{Kind: executor.Shell, Files: []executor.File{b.file("../x", "")}}, executor.Result{Failure: `the file "../x" is outside the template's folder`})
	changed := filepath.Join(b.files.Folder, "changed")
	if err := os.WriteFile(changed, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	b.expect(executor.Request{Kind: executor.Shell, Files: []executor.File{{Path: "changed", Digest: "sha256:0"}}}, executor.Result{Failure: "the file " + changed + " has changed since the Clout was compiled"})
}

func TestServerOutlivesItsOperation(t *testing.T) {
	everywhere(t, func(b bench) {
		file := filepath.Join(b.TempDir(), "pid")
		b.expect(b.request(executor.Shell, `(until [ -e "$file.go" ]; do sleep 0.1; done; seq 100000 && : >"$file.printed"; exec sleep 60) & echo $! >"$file"`,
			executor.Input{Name: "file", Text: file}), executor.Result{})
		pid := b.awaitProcess(file)
		b.Close()
		_ = os.WriteFile(file+".go", nil, 0o600)
		b.await("the server to print", func() bool {
			_, err := os.Stat(file + ".printed")
			return err == nil
		})
		_ = syscall.Kill(pid, syscall.SIGKILL)
	})
}

// stop ends an operation whose child ignores SIGTERM, and waits for that child to go.
func (b bench) stop(ctx context.Context, stop func()) executor.Result {
	file := filepath.Join(b.TempDir(), "pid")
	request := b.request(executor.Shell, `echo started; sh -c 'trap "" TERM; echo $$ >"$file"; exec sleep 60' & wait`, executor.Input{Name: "file", Text: file})
	done := make(chan executor.Result)
	go func() { done <- b.Run(ctx, request) }()
	pid := b.awaitProcess(file)
	stop()
	result := <-done
	b.await("the child to end", func() bool { return !isAlive(pid) })
	return result
}

func TestStopping(t *testing.T) {
	everywhere(t, func(b bench) {
		if result := b.stop(context.WithCancel(b.Context())); result.Failure != "it was stopped" || !strings.HasPrefix(result.Log, "started\n") {
			b.Errorf("got %+v", result)
		}
		request := b.request(executor.Shell, "sleep 60")
		request.Timeout = 200 * time.Millisecond
		if result := b.Run(b.Context(), request); result.Failure != "it timed out after 200ms" {
			b.Errorf("got %+v", result)
		}
	})
}

func TestDroppedConnection(t *testing.T) {
	b := newBench(t, true)
	if result := b.stop(t.Context(), b.server.Drop); !strings.HasPrefix(result.Failure, "the connection to 127.0.0.1 was lost") {
		t.Errorf("got %+v", result)
	}
	b.expect(b.request(executor.Shell, "echo back"), executor.Result{Log: "back\n"})
}

func TestHostKeyIsChecked(t *testing.T) {
	b := newBench(t, true)
	if err := os.WriteFile(b.server.KnownHosts, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if result := b.Run(t.Context(), b.request(executor.Shell, "true")); !strings.Contains(result.Failure, "Host key verification failed") {
		t.Errorf("got %+v", result)
	}
}

func TestAgent(t *testing.T) {
	server := sshtest.Start(t)
	socket := filepath.Join(t.TempDir(), "agent")
	agent := exec.Command(testenv.Program(t, "ssh-agent"), "-D", "-a", socket)
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = agent.Process.Kill()
		_ = agent.Wait()
	})
	t.Setenv("SSH_AUTH_SOCK", socket)
	hosts, _ := inventory.Read("inventory.yaml", []byte("computes: {vm: {ssh: '"+server.Destination+"', known_hosts: '"+server.KnownHosts+"'}}"))
	b := bench{T: t, files: &executor.Files{Extra: map[string][]byte{}}}
	b.Executor = executor.New(b.files, hosts)
	defer b.Close()
	b.await("the agent", func() bool { return exec.Command("ssh-add", server.Key).Run() == nil })
	b.expect(b.request(executor.Shell, "echo in"), executor.Result{Log: "in\n"})
}

func TestLinesComeAsTheyArePrinted(t *testing.T) {
	everywhere(t, func(b bench) {
		heard := filepath.Join(b.TempDir(), "heard")
		request := b.request(executor.Shell, `printf 'one\ntw'; until [ -e "$heard" ]; do sleep 0.05; done
			echo o >/dev/stderr; head -c 70000 /dev/zero | tr '\0' x; printf '\nlast'`, executor.Input{Name: "heard", Text: heard})
		var batches []string
		request.Watch = func(lines string) {
			batches = append(batches, lines)
			_ = os.WriteFile(heard, nil, 0o600)
		}
		result := b.Run(b.Context(), request)
		if got := strings.Join(batches, ""); result.Failure != "" || batches[0] != "one\n" || got != "one\ntwo\n[…]\nlast" {
			b.Errorf("got %q, and the failure %q", batches, result.Failure)
		}
	})
}

func TestScriptSavedOnWindows(t *testing.T) {
	b := newBench(t, false)
	request := b.request(executor.Executable, "\ufeff#!/bin/sh\r\n. ./lib.sh\r\n. lib/more.sh\r\necho \"$word$more\"\r\ncat kept.sh data.txt\r\n")
	artifact := b.file("kept.sh", "a\r\n")
	artifact.IsArtifact = true
	request.Files = append(request.Files, b.file("lib.sh", "word=hello\r\n"), artifact, b.file("data.txt", "b\r\n"),
		b.folder("lib", map[string]string{"more.sh": "more=!\r\n"}))
	b.expect(request, executor.Result{Log: "hello!\na\r\nb\r\n"})
}

func (b bench) folder(path string, contents map[string]string) executor.File {
	listing := map[string]string{}
	for name, content := range contents {
		if listing[name] = ""; !strings.HasSuffix(name, "/") {
			listing[name] = b.file(name, content).Digest
		}
	}
	text, _ := json.Marshal(listing)
	folder := b.file(path, string(text))
	folder.IsFolder = true
	return folder
}

func TestFolderIsLent(t *testing.T) {
	everywhere(t, func(b bench) {
		place := b.TempDir()
		if err := os.WriteFile(filepath.Join(place, "mine"), nil, 0o600); err != nil {
			b.Fatal(err)
		}
		site, single := b.folder("site", map[string]string{"a": "1", "deep/b": "2", "empty/": ""}), b.file("c", "3")
		site.Place, site.IsLent, single.Place, single.IsLent = place, true, place, true
		request := b.request(executor.Shell, `cd "$place"; cat a deep/b c; ls -d empty; exit 3`, executor.Input{Name: "place", Text: place})
		request.Files = append(request.Files, site, single)
		b.expect(request, executor.Result{Log: "123empty\n", Failure: "exit status 3"})
		if left, _ := filepath.Glob(place + "/*"); len(left) != 1 || filepath.Base(left[0]) != "mine" {
			b.Errorf("the place holds %q", left)
		}
	})
}

func TestChecksumOfAFileOfTheHost(t *testing.T) {
	b := newBench(t, false)
	script := filepath.Join(t.TempDir(), "script.sh")
	if err := os.WriteFile(script, []byte("echo ran"), 0o600); err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]executor.Result{
		"echo ran": {Log: "ran\n"},
		"other":    {Log: script + " does not match its checksum\n", Failure: "exit status 1"},
	} {
		sum := checksum.Sum{Algorithm: "sha256", Hex: strings.TrimPrefix(executor.Digest([]byte(content)), "sha256:")}
		b.expect(executor.Request{Kind: executor.Shell, Program: script, Checksums: map[string]checksum.Sum{script: sum}}, want)
	}
}

// Each operation waits for all the others, so they need more sessions at once than one connection has.
func TestMoreOperationsThanSessions(t *testing.T) {
	b := newBench(t, true)
	const count = 20
	request := b.request(executor.Shell, `: >"$meeting/$$"; until [ $(ls "$meeting" | wc -l) = 20 ]; do sleep 0.5; done`, executor.Input{Name: "meeting", Text: t.TempDir()})
	var running sync.WaitGroup
	for range count {
		running.Go(func() { b.expect(request, executor.Result{}) })
	}
	if running.Wait(); b.server.Connections() != 3 {
		t.Errorf("there were %d connections", b.server.Connections())
	}
}

func TestConnectionIsTriedAgain(t *testing.T) {
	b := newBench(t, true)
	b.server.Refuse(2)
	b.expect(b.request(executor.Shell, "echo in"), executor.Result{Log: "in\n"})
}
