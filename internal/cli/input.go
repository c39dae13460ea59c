package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/js"
)

const (
	// standardStream names standard input or output on the command line.
	standardStream = "-"
	stdinName      = "<stdin>"
)

// fileArgument returns the optional FILE, given the arguments from its position on.
func (s *session) fileArgument(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	if isTerminal(s.stdin) {
		return "", wrongCall("missing FILE; name one, or pipe it in")
	}
	return standardStream, nil
}

// claim notes that a file is about to be read, which standard input can be only once.
func (s *session) claim(file string) error {
	s.read.note(file)
	switch {
	case file == "":
		return wrongCall("a file's name is empty")
	case file != standardStream:
		return nil
	case s.stdinUsed:
		return wrongCall("standard input is named for two files")
	}
	s.stdinUsed = true
	return nil
}

// withFile calls read with a file's content and its name for messages.
func (s *session) withFile(file string, read func(r io.Reader, name string) error) error {
	if err := s.claim(file); err != nil {
		return err
	}
	if file == standardStream {
		return read(s.stdin, stdinName)
	}
	opened, err := os.Open(file)
	if err != nil {
		problems := disk.Problem(diag.CodeUnreadable, "cannot read the file", file, err)
		if strings.Contains(file, "://") {
			problems[0].Hint = "only a template can be a URL; fetch this first, or pipe it in and name it -"
		}
		return problems
	}
	defer opened.Close()
	return read(opened, file)
}

// readClout reads the optional FILE, given the arguments from its position on.
func (s *session) readClout(args []string) (c *clout.Clout, format clout.Format, err error) {
	file, err := s.fileArgument(args)
	if err != nil {
		return nil, "", err
	}
	s.read.clout = file
	err = s.withFile(file, func(r io.Reader, name string) (err error) {
		c, format, err = clout.Read(r, name)
		return err
	})
	return c, format, err
}

// readCloutOr is readClout for a call that has likely forgotten a flag if it has no FILE. The advice names that flag.
func (s *session) readCloutOr(advice string, args []string) (*clout.Clout, error) {
	if len(args) == 0 && isTerminal(s.stdin) {
		return nil, wrongCall("missing FILE; " + advice)
	}
	c, _, err := s.readClout(args)
	if problems, ok := errors.AsType[diag.Problems](err); ok && len(args) == 0 && problems[0].Hint == "" && problems[0].Range.Line == 0 {
		problems[0].Hint = "with no FILE, standard input is read; " + advice
	}
	return c, err
}

func (s *session) readDocument(file string) (document js.Document, err error) {
	err = s.withFile(file, func(r io.Reader, name string) error {
		content, err := codec.Load(r, name)
		document = js.Document{File: name, Data: content}
		return err
	})
	return document, err
}

func registerFiles(command *cobra.Command, folder *string) {
	command.Flags().StringVar(folder, "files", "", "the template's `DIR`, for files too large for a Clout (default: the Clout's)")
}

// templateFolder returns that of --files, or else that of the optional FILE, given the arguments from its position on.
func templateFolder(given string, args []string) string {
	if given == "" && len(args) > 0 {
		return filepath.Dir(args[0])
	}
	return given
}
