package opentosca

import (
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
)

type node = yamltree.Node

func placed(n *node, at diag.Range) *node {
	if at.File != "" {
		n.File, n.Line, n.Column = &at.File, int32(at.Line), int32(at.Column) //nolint:gosec // A file has at most 64 MiB.
	}
	return n
}

// spreadPlaces gives each node that has no place that of the nearest node around it.
func spreadPlaces(nodes []*node) {
	for _, n := range nodes {
		for _, item := range n.Items {
			if item.File == nil {
				item.File, item.Line, item.Column = n.File, n.Line, n.Column
			}
		}
		spreadPlaces(n.Items)
	}
}

func text(s string) *node {
	return &node{Kind: yamltree.String, Text: s}
}

// textAt is text at the place of one of an element's attributes.
func textAt(s string, e *element, attribute string) *node {
	if e == nil {
		return text(s)
	}
	return placed(text(s), e.AttributeAt(attribute))
}

// nodeOf takes a node, a string, a boolean, an integer or a list of nodes.
func nodeOf(value any) *node {
	switch value := value.(type) {
	case string:
		return text(value)
	case bool:
		return &node{Kind: yamltree.Bool, Text: strconv.FormatBool(value)}
	case int:
		return &node{Kind: yamltree.Int, Text: strconv.Itoa(value)}
	case []*node:
		return &node{Kind: yamltree.List, Items: value}
	}
	n, _ := value.(*node)
	return n
}

func listOf(items ...any) *node {
	nodes := make([]*node, len(items))
	for i, item := range items {
		nodes[i] = nodeOf(item)
	}
	return nodeOf(nodes)
}

// mapOf takes keys and values in turn, as put does.
func mapOf(entries ...any) *node {
	m := &node{Kind: yamltree.Map}
	for entry := range slices.Chunk(entries, 2) {
		put(m, entry[0], entry[1])
	}
	return m
}

func mapFrom(entries *data.Ordered[*node]) *node {
	m := mapOf()
	for key, value := range entries.All() {
		add(m, placed(text(key), value.Range()), value)
	}
	return m
}

// add adds an entry to a map. A value that has no place gets that of its key.
func add(m *node, key, value any) {
	k, v := nodeOf(key), nodeOf(value)
	if v.File == nil {
		v.File, v.Line, v.Column = k.File, k.Line, k.Column
	}
	m.Items = append(m.Items, k, v)
}

// put is add, unless the value is absent or empty.
func put(m *node, key, value any) {
	if v := nodeOf(value); v != nil && (v.Text != "" || len(v.Items) > 0) {
		add(m, key, v)
	}
}

func callOf(function string, at diag.Range, arguments ...any) *node {
	return mapOf(placed(text(function), at), listOf(arguments...))
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// unusedName returns the name, with a number after it if it is taken.
func unusedName(name string, isTaken func(string) bool) string {
	unused := name
	for n := 2; isTaken(unused); n++ {
		unused = name + "_" + strconv.Itoa(n)
	}
	return unused
}
