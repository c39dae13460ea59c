package executor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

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

func (e *Executor) runRemotely(ctx context.Context, j *job, connection inventory.Connection) (Result, error) {
	size, err := j.archiveSize()
	if err != nil {
		return Result{}, err
	}
	options, err := e.connect(ctx, connection)
	if err != nil {
		return Result{}, err
	}
	stdout, stderr, ended := supervise(sshCommand(ctx, connection, options, fmt.Sprintf(bootstrap, size)), j.writeArchive)
	result, err := j.readReport(stdout)
	if !errors.Is(err, errNoReport) {
		return result, err
	}
	if exit, ok := errors.AsType[*exec.ExitError](ended); ok && exit.ExitCode() == sshFailed {
		return result, fmt.Errorf("the connection to %s was lost: %s", connection.Hostname, explain(stderr, ended))
	}
	return result, fmt.Errorf("cannot run it on %s: %s", connection.Hostname, explain(stderr, ended))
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

// master is the one connection to a host, which its operations share. It ends
// when its standard input closes, and so with the runner.
type master struct {
	// turn is held while the master is looked at or started.
	turn   chan struct{}
	folder string
	cancel context.CancelFunc
	ended  chan struct{}
}

// maxSocketPath leaves room for the suffix that ssh adds.
const maxSocketPath = 80

// connect returns the options for ssh to reach a host, through its master where that can be.
func (e *Executor) connect(ctx context.Context, connection inventory.Connection) ([]string, error) {
	options := sshOptions(connection)
	if !canShareConnections {
		return options, nil
	}
	e.mutex.Lock()
	m := e.masters[connection]
	if m == nil {
		m = &master{turn: make(chan struct{}, 1)}
		e.masters[connection] = m
	}
	e.mutex.Unlock()

	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if !m.isRunning() {
		m.stop()
		if err := m.start(ctx, connection); err != nil {
			m.stop()
			return nil, fmt.Errorf("cannot connect to %s: %w", connection.Hostname, err)
		}
	}
	return append(options, "-oControlMaster=no", m.socketOption()), nil
}

func (m *master) socketOption() string {
	return pathOption("ControlPath", filepath.Join(m.folder, "s"))
}

func (m *master) isRunning() bool {
	select {
	case <-m.ended:
		return false
	default:
		return m.ended != nil
	}
}

func (m *master) start(ctx context.Context, connection inventory.Connection) (err error) {
	parent := os.TempDir()
	if len(parent)+len("/clout.0123456789/s") > maxSocketPath {
		parent = "/tmp"
	}
	if m.folder, err = os.MkdirTemp(parent, "clout."); err != nil {
		return err
	}
	const greeting = "clout-connected"
	life, cancel := context.WithCancel(context.Background())
	m.cancel = cancel
	options := append(sshOptions(connection), "-oControlMaster=yes", "-oControlPersist=no", m.socketOption())
	command := sshCommand(life, connection, options, "echo "+greeting+"; exec cat")
	detach(command)
	messages := &tail{limit: MaxLog}
	command.Stderr, command.WaitDelay = messages, grace
	command.Cancel = func() error {
		killGroup(command.Process)
		return nil
	}
	_, stdinErr := command.StdinPipe()
	stdout, stdoutErr := command.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, command.Start()); err != nil {
		return err
	}
	connected, ended := make(chan struct{}), make(chan struct{})
	m.ended = ended
	var failure error
	go func() {
		defer close(ended)
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if strings.HasSuffix(lines.Text(), greeting) {
				close(connected)
				break
			}
		}
		_, _ = io.Copy(io.Discard, stdout)
		failure = command.Wait()
	}()
	select {
	case <-connected:
		return nil
	case <-ended:
		return errors.New(explain(string(messages.kept), failure))
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *master) stop() {
	if m.cancel != nil {
		m.cancel()
	}
	if m.ended != nil {
		<-m.ended
	}
	os.RemoveAll(m.folder)
	m.folder, m.cancel, m.ended = "", nil, nil
}
