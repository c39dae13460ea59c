package docstest

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// A shell is the terminal of someone who follows one page.
type shell struct {
	t           *testing.T
	folder      string
	folderFile  string // where a command leaves the name of its last working folder
	environment []string
	ports       []string // pairs of a written port and a free one
}

// shellFor returns the shell in which a page's commands run, beside a copy of the examples.
func shellFor(t *testing.T, p *page) *shell {
	t.Helper()
	s := newShell(t, p.name)
	if err := os.CopyFS(filepath.Join(s.folder, "examples"), os.DirFS(filepath.Join(testenv.Root(t), "examples"))); err != nil {
		t.Fatal(err)
	}
	if strings.HasPrefix(p.name, "examples/") {
		s.folder = filepath.Join(s.folder, path.Dir(p.name))
	}
	return s
}

// newShell returns a shell in an empty folder, with a home of its own.
func newShell(t *testing.T, name string) *shell {
	t.Helper()
	top, home := t.TempDir(), t.TempDir()
	// What would leave this machine ends here.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s: a command tries to reach %s", name, r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	s := &shell{t: t, folder: top, folderFile: filepath.Join(home, "folder")}
	s.environment = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + os.TempDir(), "FOLDER_FILE=" + s.folderFile,
		"http_proxy=" + proxy.URL, "https_proxy=" + proxy.URL, "no_proxy=127.0.0.1,localhost",
	}
	return s
}

// run returns all that a script prints, and its exit status.
func (s *shell) run(script string) (output string, status int) {
	s.t.Helper()
	// A missing program is named, so that the test can skip. What "go run ./cmd/NAME" would build is on PATH.
	const prelude = `command_not_found_handle() { echo "$1" >"$FOLDER_FILE.missing"; return 127; }
go() { [ "$1" = run ] && "${2#./cmd/}" "${@:3}"; }
trap 'pwd >"$FOLDER_FILE"' EXIT
`
	command := exec.CommandContext(s.t.Context(), testenv.Program(s.t, "bash"), "-euo", "pipefail", "-c", prelude+s.withFreePorts(script))
	command.Dir, command.Env = s.folder, s.environment
	printed, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else if err != nil {
		s.t.Fatal(err)
	}
	if program, err := os.ReadFile(s.folderFile + ".missing"); err == nil {
		testenv.Missing(s.t, strings.TrimSpace(string(program)))
	}
	if folder, err := os.ReadFile(s.folderFile); err == nil {
		s.folder = strings.TrimSpace(string(folder))
	}
	return string(printed), status
}

func (s *shell) save(name, content string) {
	s.t.Helper()
	file := filepath.Join(s.folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *shell) replacePort(written string) {
	s.t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.t.Fatal(err)
	}
	defer listener.Close()
	s.ports = append(s.ports, written, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
}

func (s *shell) withFreePorts(text string) string {
	return strings.NewReplacer(s.ports...).Replace(text)
}
