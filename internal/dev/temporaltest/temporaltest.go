// Package temporaltest starts a real Temporal server on loopback, for tests.
package temporaltest

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// Server is a development server.
type Server struct {
	Address string
	// KeyFile is for its clients and workers.
	KeyFile string

	tb        testing.TB
	folder    string
	arguments []string
	process   *exec.Cmd
	exited    chan struct{}
}

// Options are a server's. The zero value is ready to use.
type Options struct {
	// OnDisk lets it keep its data through a restart.
	OnDisk bool
	// Settings are dynamic configuration, as KEY=VALUE.
	Settings []string
}

// Start serves until the test ends.
func Start(tb testing.TB, options Options) *Server {
	tb.Helper()
	testenv.Program(tb, "temporal")
	s := &Server{tb: tb, folder: tb.TempDir(), arguments: []string{"server", "start-dev", "--headless", "--ip", "127.0.0.1"}}
	s.KeyFile = filepath.Join(s.folder, "key")
	s.check(os.WriteFile(s.KeyFile, []byte(rand.Text()+rand.Text()), 0o600))
	if options.OnDisk {
		s.arguments = append(s.arguments, "--db-filename", filepath.Join(s.folder, "temporal.db"))
	}
	for _, setting := range append([]string{"frontend.enableServerVersionCheck=false"}, options.Settings...) {
		s.arguments = append(s.arguments, "--dynamic-config-value", setting)
	}
	tb.Cleanup(s.Kill)
	s.start(func() {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		s.check(err)
		s.Address = listener.Addr().String()
		s.check(listener.Close())
	})
	return s
}

func (s *Server) check(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

// Settings returns the variables that lead a program to the server.
func (s *Server) Settings() []string {
	return []string{
		"TEMPORAL_ADDRESS=" + s.Address, "TEMPORAL_CONFIG_FILE=" + filepath.Join(s.folder, "none.toml"), "PARTITURA_KEY_FILE=" + s.KeyFile,
	}
}

// Environ returns this process's variables, with Settings for the user's own.
func (s *Server) Environ() []string {
	return append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TEMPORAL_") }), s.Settings()...)
}

// Kill ends the server with no warning.
func (s *Server) Kill() {
	if s.process != nil {
		// It may have exited by itself.
		_ = s.process.Process.Kill()
		<-s.exited
	}
}

// Usage returns what a server that was killed has used.
func (s *Server) Usage() *os.ProcessState {
	return s.process.ProcessState
}

// Restart starts a server that was killed, at the same address.
func (s *Server) Restart() {
	s.tb.Helper()
	s.start(func() {})
}

// start tries several times, as another program can take a port that was free.
func (s *Server) start(chooseAddress func()) {
	s.tb.Helper()
	path := filepath.Join(s.folder, "log")
	for range 5 {
		chooseAddress()
		log, err := os.Create(path)
		s.check(err)
		_, port, _ := net.SplitHostPort(s.Address)
		process, exited := exec.Command("temporal", append(s.arguments, "--port", port)...), make(chan struct{})
		process.Env, process.Stdout, process.Stderr = append(s.Environ(), "HOME="+s.folder), log, log
		EndWithTest(process)
		s.check(process.Start())
		s.check(log.Close())
		s.process, s.exited = process, exited
		go func() {
			_ = process.Wait()
			close(exited)
		}()
		if s.awaitBanner(path) {
			return
		}
		s.Kill()
	}
	log, _ := os.ReadFile(path)
	s.tb.Fatalf("the Temporal server does not start:\n%s", log)
}

// awaitBanner waits for the server to print its address, which it does once it serves.
func (s *Server) awaitBanner(path string) bool {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); {
		select {
		case <-s.exited:
			return false
		case <-time.After(50 * time.Millisecond):
		}
		if log, _ := os.ReadFile(path); strings.Contains(string(log), "Metrics:") {
			return true
		}
	}
	return false
}
