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
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/js"
)

// outputFlags are -o and -f.
type outputFlags struct {
	path   string
	format string
	// isClout and private say what is written: a Clout, and something with a secret in it.
	isClout, private bool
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

// write writes a Clout to where the flags say, in their format or else in fallback.
func (s *session) write(ctx context.Context, o outputFlags, fallback clout.Format, c *clout.Clout) error {
	root, err := secret.SealBound((*data.Map)(c))
	if err != nil {
		return err
	}
	o.isClout, o.private = true, !o.isStdout() && graph.IsCoerced(root) && secretsOf(ctx, c).KnowsValues()
	format := s.formatOf(o, fallback)
	return s.writeWith(ctx, o, func(w io.Writer) error { return (*clout.Clout)(root).Write(w, format) })
}

// writeResult is write for a script, which may have made an output, or files for the -o folder.
func (s *session) writeResult(ctx context.Context, o outputFlags, fallback clout.Format, result *js.Result) error {
	switch {
	case result.IsClout():
		return s.write(ctx, o, fallback, result.Clout)
	case len(result.Files) > 0:
		return s.writeFiles(ctx, o, fallback, result)
	}
	format := s.formatOf(o, fallback)
	if !o.isStdout() {
		if secrets := secretsOf(ctx, result.Clout); secrets.KnowsValues() {
			var text strings.Builder
			o.private = result.Write(&text, clout.JSON) != nil || secrets.IsIn(text.String())
		}
	}
	return s.writeWith(ctx, o, func(w io.Writer) error { return result.Write(w, format) })
}

func (s *session) writeFiles(ctx context.Context, o outputFlags, fallback clout.Format, result *js.Result) error {
	if o.isStdout() {
		return wrongCall("the script writes files; name a folder for them with -o DIR")
	}
	// What cannot be written must show before any file is.
	stdout := outputFlags{format: o.format}
	format := s.formatOf(stdout, fallback)
	if err := result.Write(io.Discard, format); err != nil {
		return err
	}
	files, secrets := make([]disk.File, len(result.Files)), secretsOf(ctx, result.Clout)
	for i, file := range result.Files {
		if err := s.spare(filepath.Join(o.path, file.Path), false); err != nil {
			return err
		}
		if files[i] = disk.FileOf(file.Path, file.Data, file.Executable); secrets.IsIn(string(file.Data)) {
			files[i] = files[i].Privately()
		}
	}
	if err := disk.WriteAll(ctx, o.path, files); err != nil {
		return err
	}
	return s.writeWith(ctx, stdout, func(w io.Writer) error { return result.Write(w, format) })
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

// register takes the formats that only this command has.
func (o *reportFlags) register(command *cobra.Command, own ...string) {
	o.registerPath(command)
	choiceFlag(command, &o.format, "format", "f", "the output's format (default: by the -o extension, else text)",
		append([]string{"text", codec.YAML, codec.JSON, codec.CBOR}, own...)...)
}

// asksFor reports whether -f, or else the extension of -o, names one of the command's own formats.
func (o *reportFlags) asksFor(format string) bool {
	return o.format == format || o.format == "" && strings.EqualFold(filepath.Ext(o.path), "."+format)
}

func (s *session) writeReport(ctx context.Context, o reportFlags, report *data.Map, asText func(io.Writer, *data.Map) error) error {
	return s.writeData(ctx, o, report, func(w io.Writer) error { return asText(w, report) })
}

func (s *session) writeData(ctx context.Context, o reportFlags, report any, asText func(io.Writer) error) error {
	format := o.format
	if format == "" && filepath.Ext(o.path) != "" {
		format = string(s.formatOf(o.outputFlags, "text"))
	}
	return s.writeWith(ctx, o.outputFlags, func(w io.Writer) error {
		if format == "" || format == "text" {
			return asText(w)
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
		if err = s.spare(o.path, o.isClout); err == nil {
			err = disk.Replace(ctx, o.path, modeFor(o.private), write)
		}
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
