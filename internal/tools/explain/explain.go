// Package explain says what each problem code means, for "tosca explain" and for the manual.
//
// Each file in codes is a txtar archive with a topic's title and a section for each code. A section has a
// line of summary, the cause, an empty line and an example. In the example, "- " starts a line that only
// the wrong version has, "+ " one that only the right version has, and two spaces one that both have.
// After that mark, "# NAME" starts a file and "$ " a command.
package explain

import (
	"embed"
	"io/fs"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed codes
var files embed.FS

// An Explanation is all that we say about one problem code.
type Explanation struct {
	Code, Topic, Summary, Cause string
	Wrong, Right                Example
}

// An Example is some files, and the commands to run on them.
type Example struct {
	Files    []File
	Commands []string
}

// A File belongs to an Example.
type File struct {
	Name, Text string
}

// All returns the explanations, topic by topic.
func All() []Explanation {
	var all []Explanation
	// The files are embedded, so reading them cannot fail.
	paths, _ := fs.Glob(files, "codes/*")
	for _, path := range paths {
		content, _ := files.ReadFile(path)
		archive := txtar.Parse(content)
		for _, section := range archive.Files {
			words, example, _ := strings.Cut(string(section.Data), "\n\n")
			summary, cause, _ := strings.Cut(words, "\n")
			all = append(all, Explanation{
				Code: section.Name, Topic: strings.TrimSpace(string(archive.Comment)), Summary: summary, Cause: cause,
				Wrong: readExample(example, '+'), Right: readExample(example, '-'),
			})
		}
	}
	return all
}

func readExample(text string, skippedMark byte) Example {
	var example Example
	for line := range strings.Lines(text) {
		if line[0] == skippedMark {
			continue
		}
		line = line[len("+ "):]
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			example.Commands = append(example.Commands, strings.TrimSpace(command))
		} else if name, ok := strings.CutPrefix(line, "# "); ok {
			example.Files = append(example.Files, File{Name: strings.TrimSpace(name)})
		} else {
			example.Files[len(example.Files)-1].Text += line
		}
	}
	return example
}
