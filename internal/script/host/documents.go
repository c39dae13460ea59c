package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/dop251/goja"
	"golang.org/x/sync/errgroup"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
)

// Document is the content of a YAML or JSON file, or of a Clout in any format.
type Document struct {
	Name string
	File string
	Data []byte

	// ahead is set by ReadAhead.
	ahead func() (*document, error)
}

// ReadAhead starts to read a document on another core. The result serves one run, and only its Name may change.
func ReadAhead(given Document) Document {
	ahead := sync.OnceValues(func() (*document, error) { return readDocument(given) })
	go ahead() //nolint:errcheck // The run gets the error.
	return Document{given.Name, given.File, given.Data, ahead}
}

func (d Document) displayName() string {
	return cmp.Or(d.File, d.Name, "<document>")
}

// document is a Document that has been read.
type document struct {
	file  string
	datum any
	shape *graph.Shape
	// evaluator is made when a script first evaluates in a document that is a Clout.
	evaluator *eval.Evaluator
	// locator parses the file again, which few runs need.
	locator func() func(codec.Path) diag.Range
}

func (h *host) readDocuments() {
	h.documents = data.NewOrdered[*document](len(h.options.Documents))
	all := make([]*document, len(h.options.Documents))
	errs := make([]error, len(all))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, given := range h.options.Documents {
		readers.Go(func() error {
			all[i], errs[i] = readDocument(given)
			return nil
		})
	}
	_ = readers.Wait()
	for i, given := range h.options.Documents {
		if h.documents.Has(given.Name) {
			h.report(diag.Problem{
				Code: diag.CodeDuplicateName, Message: fmt.Sprintf("two documents have the name %q", given.Name),
				Range: diag.Range{File: given.displayName()}, Hint: "name each with NAME=FILE",
			})
			continue
		}
		if problems, ok := errors.AsType[diag.Problems](errs[i]); ok {
			h.report(secret.Unquote(problems, false)...)
		} else if errs[i] != nil {
			h.report(diag.Problem{Code: diag.CodeUnreadable, Message: errs[i].Error(), Range: diag.Range{File: given.displayName()}})
		}
		h.documents.Set(given.Name, all[i])
	}
}

func readDocument(given Document) (*document, error) {
	if given.ahead != nil {
		return given.ahead()
	}
	name := given.displayName()
	read := &document{file: name, locator: sync.OnceValue(func() func(codec.Path) diag.Range {
		return codec.Locator(name, string(given.Data))
	})}
	var asClout error
	if bytes.Contains(given.Data, []byte(graph.VertexesKey)) {
		var c *clout.Clout
		if c, _, asClout = clout.Read(bytes.NewReader(given.Data), name); asClout == nil {
			read.datum, read.shape = (*data.Map)(c), graph.CloutShape()
			return read, nil
		}
	}
	datum, _, err := codec.Read(name, given.Data)
	if root, _ := datum.(*data.Map); asClout != nil && root.Has(graph.VertexesKey) && root.Has(graph.MetadataKey) {
		err = asClout
	}
	read.datum = datum
	return read, err
}

func (h *host) documentViews() goja.Value {
	entries, shapes := data.NewOrdered[any](h.documents.Len()), map[string]*graph.Shape{}
	for name, document := range h.documents.All() {
		entries.Set(name, document.datum)
		if document.shape != nil {
			shapes[name] = document.shape
		}
	}
	return h.realm.Value(entries, graph.Record(shapes))
}

func (h *host) locate(call goja.FunctionCall) goja.Value {
	document := h.documents.Get(h.text(call.Argument(0), "locate", "document's name"))
	if document == nil {
		return goja.Undefined()
	}
	var path codec.Path
	for _, step := range h.list(call.Argument(1), "locate", "path") {
		switch step := step.(type) {
		case string:
			path = append(path, step)
		case int64:
			if step < 0 {
				h.throw("locate: a position cannot be negative")
			}
			path = append(path, int(step))
		default:
			h.throw("locate: the path must hold keys and positions")
		}
	}
	if len(path) == 0 {
		return h.location(diag.Range{File: document.file})
	}
	return h.location(document.locator()(path))
}
