//go:build unix

package run_test

import (
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/dev/sshtest"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/run/state"
)

const install = "clout run install app.clout --state state --local"

// finished returns the nodes whose operation the state has as succeeded.
func (u user) finished() (nodes []string) {
	store, err := state.Read(u.path("state"))
	u.check(err)
	for _, fact := range store.State.Facts.All() {
		if fact.Attributes.Has("path") {
			nodes = append(nodes, fact.Of.Name())
		}
	}
	return nodes
}

func TestKilledAtRandomMoments(t *testing.T) {
	u := newUser(t)
	u.compileChains(3, 12, "")
	u.expect(0, "clout run install app.clout --state whole --local")
	want, kills := u.status("whole"), 0
	for seed := uint64(0); kills < 60; seed++ {
		random := rand.New(rand.NewPCG(seed, 7))
		u.check(os.RemoveAll(u.path("state")))
		var finished []string
		for status := -1; status != 0; {
			u.write("trace", "")
			p := u.start(install)
			// With no event to wait for, it dies while it plans, or opens or creates the state.
			pause, told := 4*time.Millisecond, []event{}
			if random.IntN(5) == 0 {
				pause = 150 * time.Millisecond
			} else {
				for range 1 + random.IntN(25) {
					e, _ := p.next()
					told = append(told, e)
				}
			}
			time.Sleep(time.Duration(random.Int64N(int64(pause))))
			_ = p.Process.Kill()
			var rest []event
			if rest, status = p.finish(); status > 0 {
				t.Fatalf("seed %d: status %d: %s", seed, status, &p.stderr)
			} else if status < 0 {
				kills++
			}
			for _, node := range strings.Fields(u.read("trace")) {
				if slices.Contains(finished, node) {
					t.Fatalf("seed %d: %s had finished, and ran again", seed, node)
				}
			}
			now := u.finished()
			for _, e := range append(told, rest...) {
				if node, isOperation := strings.CutSuffix(e.Step, ".create"); isOperation && e.Event == "step-succeeded" {
					finished = append(finished, node)
				}
			}
			for _, node := range finished {
				if !slices.Contains(now, node) {
					t.Fatalf("seed %d: %s had finished, and the state has lost it", seed, node)
				}
			}
			finished = now
		}
		if got := u.status("state"); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %+v\nwant %+v", seed, got, want)
		}
	}
}

// hang makes n0_1 wait on a child, until there is a file "go".
const hang = `echo working
[ $TOSCA_NODE != n0_1 ] || [ -e "$WORK/go" ] || { sleep 600 & echo $! >"$WORK/pid"; wait; }`

func (u user) startHanging(line string) (p *process, child int) {
	p = u.start(line)
	u.await("the operation to start", func() bool {
		child, _ = strconv.Atoi(strings.TrimSpace(u.read("pid")))
		return child != 0
	})
	return p, child
}

func (u user) resumeHanging(line string) (stderr string) {
	u.write("go", "")
	stdout, stderr := u.expect(0, line)
	if trace := u.read("trace"); trace != "n0_0\nn0_1\nn0_1\nn0_2\n" || stdout != "path: /n0_0/n0_1/n0_2\n" {
		u.Errorf("got the trace %q and the outputs %q", trace, stdout)
	}
	return stderr
}

func TestStoppedBySignal(t *testing.T) {
	for signal, wantStatus := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUser(t)
			u.compileChains(1, 3, hang)
			p, child := u.startHanging(install)
			u.expectError("another run is using this state", install)
			if live := u.status("state"); live.Status != "running" || live.Nodes[2]["state"] != "creating" {
				t.Errorf("during the run, the status is %+v", live)
			}
			u.check(p.Process.Signal(signal))
			if _, status := p.finish(); status != wantStatus {
				t.Errorf("the exit status is %d: %s", status, &p.stderr)
			}
			u.await("the operation's child and files to go", func() bool {
				left, _ := os.ReadDir(u.path("tmp"))
				return !isAlive(child) && len(left) == 0
			})
			if status := u.status("state").Status; status != "interrupted" {
				t.Errorf("the run is %s", status)
			}
			if stderr := u.resumeHanging(install); !strings.Contains(stderr, "n0_1.create: it was in flight") {
				t.Errorf("no notice in %s", stderr)
			}
		})
	}
}

func TestDroppedConnection(t *testing.T) {
	u := newUser(t)
	server := sshtest.Start(t)
	u.write("hosts.yaml", string(server.Inventory("vm0")))
	u.compileChains(1, 3, hang)
	const line = "clout run install app.clout --state state --with inventory=hosts.yaml"
	p, child := u.startHanging(line)
	server.Drop()
	if _, status := p.finish(); status != 1 || !strings.Contains(p.stderr.String(), `step "n0_1.create" failed on vm0: the connection to 127.0.0.1 was lost`) {
		t.Errorf("status %d: %s", status, &p.stderr)
	}
	u.await("the operation's child to end", func() bool { return !isAlive(child) })
	u.resumeHanging(line)
}

