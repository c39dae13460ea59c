// Package clout reads and writes Clouts: flat graphs that carry their own
// JavaScript. A Clout is the same data in YAML, JSON and CBOR, and going from
// one format to another loses nothing. docs/clout-format.md describes the data.
package clout

import (
	"io"
	"sync"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Clout is a compiled service template. It is never changed in place, so it
// is safe for concurrent use.
type Clout data.Map

// Format is one of the ways to store a Clout.
type Format string

const (
	// YAML is for people to read.
	YAML Format = "yaml"
	// JSON is for other programs.
	JSON Format = "json"
	// CBOR is the smallest, and the quickest to read.
	CBOR Format = "cbor"
)

// Read reads a Clout in any format, checks it, and returns the format that it
// had. One that an earlier release or Puccini wrote is migrated. Problems name
// the file as name. The error is a diag.Problems.
func Read(r io.Reader, name string) (*Clout, Format, error) {
	src, err := codec.LoadString(r, name)
	if err != nil {
		return nil, "", err
	}
	datum, format, err := codec.ReadString(name, src)
	if err != nil {
		return nil, "", discreet(explainUnreadable(name, src, err), src)
	}
	root, flaws := open(datum, src)
	if len(flaws) > 0 {
		return nil, "", discreet(locate(flaws, name, src), src)
	}
	return (*Clout)(root), Format(format), nil
}

// Write writes c in the format f. Equal Clouts give equal bytes. A Clout that
// Read would refuse, as a script may leave it, is not written at all.
func (c *Clout) Write(w io.Writer, f Format) error {
	root := (*data.Map)(c)
	if flaws := checkVersions(root); flaws != nil {
		return problemsOf(flaws)
	}
	// The check has the other core until the first bytes are ready.
	check := sync.OnceValue(func() []graph.Flaw { return flawsOf(root) })
	go check()
	err := codec.Write(checkedWriter{w, check}, fileOf(root), string(f))
	if flaws := check(); len(flaws) > 0 {
		return problemsOf(flaws)
	}
	return err
}

// checkedWriter passes on nothing of a Clout with flaws.
type checkedWriter struct {
	w     io.Writer
	check func() []graph.Flaw
}

func (c checkedWriter) Write(piece []byte) (int, error) {
	if flaws := c.check(); len(flaws) > 0 {
		return 0, problemsOf(flaws)
	}
	return c.w.Write(piece)
}
