// Package kubernetes_test runs `clout kubernetes` as a user does, and hands
// what it makes to real builders, a real registry and a real API server.
package kubernetes_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/partitura/partitura/internal/cli"
	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"clout": func() { os.Exit(cli.Clout()) },
		"tosca": func() { os.Exit(cli.Tosca()) },
	})
}

// Every secret in these tests contains this.
const secretMark = "hush-hush"

// project is a user's folder, with app.yaml compiled to app.clout.
type project struct {
	*testing.T
	folder string
	env    []string
	stdin  string
}

// newProject unpacks testdata/NAME.txtar over the LAMP example and testdata/types.yaml.
func newProject(t *testing.T, name string) *project {
	t.Helper()
	p := &project{T: t, folder: t.TempDir()}
	p.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.path("home"), "XDG_RUNTIME_DIR=" + p.path("run"), "TMPDIR=" + p.path("tmp"), "PARTITURA_KEY=" + testenv.Key}
	p.check(os.CopyFS(p.folder, os.DirFS(filepath.Join(testenv.Root(t), "examples", "kubernetes-lamp"))))
	for _, folder := range []string{"home", "run", "tmp"} {
		p.check(os.Mkdir(p.path(folder), 0o700))
	}
	types, err := os.ReadFile(filepath.Join("testdata", "types.yaml"))
	p.check(err)
	p.write("more-types.yaml", string(types))
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	p.check(err)
	for _, file := range archive.Files {
		p.write(file.Name, string(file.Data))
	}
	p.compile()
	return p
}

func (p *project) compile() {
	p.Helper()
	p.run("tosca", "compile", "app.yaml", "-o", "app.clout")
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string {
	return filepath.Join(p.folder, filepath.FromSlash(name))
}

func (p *project) write(name, content string) {
	p.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o755))
}

// read returns "" for a file that is not there.
func (p *project) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(p.path(name))
	if !errors.Is(err, fs.ErrNotExist) {
		p.check(err)
	}
	return string(content)
}

func (p *project) filesUnder(folder string) (names []string) {
	_ = fs.WalkDir(os.DirFS(p.folder), folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (p *project) command(program string, arguments ...string) *exec.Cmd {
	// Cloud toolkits put wrappers on PATH under this name, so prefer the client that came with the server.
	if server, err := exec.LookPath("kube-apiserver"); err == nil && program == "kubectl" {
		if client, err := exec.LookPath(filepath.Join(filepath.Dir(server), program)); err == nil {
			program = client
		}
	}
	command := exec.Command(program, arguments...)
	command.Dir, command.Env, command.Stdin = p.folder, p.env, strings.NewReader(p.stdin)
	return command
}

func (p *project) try(program string, arguments ...string) (stdout, stderr string, err error) {
	var out, messages bytes.Buffer
	command := p.command(program, arguments...)
	command.Stdout, command.Stderr = &out, &messages
	err = command.Run()
	return out.String(), messages.String(), err
}

func (p *project) run(program string, arguments ...string) string {
	p.Helper()
	stdout, stderr, err := p.try(program, arguments...)
	if err != nil {
		p.Fatalf("%s %q: %v\n%s%s", program, arguments, err, stdout, stderr)
	}
	return stdout
}

// arguments adds the words of the file "args" to the call.
func (p *project) arguments(more ...string) []string {
	return append(append([]string{"kubernetes", "app.clout", "-o", "out"}, strings.Fields(p.read("args"))...), more...)
}

// generate returns the messages, after checking what holds for every result.
func (p *project) generate(more ...string) string {
	p.Helper()
	stdout, stderr, err := p.try("clout", p.arguments(more...)...)
	if err != nil || stdout != "" {
		p.Fatalf("clout kubernetes: %v\n%s%s", err, stdout, stderr)
	}
	p.lacks(stderr, secretMark)
	for _, name := range p.filesUnder("out") {
		p.lacks(p.read(name), secretMark)
	}
	checkReferences(p.T, p.resources())
	return stderr
}

// refused returns the messages of a call that must fail and leave nothing behind.
func (p *project) refused(more ...string) string {
	p.Helper()
	_, stderr, err := p.try("clout", p.arguments(more...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		p.Fatalf("clout kubernetes: %v, want exit status 1\n%s", err, stderr)
	}
	p.lacks(stderr, secretMark)
	if _, err := os.Stat(p.path("out")); err == nil {
		p.Error("a failed run made its folder")
	}
	return stderr
}

func (p *project) has(text, part string) {
	p.Helper()
	if !strings.Contains(text, part) {
		p.Errorf("%q is not in:\n%s", part, text)
	}
}

func (p *project) lacks(text, part string) {
	p.Helper()
	if at := strings.Index(text, part); at >= 0 {
		p.Errorf("%q is in: %q", part, text[max(0, at-200):min(len(text), at+200)])
	}
}

func (p *project) equal(what, got, want string) {
	p.Helper()
	if got != want {
		p.Errorf("%s is:\n%s\nwant:\n%s", what, got, want)
	}
}
