//go:build unix

package run_test

import (
	"fmt"
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// fleet is examples/fleet, installed: real servers behind a real HAProxy.
type fleet struct {
	user
	url string
}

func installFleet(t *testing.T) fleet {
	testenv.Program(t, "python3")
	testenv.Program(t, "/usr/sbin/haproxy")
	u := newUser(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	u.check(err)
	port := listener.Addr().(*net.TCPAddr).Port
	u.check(listener.Close())
	u.expect(0, "tosca compile --strict -o fleet.clout", filepath.Join(testenv.Root(t), "examples", "fleet", "service.yaml"))
	t.Cleanup(func() { _ = u.command("clout run uninstall --deployed --state state --force").Run() })
	u.expect(0, "clout run install fleet.clout --state state --local", "-i", "folder="+u.path("fleet"), "-i", fmt.Sprint("port=", port))
	url, _ := u.expect(0, "clout outputs url --state state")
	return fleet{u, strings.TrimSpace(url)}
}

// serves asks the balancer often enough to hear from each server.
func (f fleet) serves(want ...string) {
	f.Helper()
	var pages []string
	for range 3 * len(want) {
		page, err := fetch(f.url)
		f.check(err)
		pages = append(pages, strings.TrimSpace(page))
	}
	if pages = slices.Compact(slices.Sorted(slices.Values(pages))); !slices.Equal(pages, want) {
		f.Fatalf("the balancer serves %q, want %q", pages, want)
	}
}

// underLoad runs a command while two clients send requests, of which none may fail.
func (f fleet) underLoad(status int, line string) (stderr string) {
	f.Helper()
	var (
		clients  sync.WaitGroup
		isOver   atomic.Bool
		requests atomic.Int32
	)
	for range 2 {
		clients.Go(func() {
			for ; !isOver.Load(); time.Sleep(20 * time.Millisecond) {
				requests.Add(1)
				if page, err := fetch(f.url); err != nil || !regexp.MustCompile(`^release \d+ from`).MatchString(page) {
					f.Errorf("during %s, a request got %q, %v", line, page, err)
					return
				}
			}
		})
	}
	defer func() {
		isOver.Store(true)
		clients.Wait()
		f.Logf("%d requests during %s", requests.Load(), line)
	}()
	_, stderr = f.expect(status, line)
	return stderr
}

func TestRollingUpdatesKeepServing(t *testing.T) {
	f := installFleet(t)
	f.underLoad(0, "clout run update --deployed --state state -i release=2 -a batch=1")
	f.serves("release 2 from web0", "release 2 from web1")
	if stderr := f.underLoad(0, "clout run update --deployed --state state --replace web --yes -i release=3 -a batch=2 -a surge=1"); !strings.Contains(stderr, "web[2].delete") {
		t.Errorf("there was no spare:\n%s", stderr)
	}
	f.serves("release 3 from web0", "release 3 from web1")
}

func TestWholeLife(t *testing.T) {
	f := installFleet(t)
	f.expect(0, "clout check --state state")
	kept := f.read("fleet/web0/pid") + f.read("fleet/balancer/pid")

	pid, err := strconv.Atoi(strings.TrimSpace(f.read("fleet/web1/pid")))
	f.check(err)
	f.check(syscall.Kill(pid, syscall.SIGKILL))
	f.await("the server's end", func() bool { return !isAlive(pid) })
	if stdout, _ := f.expect(1, "clout check --state state"); !regexp.MustCompile(`web\[0\] +vm +passed\nweb\[1\] +vm +failed: .*nothing listens`).MatchString(stdout) {
		t.Fatalf("the check says\n%s", stdout)
	}
	f.expect(0, "clout run update --deployed --state state")
	f.serves("release 1 from web0", "release 1 from web1")

	f.underLoad(0, "clout notify web[0] Health.load --state state -a percent=95")
	f.serves("release 1 from web0", "release 1 from web1", "release 1 from web2")
	if f.read("fleet/web0/pid")+f.read("fleet/balancer/pid") != kept {
		t.Error("healing or scaling has restarted what was healthy")
	}

	f.underLoad(1, "clout run update --deployed --state state -i release=bad -a batch=1 -a patience=2")
	f.serves("release 1 from web1", "release 1 from web2")
	f.underLoad(0, "clout run update --to 7 --state state")
	f.serves("release 1 from web0", "release 1 from web1", "release 1 from web2")

	f.expect(0, "clout run uninstall --deployed --state state")
	if left, _ := filepath.Glob(f.path("fleet/*")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
