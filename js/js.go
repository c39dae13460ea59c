// Package js runs scripts on a Clout: the Clout's own, the library's, or the
// caller's. docs/scripts.md describes what a script can do.
//
// Nothing here changes the Clout it is given, and all functions are safe for
// concurrent use. Time and stack are limited, but memory is not.
package js

import (
	"context"
	"io"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/script/host"
)

// Options are the settings of one run. The zero value is ready to use. Its fields are:
//
//   - Inputs. If there are any, they are bound and the Clout is resolved before the script runs.
//   - Arguments and Documents, which are the script's `args` and `documents`.
//   - Builtin, which runs this program's copy of a library script in place of the Clout's.
//   - Timeout, which limits the run. Zero means a minute, and 10 ms more for each vertex.
//   - Source. If it is not nil, it is the script's text, and the script's name only names it in problems.
//   - Allow, which turns the errors of its codes into warnings, where the script can go on.
type Options = host.Options

// Inputs are values for a topology's inputs. Files hold maps of names to values, and later ones
// win. Values are texts that are read by each input's declared type, and win over Files.
// Environment has such texts by the NAME of a variable PARTITURA_INPUT_NAME, and loses to both.
type Inputs = host.Inputs

// Document has the Data of a YAML or JSON file, or of a Clout in any format. File names it in
// problems. Name is its key in the script's `documents`; a file of inputs needs none.
type Document = host.Document

// File is a file that a script made, with its Data and whether it is Executable.
// Its Path is relative, has "/" between its parts, and has no "..".
type File = host.File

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
	made, problems := host.Run(ctx, (*data.Map)(c), script, options)
	if made == nil {
		return nil, problems
	}
	return &Result{Clout: (*clout.Clout)(made.Root), Files: made.Files, output: made.Output, hasOutput: made.HasOutput}, problems
}

// IsClout reports whether the result is the Clout itself, as the script has made no output and no files.
func (r *Result) IsClout() bool {
	return !r.hasOutput && len(r.Files) == 0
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
	return graph.ScriptNames((*data.Map)(c))
}

// Script returns the source of one of the Clout's own scripts.
func Script(c *clout.Clout, name string) (string, bool) {
	return graph.Script((*data.Map)(c), name)
}

// PutScript returns a Clout with a script added or replaced. It refuses a
// source that is not valid JavaScript. The error is a diag.Problems.
func PutScript(c *clout.Clout, name, source string) (*clout.Clout, error) {
	root, err := host.PutScript((*data.Map)(c), name, source)
	return (*clout.Clout)(root), err
}
