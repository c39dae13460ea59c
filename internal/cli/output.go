package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/disk"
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

// spare refuses to write over the source that a Clout is made from.
func (o *outputFlags) spare(source string) error {
	read, readErr := os.Stat(source)
	written, writtenErr := os.Stat(o.path)
	if !o.isStdout() && readErr == nil && writtenErr == nil && read.Mode().IsRegular() && os.SameFile(read, written) {
		return wrongCallf("-o would replace %s, which is the source; name another file", source)
	}
	return nil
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
	// What cannot be written must show before any file is.
	stdout := outputFlags{format: o.format}
	if err := result.Write(io.Discard, s.formatOf(stdout, fallback)); err != nil {
		return err
	}
	files := make([]disk.File, len(result.Files))
	for i, file := range result.Files {
		files[i] = disk.FileOf(file.Path, file.Data, file.Executable)
	}
	if err := disk.WriteAll(ctx, o.path, files); err != nil {
		return err
	}
	return s.write(ctx, stdout, fallback, result)
}

func (s *session) writeText(ctx context.Context, o outputFlags, text string) error {
	return s.writeWith(ctx, o, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// reportFlags are -o and -f for a result that people read, unless a format of data is asked for.
type reportFlags struct {
	outputFlags
}

func (o *reportFlags) register(command *cobra.Command) {
	o.registerPath(command)
	choiceFlag(command, &o.format, "format", "f", "the output's format (default: by the -o extension, else text)",
		"text", codec.YAML, codec.JSON, codec.CBOR)
}

func (s *session) writeReport(ctx context.Context, o reportFlags, report *data.Map, asText func(io.Writer, *data.Map) error) error {
	format := o.format
	if format == "" && filepath.Ext(o.path) != "" {
		format = string(s.formatOf(o.outputFlags, "text"))
	}
	return s.writeWith(ctx, o.outputFlags, func(w io.Writer) error {
		if format == "" || format == "text" {
			return asText(w, report)
		}
		return codec.Write(w, report, format)
	})
}

// writeWith calls write with the destination of -o. If the reader of standard
// output has gone, Go's runtime ends the process quietly with SIGPIPE.
func (s *session) writeWith(ctx context.Context, o outputFlags, write func(io.Writer) error) error {
	var err error
	switch {
	case !o.isStdout() && !isSameFile(s.stdout, o.path):
		err = disk.Replace(ctx, o.path, write)
	case s.quiet:
		err = write(io.Discard)
	case isTerminal(s.stdout):
		err = write(&terminalGuard{w: s.stdout})
	default:
		err = write(s.stdout)
	}
	return disk.Unwritable(cmp.Or(o.path, "<stdout>"), err)
}

// isSameFile recognizes names such as /dev/stdout, which must not be replaced.
func isSameFile(open *os.File, path string) bool {
	first, firstErr := open.Stat()
	second, secondErr := os.Stat(path)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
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
