package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/launch"
)

// ask returns an error unless the operator agrees to what a launch would delete.
func (s *session) ask(l *launch.Launch) error {
	question := l.Question()
	if s.stdinUsed || !isTerminal(s.stdin) || !isTerminal(s.stderr) {
		return diag.Problems{question}
	}
	fmt.Fprintf(s.stderr, "The %s:\n", diag.Printable(question.Message))
	for _, note := range question.Notes {
		fmt.Fprintf(s.stderr, "  %s\n", diag.Printable(note.Message))
	}
	if ways := l.WaysOut(); ways != "" {
		fmt.Fprintf(s.stderr, "Other ways: %s.\n", diag.Printable(ways))
	}
	fmt.Fprint(s.stderr, "Go ahead? [y/N] ")
	answer, _ := bufio.NewReader(s.stdin).ReadString('\n')
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer == "y" || answer == "yes" {
		return nil
	}
	return diag.Problems{{Code: diag.CodeWouldDelete, Message: "the answer is not yes, so nothing is done"}}
}
