package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/codec"
	"github.com/partitura/partitura/js"
)

// outputFlags are -o and -f.
type outputFlags struct {
	path   string
	format string
}

// The formats that are used when neither -f nor -o tells, for the help.
const (
	orYAML       = "yaml"
	orFormatRead = "the format read"
)

func (o *outputFlags) register(command *cobra.Command, fallback string) {
	o.registerPath(command)
	choiceFlag(command, &o.format, "format", "f", "the output's format (default: by the -o extension, else "+fallback+")",
		codec.YAML, codec.JSON, codec.CBOR)
}

func (o *outputFlags) registerPath(command *cobra.Command) {
	command.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE`, replacing it in one step")
}

func (o *outputFlags) isStdout() bool {
	return o.path == "" || o.path == standardStream
}

// formatOf returns the format to write. A terminal is not given CBOR unasked.
func (s *session) formatOf(o outputFlags, fallback clout.Format) clout.Format {
	if o.format != "" {
		return clout.Format(o.format)
	}
	switch strings.ToLower(filepath.Ext(o.path)) {
	case ".yaml", ".yml":
		return clout.YAML
	case ".json":
		return clout.JSON
	case ".cbor":
		return clout.CBOR
	}
	if fallback == clout.CBOR && o.isStdout() && isTerminal(s.stdout) {
		return clout.YAML
	}
	return fallback
}

// writable is a Clout or a script's result.
type writable interface {
	Write(w io.Writer, format clout.Format) error
}

// write writes to where the flags say, in their format or else in fallback.
func (s *session) write(ctx context.Context, o outputFlags, fallback clout.Format, result writable) error {
	format := s.formatOf(o, fallback)
	return s.writeWith(ctx, o, func(w io.Writer) error { return result.Write(w, format) })
}

// writeResult is write for a script, which may have made files for the -o folder.
func (s *session) writeResult(ctx context.Context, o outputFlags, fallback clout.Format, result *js.Result) error {
	if len(result.Files) == 0 {
		return s.write(ctx, o, fallback, result)
	}
	if o.isStdout() {
		return wrongCall("the script writes files; name a folder for them with -o DIR")
	}
	var rest bytes.Buffer
	stdout := outputFlags{format: o.format}
	if err := result.Write(&rest, s.formatOf(stdout, fallback)); err != nil {
		return err
	}
	if err := writeFolder(ctx, o.path, result.Files); err != nil {
		return err
	}
	return s.writeText(ctx, stdout, rest.String())
}

func (s *session) writeText(ctx context.Context, o outputFlags, text string) error {
	return s.writeWith(ctx, o, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// writeWith calls write with the destination of -o. If the reader of standard
// output has gone, Go's runtime ends the process quietly with SIGPIPE.
func (s *session) writeWith(ctx context.Context, o outputFlags, write func(io.Writer) error) error {
	var err error
	switch {
	case !o.isStdout() && !isSameFile(s.stdout, o.path):
		err = replaceFile(ctx, o.path, write)
	case s.quiet:
		err = write(io.Discard)
	case isTerminal(s.stdout):
		err = write(&terminalGuard{w: s.stdout})
	default:
		err = write(s.stdout)
	}
	return asWriteProblem(cmp.Or(o.path, "<stdout>"), err)
}

// isSameFile recognizes names such as /dev/stdout, which must not be replaced.
func isSameFile(open *os.File, path string) bool {
	first, firstErr := open.Stat()
	second, secondErr := os.Stat(path)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// asWriteProblem places an error of the operating system at a file, and leaves others alone.
func asWriteProblem(file string, err error) error {
	_, isPathError := errors.AsType[*os.PathError](err)
	_, isLinkError := errors.AsType[*os.LinkError](err)
	if isPathError || isLinkError {
		return fileProblem(codeUnwritable, "cannot write", file, err)
	}
	return err
}

func unwritable(file, message string) diag.Problems {
	return diag.Problems{{Code: codeUnwritable, Message: message, Range: diag.Range{File: file}}}
}

// terminalGuard refuses output that starts as CBOR.
type terminalGuard struct {
	w       io.Writer
	started bool
}

func (g *terminalGuard) Write(p []byte) (int, error) {
	if !g.started && codec.IsCBOR(string(p)) {
		return 0, wrongCall("CBOR is binary, and would garble the terminal; redirect it, or use -o FILE")
	}
	g.started = true
	return g.w.Write(p)
}
