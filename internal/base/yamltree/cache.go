package yamltree

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/partitura/partitura/diag"
)

// Cache keeps the tree of each file for as long as its text stays the same. It
// is safe for concurrent use. The zero value is empty, and a nil *Cache keeps nothing.
type Cache struct {
	files sync.Map
}

type cached struct {
	src       []byte
	documents []*Node
	problems  diag.Problems
}

// Parse is like the function Parse. The caller must not change src afterwards.
func (c *Cache) Parse(file string, src []byte) (*Node, diag.Problems) {
	documents, problems := c.ParseAll(file, src)
	return onlyDocument(file, documents, problems)
}

// ParseAll is like the function ParseAll. The caller must not change src afterwards.
func (c *Cache) ParseAll(file string, src []byte) ([]*Node, diag.Problems) {
	if c == nil {
		return ParseAll(file, src)
	}
	stored, _ := c.files.Load(file)
	known, _ := stored.(*cached)
	if known == nil || !bytes.Equal(known.src, src) {
		known = &cached{src: src}
		known.documents, known.problems = ParseAll(file, src)
		c.files.Store(file, known)
	}
	return known.documents, slices.Clone(known.problems)
}

type cacheKey struct{}

// WithCache lets one compilation after another share c, which then needs no place among the compiler's public options.
func WithCache(ctx context.Context, c *Cache) context.Context {
	return context.WithValue(ctx, cacheKey{}, c)
}

// CacheOf returns the cache of ctx, or else a new one.
func CacheOf(ctx context.Context) *Cache {
	if c, ok := ctx.Value(cacheKey{}).(*Cache); ok {
		return c
	}
	return &Cache{}
}
