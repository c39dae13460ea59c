package parser

import (
	"iter"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// copier applies the key "copy" among the templates of one section.
type copier struct {
	file   *file
	kind   string
	bodies data.Ordered[*node]
	done   map[string]*node
	// chain holds the templates whose copies are being followed.
	chain []string
}

const longestCopyChain = 1000

// withCopies yields the templates of a section, each merged over the one that it copies.
// The body is nil where that one cannot be found.
func (f topologyReader) withCopies(n *node, section, kind string) iter.Seq2[*node, *node] {
	return func(yield func(name, body *node) bool) {
		var c *copier
		for name, body := range f.entries(n, section) {
			if body.Get("copy") != nil {
				if c == nil {
					c = &copier{file: f.file, kind: kind, done: map[string]*node{}}
					for other, body := range n.Entries() {
						c.bodies.Set(other.Text, body)
					}
				}
				body = c.expand(name.Text)
			}
			if !yield(name, body) {
				return
			}
		}
	}
}

func (c *copier) expand(name string) *node {
	body := c.bodies.Get(name)
	original := body.Get("copy")
	if original == nil || original.Kind == yamltree.Null {
		return body
	}
	if expanded, ok := c.done[name]; ok {
		return expanded
	}
	c.chain = append(c.chain, name)
	var expanded *node
	f, what := c.file.forTopology(), named(c.kind, name)
	switch start := slices.Index(c.chain, original.Text); {
	case !f.isName(original, `"copy" of `+what):
	case !c.bodies.Has(original.Text):
		f.unknown(original, diag.CodeUnknownNode, what+" copies the unknown "+named(c.kind, original.Text), c.bodies.Keys)
	case start >= 0:
		f.errorf(original, diag.CodeCycle, "%s copies itself: %s -> %s", what, strings.Join(c.chain[start:], " -> "), original.Text)
	case len(c.chain) > longestCopyChain:
		f.errorf(original, diag.CodeLimit, "%s starts a chain of more than the limit of %d copies", what, longestCopyChain)
	default:
		if c.bodies.Get(original.Text).Get("copy") != nil {
			f.warnf(original, diag.CodeNonStandard, "%s copies %q, which is a copy itself", what, original.Text)
		}
		if base := c.expand(original.Text); base != nil {
			expanded = f.overlay(base, body)
		}
	}
	c.chain = c.chain[:len(c.chain)-1]
	c.done[name] = expanded
	return expanded
}

// overlay merges maps key by key, at any depth. Anything else, a call included, is replaced whole.
func (f topologyReader) overlay(base, own *node) *node {
	if base.Kind != yamltree.Map || own.Kind != yamltree.Map || f.callName(base) != nil || f.callName(own) != nil {
		return own
	}
	var keys, bodies data.Ordered[*node]
	for _, layer := range []*node{base, own} {
		for key, body := range layer.Entries() {
			if !key.IsScalar() {
				return own
			}
			if inherited := bodies.Get(key.Text); inherited != nil {
				body = f.overlay(inherited, body)
			}
			keys.Set(key.Text, key)
			bodies.Set(key.Text, body)
		}
	}
	merged := *own
	merged.Items = nil
	for name, key := range keys.All() {
		merged.Items = append(merged.Items, key, bodies.Get(name))
	}
	return &merged
}
