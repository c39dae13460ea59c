package executor

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/run/inventory"
)

// SSH is the user's own ssh program, so that their configuration, agent,
// certificates and jump hosts work, and work the same for Ansible.

// bootstrap is the only command line that a host sees. It unpacks a job of the
// given size from standard input, which stays open for the wrapper to watch.
const bootstrap = `exec sh -c 'd=$(mktemp -d "${TMPDIR:-/tmp}/clout.XXXXXXXX") || exit; ` +
	`cd "$d" && head -c %d | tar -xmof - && exec sh ./run; rm -rf "$d"; exit 1'`

// sshFailed is the status of ssh's own failures.
const sshFailed = 255

func (e *Executor) runRemotely(ctx context.Context, j *job, connection inventory.Connection) (result Result, err error) {
	size, err := j.archiveSize()
	if err != nil {
		return Result{}, err
	}
	err = e.withSession(ctx, connection, func(options []string) error {
		s := j.supervise(sshCommand(ctx, connection, options, fmt.Sprintf(bootstrap, size)), j.writeArchive)
		result = s.Result
		exit, _ := errors.AsType[*exec.ExitError](s.ended)
		switch reason := explain(s.messages, s.ended); {
		case !errors.Is(s.err, errNoReport):
			return s.err
		case exit == nil || exit.ExitCode() != sshFailed:
			return fmt.Errorf("cannot run it on %s: %s", connection.Hostname, reason)
		case s.hasBegun:
			return fmt.Errorf("the connection to %s was lost: %s", connection.Hostname, reason)
		default:
			return unreached{connection.Hostname, reason}
		}
	})
	return result, err
}

// unreached is the failure of a connection before anything ran over it.
type unreached struct {
	host, reason string
}

func (u unreached) Error() string {
	return fmt.Sprintf("cannot connect to %s: %s", u.host, u.reason)
}

// mayPass is false where another attempt would only be refused again, and might lock the user out.
func (u unreached) mayPass() bool {
	lasting := []string{"Permission denied", "Host key verification failed", "Could not resolve", "Too many authentication", "Bad configuration", "bad configuration"}
	return !slices.ContainsFunc(lasting, func(words string) bool { return strings.Contains(u.reason, words) })
}

// connectAttempts spreads over about 4 seconds.
const connectAttempts = 4

// withSession calls use with the options for ssh to open one session on a
// host. It tries again, for a while, as long as the host is unreached.
func (e *Executor) withSession(ctx context.Context, connection inventory.Connection, use func(options []string) error) error {
	for attempt := 1; ; attempt++ {
		options, release, err := e.links.take(ctx, connection)
		if err == nil {
			err = use(options)
			release()
		}
		if failure, ok := errors.AsType[unreached](err); !ok || !failure.mayPass() || attempt == connectAttempts {
			return err
		}
		// Those that were turned away together must not come back together.
		pause := 200 * time.Millisecond << attempt
		select {
		case <-time.After(pause + rand.N(pause/2)):
		case <-ctx.Done():
			return err
		}
	}
}

func sshCommand(ctx context.Context, connection inventory.Connection, options []string, remote string) *exec.Cmd {
	return exec.CommandContext(ctx, "ssh", slices.Concat(options, []string{"-T", "--", connection.Hostname, remote})...)
}

func sshOptions(c inventory.Connection) []string {
	options := []string{
		"-oBatchMode=yes", "-oStrictHostKeyChecking=yes", "-oConnectTimeout=30", "-oServerAliveInterval=15",
		"-oServerAliveCountMax=4", "-oLogLevel=ERROR", "-oRemoteCommand=none",
	}
	if c.User != "" {
		options = append(options, "-oUser="+c.User)
	}
	if c.Port != "" {
		options = append(options, "-oPort="+c.Port)
	}
	if c.Key != "" {
		options = append(options, "-oIdentitiesOnly=yes", pathOption("IdentityFile", c.Key))
	}
	if c.KnownHosts != "" {
		options = append(options, pathOption("UserKnownHostsFile", c.KnownHosts))
	}
	return options
}

func pathOption(name, path string) string {
	return fmt.Sprintf(`-o%s="%s"`, name, strings.NewReplacer("%", "%%", `"`, `\"`).Replace(filepath.ToSlash(path)))
}
