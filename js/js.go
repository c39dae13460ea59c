// Package js runs scripts on a Clout: the Clout's own, the library's, or the
// caller's. docs/scripts.md describes what a script can do.
//
// Nothing here changes the Clout it is given, and all functions are safe for
// concurrent use. Time and stack are limited, but memory is not.
package js

import (
	"context"
	"io"
	"time"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/script/host"
)

// Document is the content of a YAML or JSON file, or of a Clout in any format.
type Document struct {
	// Name is the document's key in the script's `documents`. A file of inputs needs none.
	Name string
	// File names the document in problems.
	File string
	// Data is the file's content.
	Data []byte
}

// Inputs are values for a topology's inputs.
type Inputs struct {
	// Values are read by each input's declared type. They win over Files.
	Values map[string]string
	// Files hold maps of names to values. Later ones win.
	Files []Document
}

// Options are the settings of one run. The zero value is ready to use.
type Options struct {
	// Inputs, if there are any, are bound and the Clout is resolved before the script runs.
	Inputs Inputs
	// Arguments are the script's `args`.
	Arguments map[string]string
	// Documents are the script's `documents`.
	Documents []Document
	// Builtin runs this program's copy of a library script in place of the Clout's.
	Builtin bool
	// Timeout limits the run. Zero means a minute, and 10 ms more for each vertex.
	Timeout time.Duration
	// Source, if it is not nil, is the script's text. The script's name then only names it in problems.
	Source []byte
	// Allow turns the errors of these codes into warnings, where the script can go on.
	Allow diag.Allowed
}

// File is a file that a script made.
type File struct {
	// Path is relative, has "/" between its parts, and has no "..".
	Path string
	// Data is the file's content.
	Data []byte
	// Executable asks for the permission to run the file.
	Executable bool
}

// Result is what a script made.
type Result struct {
	// Clout is the Clout as the script left it.
	Clout *clout.Clout
	// Files are for the caller to write.
	Files []File

	output    any
	hasOutput bool
}

// Run runs the script with the given dotted name, which is looked up in the
// Clout and then in the library. The Result is nil if there are errors.
func Run(ctx context.Context, c *clout.Clout, script string, options Options) (*Result, diag.Problems) {
	made, problems := host.Run(ctx, (*data.Map)(c), script, host.Options{
		Inputs:    host.Inputs{Values: options.Inputs.Values, Files: host.Documents(options.Inputs.Files)},
		Arguments: options.Arguments,
		Documents: host.Documents(options.Documents),
		Builtin:   options.Builtin,
		Timeout:   options.Timeout,
		Source:    options.Source,
		Allow:     options.Allow,
	})
	if made == nil {
		return nil, problems
	}
	result := &Result{Clout: (*clout.Clout)(made.Root), output: made.Output, hasOutput: made.HasOutput}
	for _, file := range made.Files {
		result.Files = append(result.Files, File(file))
	}
	return result, problems
}

// Write writes the script's output: text as it is, and other data in the given
// format. If there is no output it writes the Clout, unless the script made files.
func (r *Result) Write(w io.Writer, format clout.Format) error {
	switch {
	case r.hasOutput:
		return writeOutput(w, r.output, format)
	case len(r.Files) > 0:
		return nil
	}
	return r.Clout.Write(w, format)
}

func writeOutput(w io.Writer, output any, format clout.Format) error {
	switch output := output.(type) {
	case string:
		_, err := io.WriteString(w, output)
		return err
	case host.Sequence:
		for _, part := range output {
			if err := writeOutput(w, part, format); err != nil {
				return err
			}
		}
		return nil
	}
	return codec.Write(w, output, string(format))
}

// Scripts returns the dotted names of the Clout's own scripts, sorted.
func Scripts(c *clout.Clout) []string {
	return host.Scripts((*data.Map)(c))
}

// Script returns the source of one of the Clout's own scripts.
func Script(c *clout.Clout, name string) (string, bool) {
	return host.Script((*data.Map)(c), name)
}

// PutScript returns a Clout with a script added or replaced. It refuses a
// source that is not valid JavaScript. The error is a diag.Problems.
func PutScript(c *clout.Clout, name, source string) (*clout.Clout, error) {
	root, err := host.PutScript((*data.Map)(c), name, source)
	return (*clout.Clout)(root), err
}
