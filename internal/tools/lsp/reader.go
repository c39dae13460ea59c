package lsp

import (
	"context"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/parser"
)

// reader reads templates by the server's options, from the buffers that its
// context has. Only download uses the network, so a half-typed URL is never fetched.
type reader struct {
	options compiler.Options
	quirks  quirk.Set
	// trees spares a keystroke the YAML of the files that it has not changed.
	trees *yamltree.Cache
}

// open returns a nil file if the entry cannot be read, which validate reports.
func (r reader) open(ctx context.Context, entry string, offline bool) (*source.Loader, *source.File) {
	loader := source.NewLoader(source.Options{Paths: r.options.Paths, URLMap: r.options.URLMap, Offline: offline})
	file, _ := loader.Entry(ctx, entry)
	return loader, file
}

func (r reader) parse(ctx context.Context, entry string, offline bool, listener parser.Listener) parser.Result {
	loader, file := r.open(ctx, entry, offline)
	if file == nil {
		return parser.Result{}
	}
	return parser.Parse(ctx, loader, file, parser.Options{Quirks: r.quirks, Listener: listener, Trees: r.trees})
}

func (r reader) sources(ctx context.Context, entry string) map[string]*source.File {
	loader, file := r.open(ctx, entry, true)
	if file == nil {
		return nil
	}
	return parser.Sources(ctx, loader, file, parser.Options{Quirks: r.quirks, Trees: r.trees})
}

func (r reader) validate(ctx context.Context, entry string) diag.Problems {
	options := r.options
	options.Offline = true
	return compiler.Validate(yamltree.WithCache(ctx, r.trees), entry, options)
}

func (r reader) inspect(ctx context.Context, entry string, at diag.Range) spot {
	x := &index{cursor: at}
	return x.finish(r.parse(ctx, entry, true, x).Sources)
}
