package codec

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// Path leads into a datum, by keys (string) and positions (int).
type Path []any

// String spells the path as jq would: vertexes["node:web"].edgesOut[0].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch key, isKey := step.(string); {
		case !isKey:
			fmt.Fprintf(&text, "[%v]", step)
		case key == "" || strings.ContainsFunc(key, isNoLetter):
			fmt.Fprintf(&text, "[%.80q]", key)
		case i > 0:
			text.WriteString("." + key)
		default:
			text.WriteString(key)
		}
	}
	return text.String()
}

func isNoLetter(r rune) bool {
	return r|0x20 < 'a' || r|0x20 > 'z'
}

// Locator returns a function that finds the last key or item of a path that is
// present in src. It parses src again, slowly, so it is for messages only. For
// CBOR and for very large files the place is the whole file.
func Locator(name, src string) func(Path) diag.Range {
	const largest = 32 << 20
	var root *yamltree.Node
	if len(src) <= largest && !IsCBOR(src) {
		root, _ = yamltree.ParseGenerated(name, []byte(src))
	}
	return func(path Path) diag.Range {
		place, node := diag.Range{File: name}, root
		for _, step := range path {
			var label *yamltree.Node
			if label, node = member(node, step); node == nil {
				break
			}
			place = label.Range()
		}
		return place
	}
}

// member returns the value at one step from node, and the node that names it.
func member(node *yamltree.Node, step any) (label, value *yamltree.Node) {
	if i, ok := step.(int); ok && node != nil && node.Kind == yamltree.List && i < node.Len() {
		return node.Items[i], node.Items[i]
	}
	for key, value := range node.Entries() {
		if step == key.Text {
			return key, value
		}
	}
	return nil, nil
}
