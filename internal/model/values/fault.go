package values

import (
	"fmt"

	"github.com/partitura/partitura/diag"
)

// fault is a problem that does not have its place yet.
type fault diag.Problem

func newFault(code, format string, arguments ...any) *fault {
	return &fault{Code: code, Message: fmt.Sprintf(format, arguments...)}
}

func (f *fault) withHint(hint string) *fault {
	f.Hint = hint
	return f
}

// withNote points at another place, if there is one.
func (f *fault) withNote(message string, at diag.Range) *fault {
	if at.File != "" {
		f.Notes = append(f.Notes, diag.Note{Message: message, Range: at})
	}
	return f
}

func mismatch(p part, wanted Kind) *fault {
	return newFault(diag.CodeWrongType, "%s is not %s", p.describe(), wanted)
}
