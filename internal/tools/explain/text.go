package explain

import (
	"fmt"
	"slices"
	"strings"
)

// Text returns the explanation as a person reads it. The right example repeats only the files that differ.
func (e Explanation) Text() string {
	right := Example{Commands: e.Right.Commands}
	for _, file := range e.Right.Files {
		if !slices.Contains(e.Wrong.Files, file) {
			right.Files = append(right.Files, file)
		}
	}
	return fmt.Sprintf("%s: %s\n\n%s\n\nWrong:\n%s\nRight:\n%s", e.Code, e.Summary, e.Cause, e.Wrong.text(), right.text())
}

func (e Example) text() string {
	var text strings.Builder
	for _, file := range e.Files {
		fmt.Fprintf(&text, "\n    # %s\n", file.Name)
		for line := range strings.Lines(file.Text) {
			text.WriteString("    " + line)
		}
	}
	if len(e.Commands) > 0 {
		fmt.Fprintf(&text, "\n    $ %s\n", strings.Join(e.Commands, "\n    $ "))
	}
	return text.String()
}

// List returns each code with its summary, under the titles of the topics.
func List() string {
	var text strings.Builder
	topic := ""
	for _, e := range All() {
		if e.Topic != topic {
			topic = e.Topic
			fmt.Fprintf(&text, "\n%s\n", topic)
		}
		fmt.Fprintf(&text, "  %-25s %s\n", e.Code, e.Summary)
	}
	return text.String()[1:]
}