// A limit on the size of files fails a write as a full disk does, and needs no privileges.
func TestFullDisk(t *testing.T) {
	u := newUser(t)
	u.compileChains(1, 30, "head -c 60000 /dev/zero | tr '\\0' x")
	// Without its scripts, the Clout's size does not change with the library's.
	u.write("strip.js", "delete require('partitura').clout.metadata.puccini.scriptlets")
	u.expect(0, "clout exec ./strip.js app.clout -o app.clout")
	limited := func(kibibytes int64) string {
		return "ulimit -f " + strconv.FormatInt(kibibytes, 10) + "; exec " + install
	}
	bash := testenv.Program(t, "bash") + " -c"
	for _, kibibytes := range []int64{1, 40} {
		u.expectError("cannot write the state", bash, limited(kibibytes))
		if u.read("trace") != "" {
			t.Fatal("an operation ran that could not be recorded")
		}
	}
	u.expectError("cannot write the state", bash, limited(1100))
	finished := u.finished()
	if len(finished) == 0 {
		t.Fatal("the disk was full before the first step")
	}
	u.write("trace", "")
	u.expect(0, install)
	if again := strings.Fields(u.read("trace")); len(again) != 30-len(finished) || slices.Contains(finished, again[0]) {
		t.Errorf("%v had finished, and then %v ran", finished, again)
	}
}

func TestDamagedState(t *testing.T) {
	u := newUser(t)
	u.compileChains(1, 3, hang)
	p, _ := u.startHanging(install)
	u.check(p.Process.Signal(syscall.SIGINT))
	p.finish()
	damaged := strings.ReplaceAll(u.read("state/state.db"), "/n0_0", "/n0_9")
	u.write("state/state.db", damaged)
	u.expectError("state.db: error[damaged-state]: the state is damaged", "clout status --state state")
	u.expectError("move this file away", install)
	if u.read("state/state.db") != damaged {
		t.Error("the damaged file was written to")
	}
	u.check(os.Remove(u.path("state/state.db")))
	if stderr := u.resumeHanging(install); !strings.Contains(stderr, "rebuilt from its journal") {
		t.Errorf("no notice in %s", stderr)
	}
}

// Each folder in testdata/state is a run that a released format has stored, killed in its second operation.
func TestReleasedStatesResume(t *testing.T) {
	for format := 1; format <= state.Format; format++ {
		for _, lost := range []string{"nothing", "state.db", "journal"} {
			t.Run(strconv.Itoa(format)+" without "+lost, func(t *testing.T) {
				u := newUser(t)
				u.check(os.CopyFS(u.folder, os.DirFS(filepath.Join(testenv.Root(t), "testdata", "state", strconv.Itoa(format)))))
				u.check(os.RemoveAll(u.path("state/" + lost)))
				before := u.status("state")
				if before.Status != "interrupted" || !reflect.DeepEqual(before.Nodes[1]["attributes"], map[string]any{"port": 5432.0}) || before.Steps[2].Log != "creating db\n" {
					t.Errorf("the status is %+v", before)
				}
				if stdout, _ := u.expect(0, install); stdout != "endpoint: \"127.0.0.1:5432\"\n" {
					t.Errorf("the outputs are %s", stdout)
				}
				u.expect(0, "clout run update app.clout --state state --local -i greeting=bye")
				u.expect(0, "clout run uninstall app.clout --state state --local")
				if got, want := u.read("trace"), "app Standard.configure hi 5432\napp Standard.configure bye 5432\ndb Standard.delete\n"; got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
}

// testdata/state/1-later has the journals of a deployment that is installed, and of one whose update has failed.
func TestFormat1GetsARecord(t *testing.T) {
	for name, c := range map[string]struct{ flags, trace string }{
		"installed":     {"app.clout", ""},
		"failed-update": {"--deployed --yes", "app Standard.delete\napp Standard.create 1\napp Standard.start\napp Configure.add_target\n"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.check(os.CopyFS(u.folder, os.DirFS(filepath.Join(testenv.Root(t), "testdata", "state", "1-later"))))
			packed, err := gzip.NewReader(strings.NewReader(u.read(name + ".journal.gz")))
			u.check(err)
			journal, err := io.ReadAll(packed)
			u.check(errors.Join(err, os.Mkdir(u.path("state"), 0o700)))
			u.write("state/journal", string(journal))

			u.expect(0, "tosca compile app.yaml -o app.clout")
			u.expect(0, "clout run update --state state --local "+c.flags)
			if strings.Contains(u.read("state/journal")+u.read("state/state.db"), "sample-only") {
				t.Error("the state has the password in the clear")
			}
			u.expect(0, "clout status --state state --run 1")
			u.expect(0, "clout diff app.clout --state state --exit-code")
			u.expect(0, "clout run uninstall --deployed --state state")
			const uninstall = "app Configure.remove_target\napp Standard.stop\napp Standard.delete\ndb Standard.stop\ndb Standard.delete\n"
			if got := u.read("trace"); got != c.trace+uninstall {
				t.Errorf("got %q, want %q", got, c.trace+uninstall)
			}
		})
	}
}
