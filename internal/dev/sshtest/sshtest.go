// Package sshtest starts a real sshd on loopback, for tests.
package sshtest

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"sync"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// Server accepts the current user, with a key of its own.
type Server struct {
	// Destination is USER@HOST:PORT. Key and KnownHosts are files.
	Destination, Key, KnownHosts string

	mutex       sync.Mutex
	connections []net.Conn
	refusals    int
}

// Start serves until the test ends. Each connection gets an sshd in inetd
// mode, so no port has to be guessed and no daemon can be left behind.
func Start(tb testing.TB) *Server {
	tb.Helper()
	sshd, keygen := testenv.Program(tb, "/usr/sbin/sshd"), testenv.Program(tb, "ssh-keygen")
	testenv.Program(tb, "ssh")
	check := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	if os.Geteuid() == 0 {
		// Run by root, sshd wants the folder that its service would make.
		check(os.MkdirAll("/run/sshd", 0o755))
	}
	folder := tb.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	for _, name := range []string{"host", "id"} {
		check(exec.Command(keygen, "-q", "-t", "ed25519", "-N", "", "-f", in(name)).Run())
	}
	// An empty home keeps the user's login scripts out of the test.
	check(os.WriteFile(in("config"), fmt.Appendf(nil, `HostKey %q
AuthorizedKeysFile %q
PasswordAuthentication no
KbdInteractiveAuthentication no
KexAlgorithms curve25519-sha256
UsePAM no
StrictModes no
SetEnv "HOME=%s"
Subsystem sftp internal-sftp
`, in("host"), in("id.pub"), folder), 0o600))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	current, err := user.Current()
	check(err)
	hostKey, err := os.ReadFile(in("host.pub"))
	check(err)
	s := &Server{Destination: current.Username + "@" + listener.Addr().String(), Key: in("id"), KnownHosts: in("known")}
	check(os.WriteFile(s.KnownHosts, fmt.Appendf(nil, "[127.0.0.1]:%d %s", listener.Addr().(*net.TCPAddr).Port, hostKey), 0o600))

	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			s.mutex.Lock()
			if s.connections = append(s.connections, connection); s.refusals > 0 {
				s.refusals--
				connection.Close()
			}
			s.mutex.Unlock()
			serving.Go(func() { serve(connection, exec.Command(sshd, "-i", "-e", "-f", in("config"))) })
		}
	})
	tb.Cleanup(func() {
		listener.Close()
		s.Drop()
		serving.Wait()
	})
	return s
}

func serve(connection net.Conn, sshd *exec.Cmd) {
	defer connection.Close()
	stdin, err := sshd.StdinPipe()
	if err != nil {
		return
	}
	sshd.Stdout = connection
	go func() {
		_, _ = io.Copy(stdin, connection)
		stdin.Close()
	}()
	_ = sshd.Run()
}

// Drop cuts the connections that are open.
func (s *Server) Drop() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, connection := range s.connections {
		connection.Close()
	}
	s.connections = nil
}

// Refuse closes so many of the next connections at once, as a busy sshd does.
func (s *Server) Refuse(count int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.refusals = count
}

// Connections counts those made since the last Drop.
func (s *Server) Connections() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.connections)
}

// Inventory returns an inventory that binds one compute to the server.
func (s *Server) Inventory(compute string) []byte {
	return fmt.Appendf(nil, "computes: {%q: {ssh: %q, key: %q, known_hosts: %q}}\n", compute, s.Destination, s.Key, s.KnownHosts)
}
