package yamltree

import (
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/partitura/partitura/diag"
)

// Aliases may add this many values to a file, plus some for each of its
// bytes. A long string counts as several values.
const (
	aliasAllowance = 1_000_000
	aliasesPerByte = 2
	bytesPerValue  = 64
)

// builder turns the library's nodes, which have had no checks, into Nodes.
type builder struct {
	reporter
	file     *string
	maxDepth int
	nodes    slab[Node]
	items    slab[*Node]
	keys     keyTable
	// anchors holds nil for an anchor whose value is still being built.
	anchors map[*yaml.Node]*anchor
	// size counts the values so far with aliases expanded, and aliased those that came from aliases.
	size, aliased, maxAliased int
	// deepest is the greatest depth reached since the innermost open anchor began.
	deepest int
}

// anchor is a built value, with its size and height when expanded.
type anchor struct {
	node         *Node
	size, height int
}

func newBuilder(file string, size, maxDepth int) *builder {
	return &builder{file: &file, maxDepth: maxDepth, maxAliased: aliasAllowance + aliasesPerByte*size}
}

func (b *builder) document(root *yaml.Node) *Node {
	b.anchors = map[*yaml.Node]*anchor{}
	return b.build(root, 0)
}

// build returns the Node for a value that is inside depth collections.
func (b *builder) build(from *yaml.Node, depth int) *Node {
	switch {
	case from.Kind == yaml.AliasNode:
		return b.alias(from, depth)
	case from.Anchor == "":
		return b.value(from, depth)
	}
	b.anchors[from] = nil
	size, deepest := b.size, b.deepest
	b.deepest = depth
	n := b.value(from, depth)
	n.Anchored = true
	b.anchors[from] = &anchor{n, b.size - size, b.deepest - depth}
	b.deepest = max(b.deepest, deepest)
	return n
}

func (b *builder) alias(from *yaml.Node, depth int) *Node {
	place := diag.Range{File: *b.file, Line: from.Line, Column: from.Column, Length: len(from.Value) + 1}
	target, known := b.anchors[from.Alias]
	switch {
	case !known:
		b.stop(unknownAnchor(place, from.Value, nil))
	case target == nil:
		b.stop(diag.Problem{Code: diag.CodeCycle, Range: place, Message: fmt.Sprintf("the alias *%s is inside its own anchor, so the value would contain itself", clip(from.Value))})
	case depth+target.height > b.maxDepth:
		b.stop(tooDeep(place, b.maxDepth))
	case b.aliased+target.size > b.maxAliased:
		b.stop(diag.Problem{Code: diag.CodeLimit, Range: place, Message: fmt.Sprintf("aliases expand to too many values: the limit for a file of this size is %d", b.maxAliased)})
	default:
		b.size += target.size
		b.aliased += target.size
		b.deepest = max(b.deepest, depth+target.height)
		return target.node
	}
	return &Node{}
}

func (b *builder) newNode(line, column int) *Node {
	n := &b.nodes.take(1)[0]
	n.File, n.Line, n.Column = b.file, int32(line), int32(column) //nolint:gosec // A file has fewer than 2^31 bytes.
	return n
}

func (b *builder) value(from *yaml.Node, depth int) *Node {
	n := b.newNode(from.Line, from.Column)
	b.size += 1 + len(from.Value)/bytesPerValue
	if from.Kind == yaml.ScalarNode {
		b.scalar(n, from)
	} else {
		b.collection(n, from, depth+1)
	}
	if from.Style&yaml.TaggedStyle != 0 || from.Tag == "!" {
		b.applyTag(n, from.Tag)
	}
	return n
}

func (b *builder) scalar(n *Node, from *yaml.Node) {
	n.Text = from.Value
	n.Quoted = from.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle|yaml.LiteralStyle|yaml.FoldedStyle) != 0
	n.Kind = String
	if !n.Quoted {
		n.Kind = resolve(n.Text)
	}
}

func (b *builder) collection(n *Node, from *yaml.Node, depth int) {
	n.Kind = List
	if depth > b.maxDepth {
		b.stop(tooDeep(n.Range(), b.maxDepth))
		return
	}
	b.deepest = max(b.deepest, depth)
	n.Items = b.items.take(len(from.Content))
	for i, item := range from.Content {
		if n.Items[i] = b.build(item, depth); b.stopped {
			n.Items = nil
			return
		}
		from.Content[i] = nil // The two trees are then never whole at once.
	}
	if from.Kind == yaml.MappingNode {
		n.Kind = Map
		b.finishMap(n)
	}
}

// applyTag gives n the kind that its explicit tag asks for.
func (b *builder) applyTag(n *Node, tag string) {
	n.Tag = otherTag
	var want Kind
	switch tag {
	case "!":
		want = max(String, n.Kind)
	case "!!str":
		want = String
	case "!!binary":
		want, n.Tag = String, BinaryTag
	case "!!timestamp":
		want, n.Tag = String, TimestampTag
	case "!!merge":
		want, n.Tag = String, mergeTag
	case "!!null":
		want = Null
	case "!!bool":
		want = Bool
	case "!!int":
		want = Int
	case "!!float":
		want = Float
	case "!!seq", "!!omap", "!!pairs":
		want = List
	case "!!map", "!!set":
		want = Map
	default:
		b.report(diag.Problem{
			Code: diag.CodeSyntax, Range: tagRange(n), Message: "unknown YAML tag " + clip(tag),
			Hint: `if the text is meant to start with "!", put it in quotes`,
		})
		return
	}
	have := n.Kind
	if n.IsScalar() {
		have = resolve(n.Text)
	}
	if have != want && (want != String || !n.IsScalar()) && (want != Float || have != Int) {
		b.report(diag.Problem{Code: diag.CodeSyntax, Range: tagRange(n), Message: fmt.Sprintf("the tag %s needs %s, but the value is %s", tag, want, have)})
		return
	}
	n.Kind = want
}

func tagRange(n *Node) diag.Range {
	place := n.Range()
	place.Length = 0
	return place
}
