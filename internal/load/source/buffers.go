package source

import (
	"context"
	"path/filepath"
)

// Buffers returns an editor's text for the local file at an absolute path,
// or false to have the file read. It is called from several goroutines.
type Buffers func(path string) ([]byte, bool)

type buffersKey struct{}

// WithBuffers has every loader that works under the result ask buffers before
// it reads a template or an import. They travel in the context so that they
// need no place among the compiler's public options.
func WithBuffers(ctx context.Context, buffers Buffers) context.Context {
	return context.WithValue(ctx, buffersKey{}, buffers)
}

func unsaved(ctx context.Context, at location) ([]byte, bool) {
	buffers, _ := ctx.Value(buffersKey{}).(Buffers)
	if buffers == nil || !at.isLocal() {
		return nil, false
	}
	return buffers(filepath.FromSlash(at.path))
}
