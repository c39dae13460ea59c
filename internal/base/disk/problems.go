package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/partitura/partitura/diag"
)

// Problem words an error of the operating system. It names the file once, as the user wrote it.
func Problem(code, failure, file string, err error) diag.Problems {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return diag.Problems{{Code: code, Message: failure + ": " + err.Error(), Range: diag.Range{File: file}}}
}

// Unwritable places an error of the operating system at a file, and leaves others alone.
func Unwritable(file string, err error) error {
	_, isPathError := errors.AsType[*fs.PathError](err)
	_, isLinkError := errors.AsType[*os.LinkError](err)
	if isPathError || isLinkError {
		return Problem(diag.CodeUnwritable, "cannot write", file, err)
	}
	return err
}

// CheckFolder reports what would keep WriteAll from a folder, and leaves nothing behind.
func CheckFolder(folder string) diag.Problems {
	for existing := filepath.Clean(folder); ; existing = filepath.Dir(existing) {
		probe, err := os.CreateTemp(existing, ".*.tmp")
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || existing == filepath.Dir(existing) {
			return Problem(diag.CodeUnwritable, "cannot write", folder, err)
		}
	}
}
