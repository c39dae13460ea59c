package docstest

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/partitura/partitura/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"clout": func() { os.Exit(cli.Clout()) },
		"tosca": func() { os.Exit(cli.Tosca()) },
	})
}

func TestCommandsWork(t *testing.T) {
	for _, p := range manual(t) {
		if !slices.ContainsFunc(p.blocks, block.isShell) && !slices.ContainsFunc(p.blocks, hidesCommands) {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			for _, fault := range follow(t, p) {
				t.Error(fault)
			}
		})
	}
}

func TestWrongPagesAreNoticed(t *testing.T) {
	for source, want := range map[string]string{
		"```sh\ncd examples\n```\n```sh\ntest -d shop\n```\n": "",
		"```console\n$ echo a; echo b; echo c\n...\nc\n```\n": "",
		"<!-- exit status: 3 -->\n```sh\nexit 3\n```\n":       "",
		"```sh\nfalse | true\ntrue\n```\n":                    "exit status is 1, not 0",
		"<!-- exit status: 1 -->\n```sh\ntrue\n```\n":         "exit status is 0, not 1",
		"```console\n$ echo a; echo b\na\n```\n":              "prints something else",
		"    tosca version\n":                                 "mark it as sh",
		"<!-- tested by: TestOfNothing -->\n```sh\nx\n```\n":  "TestOfNothing is no",
		"<!-- tested by: .ci/nothing -->\n```sh\nx\n```\n":    ".ci/nothing is no",
		"<!-- tested with: TestMain -->\n```sh\ntrue\n```\n":  "unknown marker",
	} {
		got := strings.Join(follow(t, parsePage("page.md", []byte(source))), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

// follow does what a page shows, and returns what goes wrong.
func follow(t *testing.T, p *page) (faults []string) {
	t.Helper()
	s := shellFor(t, p)
	for _, b := range p.blocks {
		for _, fault := range followBlock(t, s, b) {
			faults = append(faults, fmt.Sprintf("%s:%d: %s", p.name, b.line, fault))
		}
	}
	return faults
}

func followBlock(t *testing.T, s *shell, b block) (faults []string) {
	t.Helper()
	for name := range b.markers {
		if !slices.Contains([]string{"tested by", "file", "exit status", "ports"}, name) {
			return []string{fmt.Sprintf("unknown marker %q: internal/dev/docstest/doc.go lists them", name)}
		}
	}
	for port := range strings.FieldsSeq(b.markers["ports"]) {
		s.replacePort(port)
	}
	switch {
	case b.markers["tested by"] != "":
		for name := range strings.FieldsSeq(b.markers["tested by"]) {
			if !isTest(t, name) {
				faults = append(faults, name+" is no file, test or benchmark")
			}
		}
	case b.markers["file"] != "":
		s.save(b.markers["file"], b.text)
	case b.isShell():
		return runBlock(s, b)
	case hidesCommands(b):
		return []string{"this block has commands: fence it, and mark it as sh or console"}
	}
	return faults
}

var commandLine = regexp.MustCompile(`(?m)^(\$ |(tosca|clout|go) [a-z])`)

func hidesCommands(b block) bool {
	return (b.language == "" || b.language == "text") && commandLine.MatchString(b.text)
}

// runBlock goes on after a fault, as a later command may stop what an earlier one has started.
func runBlock(s *shell, b block) (faults []string) {
	exchanges := exchangesOf(b)
	for i, e := range exchanges {
		want := "0"
		if i == len(exchanges)-1 {
			want = cmp.Or(b.markers["exit status"], want)
		}
		output, status := s.run(e.script)
		if strconv.Itoa(status) != want {
			faults = append(faults, fmt.Sprintf("the exit status is %d, not %s:\n%s\n%s", status, want, e.script, output[max(0, len(output)-2000):]))
		} else if e.shown != "" && !shows(s.withFreePorts(e.shown), output) {
			faults = append(faults, fmt.Sprintf("it prints something else:\n%s\n%s", e.script, output))
		}
	}
	return faults
}

type exchange struct{ script, shown string }

func exchangesOf(b block) []exchange {
	if b.language != "console" || !strings.HasPrefix(b.text, "$ ") {
		return []exchange{{script: b.text}}
	}
	var exchanges []exchange
	for line := range strings.Lines(b.text) {
		if script, ok := strings.CutPrefix(line, "$ "); ok {
			exchanges = append(exchanges, exchange{script: script})
			continue
		}
		last := &exchanges[len(exchanges)-1]
		if strings.HasSuffix(last.script, "\\\n") || strings.HasSuffix(last.script, "|\n") {
			last.script += line
		} else {
			last.shown += line
		}
	}
	return exchanges
}

func shows(shown, output string) bool {
	pattern := `\A`
	for line := range strings.SplitSeq(strings.TrimRight(shown, "\n"), "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line) + `\n`
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(strings.TrimRight(output, "\n") + "\n")
}
