package host

import (
	"bytes"
	"errors"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/secret"
)

// A program and its child speak gob, with plain data inside as CBOR. Both are
// one build, so none of this is a stored format.

// opening is the first message. The child answers it with an empty reply.
type opening struct {
	Root    []byte
	Options Options
	// HasSource tells an empty script from none.
	HasSource bool
	// Keys and Opened let the child open what its parent can.
	Keys   string
	Opened secret.Opened
}

// request runs a script or, with Function, calls one of its exports.
type request struct {
	Script, Function string
	Call             []byte
	// OnlyParse checks the syntax of the opening's source, and runs nothing.
	OnlyParse bool
}

type reply struct {
	// Data is a function's result, or a run's.
	Data     []byte
	Files    []File
	Problems diag.Problems
}

func pack(datum any) ([]byte, error) {
	var packed bytes.Buffer
	err := codec.Write(&packed, datum, codec.CBOR)
	return packed.Bytes(), err
}

func unpack(packed []byte) (any, error) {
	datum, _, err := codec.Read("the script's data", packed)
	return datum, err
}

func unpackMap(packed []byte) (*data.Map, error) {
	datum, err := unpack(packed)
	if m, ok := datum.(*data.Map); ok || err != nil {
		return m, err
	}
	return nil, errors.New("the message is not a map")
}

func packCall(site eval.Site, arguments []any) ([]byte, error) {
	call := data.NewMap("vertex", site.Vertex, "index", int64(site.Index), "arguments", arguments)
	for key, part := range map[string]*data.Map{"edge": site.Edge, "inputs": site.Inputs} {
		if part != nil {
			call.Set(key, part)
		}
	}
	return pack(call)
}

func unpackCall(packed []byte) (eval.Site, []any, error) {
	call, err := unpackMap(packed)
	site := eval.Site{Vertex: data.StringAt(call, "vertex"), Edge: data.MapAt(call, "edge"), Inputs: data.MapAt(call, "inputs")}
	site.Index, _ = data.IntAt(call, "index")
	return site, data.ListAt(call, "arguments"), err
}

func packResult(result *Result) ([]byte, error) {
	m := data.NewMap("root", result.Root)
	if parts, ok := result.Output.(Sequence); ok {
		m.Set("sequence", []any(parts))
	} else if result.HasOutput {
		m.Set("output", result.Output)
	}
	return pack(m)
}

func (r reply) result() (*Result, error) {
	m, err := unpackMap(r.Data)
	result := &Result{Root: data.MapAt(m, "root"), Files: r.Files}
	if result.Output, result.HasOutput = m.Lookup("output"); m.Has("sequence") {
		result.Output, result.HasOutput = Sequence(data.ListAt(m, "sequence")), true
	}
	return result, err
}
