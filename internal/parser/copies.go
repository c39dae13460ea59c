package parser

import (
	"iter"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/yamltree"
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
func (f *file) withCopies(n *node, section, kind string) iter.Seq2[*node, *node] {
	return func(yield func(name, body *node) bool) {
		var c *copier
		for name, body := range f.entries(n, section) {
			if body.Get("copy") != nil {
				if c == nil {
					c = &copier{file: f, kind: kind, done: map[string]*node{}}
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
	f, what := c.file, named(c.kind, name)
	switch start := slices.Index(c.chain, original.Text); {
	case !f.isName(original, `"copy" of `+what):
	case !c.bodies.Has(original.Text):
		f.unknown(original, "unknown-node", what+" copies the unknown "+named(c.kind, original.Text), c.bodies.Keys)
	case start >= 0:
		f.errorf(original, "cycle", "%s copies itself: %s -> %s", what, strings.Join(c.chain[start:], " -> "), original.Text)
	case len(c.chain) > longestCopyChain:
		f.errorf(original, "limit", "%s starts a chain of more than the limit of %d copies", what, longestCopyChain)
	default:
		if base := c.expand(original.Text); base != nil {
			expanded = overlay(base, body, false)
		}
	}
	c.chain = c.chain[:len(c.chain)-1]
	c.done[name] = expanded
	return expanded
}

// overlay merges maps key by key down to the assigned values. Those, like
// lists, are replaced whole.
func overlay(base, own *node, holdsValues bool) *node {
	if base.Kind != yamltree.Map || own.Kind != yamltree.Map {
		return own
	}
	merged := *own
	merged.Items = nil
	for key, value := range base.Entries() {
		if own.Get(key.Text) == nil {
			merged.Items = append(merged.Items, key, value)
		}
	}
	for key, value := range own.Entries() {
		inherited := base.Get(key.Text)
		switch {
		case inherited == nil || holdsValues:
		case slices.Contains([]string{"properties", "attributes", "inputs", "outputs", "metadata"}, key.Text):
			value = overlay(inherited, value, true)
		case key.Text != "node_filter" && key.Text != "count" && key.Text != "implementation":
			value = overlay(inherited, value, false)
		}
		merged.Items = append(merged.Items, key, value)
	}
	return &merged
}
