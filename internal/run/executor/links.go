package executor

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/partitura/partitura/internal/run/child"
	"github.com/partitura/partitura/internal/run/inventory"
)

// By default sshd allows 10 sessions on a connection (MaxSessions), and 10
// connections that have not logged in (MaxStartups). These leave room for a
// master's own session, for one that is closing, and for other clients.
const (
	maxSessions = 8
	maxStartups = 5
)

// links are the connections that operations share. The zero value is ready to use.
type links struct {
	mutex   sync.Mutex
	masters map[inventory.Connection][]*master
	// doors has a token for each login that is under way, by the first server on its way.
	doors map[string]chan struct{}
}

// master is one connection to a host. It ends when its standard input closes, and so with the runner.
type master struct {
	// sessions belongs to the mutex of links.
	sessions int
	// turn is held while the master is looked at or started.
	turn   chan struct{}
	folder string
	cancel context.CancelFunc
	ended  chan struct{}
}

// take returns the options for ssh to open one session, through a master where that can be.
func (l *links) take(ctx context.Context, connection inventory.Connection) (options []string, release func(), err error) {
	options = sshOptions(connection)
	if runtime.GOOS == "windows" {
		// OpenSSH has no ControlMaster there.
		return options, func() {}, nil
	}
	m, door := l.reserve(connection, connection.Route().FirstServer)
	release = func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		m.sessions--
	}
	err = holding(ctx, m.turn, func() (err error) {
		if !m.isRunning() {
			m.stop()
			err = holding(ctx, door, func() error { return m.start(ctx, connection) })
		}
		if err != nil {
			m.stop()
		}
		options = append(options, "-oControlMaster=no", m.socketOption())
		return err
	})
	if err != nil {
		release()
	}
	return options, release, err
}

// reserve counts a session on a master that has room for it, which may be a new one.
func (l *links) reserve(connection inventory.Connection, firstServer string) (m *master, door chan struct{}) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.masters == nil {
		l.masters, l.doors = map[inventory.Connection][]*master{}, map[string]chan struct{}{}
	}
	if l.doors[firstServer] == nil {
		l.doors[firstServer] = make(chan struct{}, maxStartups)
	}
	at := slices.IndexFunc(l.masters[connection], func(m *master) bool { return m.sessions < maxSessions })
	if at < 0 {
		at = len(l.masters[connection])
		l.masters[connection] = append(l.masters[connection], &master{turn: make(chan struct{}, 1)})
	}
	m = l.masters[connection][at]
	m.sessions++
	return m, l.doors[firstServer]
}

// holding does work while it holds one of a channel's places.
func holding(ctx context.Context, places chan struct{}, work func() error) error {
	select {
	case places <- struct{}{}:
		defer func() { <-places }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *links) close() {
	for _, masters := range l.masters {
		for _, m := range masters {
			m.stop()
		}
	}
}

// maxSocketPath leaves room for the suffix that ssh adds.
const maxSocketPath = 80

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
	child.Detach(command)
	messages := &tail{limit: MaxLog}
	command.Stderr, command.WaitDelay = messages, grace
	command.Cancel = func() error {
		child.KillGroup(command.Process)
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
		return unreached{connection.Hostname, explain(string(messages.kept), failure)}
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
