package executor

import (
	"archive/tar"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// job is the private folder of one attempt: the wrapper "run", the file
// "inputs" that it reads, and the operation's files under "work".
type job struct {
	entries []entry
	// programs are tried in turn. The first that is installed gets the arguments,
	// which are shell words.
	programs, arguments []string
	// settings is a shell command that comes before the inputs are set.
	settings string
	// before and after are shell commands around the operation. Those after it run however it ends.
	before, after []string
	// marker sets the wrapper's report apart from all other output.
	marker string
	watch  func(lines string)
	// taken has the names of the entries, and of the folders that they lie in.
	taken map[string]bool
}

// entry is a file or, if its name ends in a slash, an empty folder.
type entry struct {
	name string
	content
}

// maxInput is about what Linux allows one environment variable.
const maxInput = 128<<10 - 2

func emptyJob() *job {
	return &job{marker: rand.Text(), taken: map[string]bool{}}
}

func (e *Executor) newJob(request Request) (*job, error) {
	j := emptyJob()
	j.watch = request.Watch
	var firstLine string
	for _, file := range request.Files {
		members, err := e.files.Members(file)
		if err != nil {
			return nil, err
		}
		j.place(file, members)
		// A playbook's folders hold what it copies to hosts.
		isData := file.IsFolder && request.Kind == Ansible
		for _, member := range members {
			if j.taken["work/"+member.Path] {
				continue
			}
			found, err := e.files.find(member)
			if err != nil {
				return nil, err
			}
			if !file.IsArtifact && request.Kind != "" && (member.Path == request.Program || !isData && isScript(member.Path, found.text)) {
				found = found.withUnixLines()
			}
			j.put("work/"+member.Path, found)
			if member.Path == request.Program {
				firstLine, _, _ = strings.Cut(found.text, "\n")
			}
		}
	}
	j.verify(request.Checksums)
	j.choose(request, firstLine)
	if request.OpenTOSCA != nil {
		var err error
		if request.Inputs, err = j.adapt(request); err != nil {
			return nil, err
		}
	}
	exports, err := exportsOf(request.Inputs)
	j.add("inputs", exports)
	return j, err
}

func isScript(name, text string) bool {
	return path.Ext(name) == ".sh" || path.Ext(name) == ".bash" || strings.HasPrefix(text, "#!")
}

func (j *job) add(name, text string) {
	j.put(name, textContent(text))
}

func (j *job) put(name string, c content) {
	j.entries = append(j.entries, entry{name, c})
	for ; name != "." && !j.taken[name]; name = path.Dir(name) {
		j.taken[name] = true
	}
}

// choose reads a "#!" line itself, as temporary folders often forbid executing.
func (j *job) choose(request Request, firstLine string) {
	script := quote(request.Program)
	if !path.IsAbs(request.Program) {
		script = `"$top/work/"` + script
	}
	j.arguments = []string{script}
	if request.Kind == Python {
		// Python holds back what it prints to a pipe.
		j.settings = "export PYTHONUNBUFFERED=1"
	}
	switch line, ok := strings.CutPrefix(firstLine, "#!"); {
	case request.Kind == "":
	case request.Kind == Ansible:
		j.programs = []string{"ansible-playbook"}
	case ok && strings.TrimSpace(line) != "":
		words := strings.Fields(line)
		j.programs, j.arguments = words[:1], append(quoteAll(words[1:]), script)
	case request.Kind == Shell:
		j.programs = []string{"bash", "sh"}
	case request.Kind == Python:
		j.programs = []string{"python3", "python"}
	default:
		j.programs = []string{"env"}
	}
}

// VariableName returns the environment variable that carries an input.
func VariableName(input string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, input)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

func exportsOf(inputs []Input) (string, error) {
	var exports strings.Builder
	carried := map[string]string{}
	for _, input := range inputs {
		name := VariableName(input.Name)
		other, taken := carried[name]
		switch {
		case taken:
			return "", fmt.Errorf("the inputs %q and %q would both be the variable %s", other, input.Name, name)
		case name == "TOSCA_OUTPUTS" || name == "TOSCA_WORKDIR":
			return "", fmt.Errorf("input %q: the variable %s is the runner's own", input.Name, name)
		case strings.Contains(input.Text, "\x00"):
			return "", fmt.Errorf("input %q has a NUL character, which an environment variable cannot hold", input.Name)
		case len(name)+len(input.Text) > maxInput:
			return "", fmt.Errorf("input %q has %d bytes, and an environment variable holds at most 128 KiB", input.Name, len(input.Text))
		}
		carried[name] = input.Name
		fmt.Fprintf(&exports, "export %s=%s\n", name, strings.ReplaceAll(quote(input.Text), WorkFolder, `'"$TOSCA_WORKDIR"'`))
	}
	return exports.String(), nil
}

// quote makes text one word of a shell.
func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func quoteAll(texts []string) []string {
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = quote(text)
	}
	return words
}

func (j *job) allEntries() []entry {
	return append([]entry{{"run", textContent(j.wrapper())}}, j.entries...)
}

func (j *job) unpack(folder string) error {
	for _, e := range j.allEntries() {
		name := filepath.Join(folder, filepath.FromSlash(e.name))
		if err := os.MkdirAll(filepath.Join(folder, filepath.FromSlash(path.Dir(e.name))), 0o755); err != nil {
			return err
		}
		if strings.HasSuffix(e.name, "/") {
			continue
		}
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
		if err != nil {
			return err
		}
		if err := errors.Join(e.writeTo(file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) writeArchive(w io.Writer) error {
	archive := tar.NewWriter(w)
	for _, e := range j.allEntries() {
		if err := archive.WriteHeader(&tar.Header{Name: e.name, Mode: 0o755, Size: e.size}); err != nil {
			return err
		}
		if err := e.writeTo(archive); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (j *job) archiveSize() (int64, error) {
	var size counter
	err := j.writeArchive(&size)
	return int64(size), err
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}
