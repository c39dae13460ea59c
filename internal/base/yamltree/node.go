// Package yamltree reads YAML 1.2 and JSON into a tree that keeps each
// value's text and position. It is the only package that uses the YAML library.
package yamltree

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
)

// Kind is what a node is under the YAML 1.2 core schema.
type Kind uint8

// The kinds of node. A quoted or block scalar is always a String.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
)

// String names the kind for a message, with its article.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "an integer", "a float", "a string", "a list", "a map"}[k]
}

// Tag is what a node's explicit tag says beyond its Kind.
type Tag uint8

// The tags that readers tell apart.
const (
	noTag Tag = iota
	BinaryTag
	TimestampTag
	mergeTag
	otherTag
)

// Node is one YAML value. Aliases are followed and merge keys applied, so a
// node may be reached more than once. Nodes are never changed after parsing.
type Node struct {
	Kind Kind
	// Quoted is set on scalars in quotes or in block style.
	Quoted bool
	// Anchored is set on nodes that define an anchor.
	Anchored     bool
	Tag          Tag
	Line, Column int32
	File         *string
	// Text is a scalar as written, after escapes: "14.10", "0x1F", "~".
	Text string
	// Items are a list's items, or a map's keys and values in turn. Keys are
	// unique, and need not be scalars.
	Items []*Node
}

// IsScalar reports whether n is neither a list nor a map.
func (n *Node) IsScalar() bool {
	return n.Kind < List
}

// Len returns the number of items in a list or of entries in a map.
func (n *Node) Len() int {
	if n.Kind == Map {
		return len(n.Items) / 2
	}
	return len(n.Items)
}

// Entries yields the keys and values of a map, and nothing for other nodes or nil.
func (n *Node) Entries() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		if n == nil || n.Kind != Map {
			return
		}
		for i := 0; i < len(n.Items); i += 2 {
			if !yield(n.Items[i], n.Items[i+1]) {
				return
			}
		}
	}
}

// Get returns the value of a scalar key in a map, or nil. It scans the map.
func (n *Node) Get(key string) *Node {
	for k, value := range n.Entries() {
		if k.IsScalar() && k.Text == key {
			return value
		}
	}
	return nil
}

// Range returns the place of n: a scalar's text, or a collection's start.
func (n *Node) Range() diag.Range {
	if n == nil || n.File == nil {
		return diag.Range{}
	}
	length := 1
	if n.IsScalar() && !strings.Contains(n.Text, "\n") {
		length = max(1, utf8.RuneCountInString(n.Text))
		if n.Quoted {
			length += 2
		}
	}
	return diag.Range{File: *n.File, Line: int(n.Line), Column: int(n.Column), Length: length}
}

// KindOf returns the kind that text has as a scalar without quotes.
func KindOf(text string) Kind {
	return resolve(text)
}
