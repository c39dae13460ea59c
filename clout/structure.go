package clout

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/graph"
)

const (
	cloutVersion = "1.0"
	// A file that is wrong throughout needs no more examples than this.
	mostFlaws = 20

	required, optional = true, false
)

// checker checks the skeleton that every consumer of a Clout relies on. What
// vertexes hold is the business of the scripts.
type checker struct {
	path  codec.Path
	flaws []flaw
}

func checkStructure(datum any) (*data.Map, []flaw) {
	root, _ := datum.(*data.Map)
	if !root.Has("vertexes") && !root.Has("metadata") || root.Has(toscaVersionKey) {
		return nil, []flaw{notAClout(datum)}
	}
	var c checker
	// Under a version that we do not know, the rest may mean anything.
	if c.checkVersions(root); len(c.flaws) == 0 {
		c.checkMetadata(root)
		c.checkTopology(root)
		c.checkVertexes(root)
	}
	return root, c.flaws
}

func (c *checker) report(key any, code, complaint, hint string) {
	if len(c.flaws) < mostFlaws {
		path := append(slices.Clone(c.path), key)
		c.flaws = append(c.flaws, flaw{path, diag.Problem{Code: code, Message: path.String() + " " + complaint, Hint: hint}})
	}
}

func (c *checker) moveTo(path ...any) {
	c.path = append(c.path[:0], path...)
}

// as returns the datum under a key or at a position, if it is a T.
func as[T, K any](c *checker, key K, datum any) (T, bool) {
	typed, ok := datum.(T)
	if !ok {
		c.report(key, diag.CodeInvalidClout, fmt.Sprintf("is %s, but must be %s", kindOf(datum), kindOf(typed)), "")
	}
	return typed, ok
}

// member returns what m, which is at c.path, has under key. A nil m has been
// reported already.
func member[T any](c *checker, m *data.Map, key string, needed bool) (T, bool) {
	if datum, present := m.Lookup(key); present {
		return as[T](c, key, datum)
	}
	if needed && m != nil {
		c.report(key, diag.CodeInvalidClout, "is missing", "")
	}
	var zero T
	return zero, false
}

// enter is member for a map, and moves c.path there.
func (c *checker) enter(m *data.Map, key string, needed bool) *data.Map {
	inner, _ := member[*data.Map](c, m, key, needed)
	c.path = append(c.path, key)
	return inner
}

func (c *checker) checkVersions(root *data.Map) {
	// A Clout without these marks is Puccini's.
	c.moveTo()
	marks := c.enter(c.enter(root, "metadata", required), "partitura", optional)
	switch format, ok := member[int64](c, marks, "format", required); {
	case ok && format > graph.Format:
		complaint := fmt.Sprintf("is %d, and this program reads formats up to %d", format, graph.Format)
		c.report("format", diag.CodeNewerFormat, complaint, "the Clout comes from a newer release of Partitura: use that one")
		return
	case ok && format < 1:
		c.report("format", diag.CodeInvalidClout, fmt.Sprintf("is %d, but formats count from 1", format), "")
	}
	c.moveTo()
	if version, ok := member[string](c, root, "version", required); ok && version != cloutVersion {
		c.report("version", diag.CodeInvalidClout, fmt.Sprintf("is %.40q, and this program reads Clout %s", version, cloutVersion), "")
	}
}

func (c *checker) checkMetadata(root *data.Map) {
	c.moveTo("metadata")
	member[*data.Map](c, c.enter(data.MapAt(root, "metadata"), "puccini", optional), "scriptlets", optional)

	c.moveTo("metadata", "partitura")
	marks := data.MapAt(root, "metadata", "partitura")
	member[bool](c, marks, "coerced", optional)
	stages, _ := member[[]any](c, marks, "stages", optional)
	c.path = append(c.path, "stages")
	for i, stage := range stages {
		as[string](c, i, stage)
	}
}

func (c *checker) checkTopology(root *data.Map) {
	ours := data.MapAt(root, "metadata", "partitura") != nil
	c.moveTo()
	tosca := c.enter(c.enter(root, "properties", required), "tosca", ours)
	member[*data.Map](c, tosca, "inputs", ours)
	member[*data.Map](c, tosca, "outputs", ours)
	member[*data.Map](c, tosca, "definitions", optional)
	member[*data.Map](c, tosca, "files", optional)
}

func (c *checker) checkVertexes(root *data.Map) {
	c.moveTo()
	vertexes := c.enter(root, "vertexes", required)
	for id, datum := range vertexes.All() {
		c.moveTo("vertexes")
		vertex, _ := as[*data.Map](c, id, datum)
		c.path = append(c.path, id)
		c.checkElement(vertex)
		edges, _ := member[[]any](c, vertex, "edgesOut", required)
		c.path = append(c.path, "edgesOut")
		for i, datum := range edges {
			edge, _ := as[*data.Map](c, i, datum)
			c.path = append(c.path, i)
			c.checkEdge(edge, vertexes)
			c.path = c.path[:len(c.path)-1]
		}
	}
}

// checkElement checks what vertexes and edges have in common.
func (c *checker) checkElement(element *data.Map) {
	depth := len(c.path)
	member[*data.Map](c, element, "properties", required)
	member[string](c, c.enter(c.enter(element, "metadata", required), "puccini", optional), "kind", optional)
	c.path = c.path[:depth]
}

func (c *checker) checkEdge(edge, vertexes *data.Map) {
	c.checkElement(edge)
	target, ok := member[string](c, edge, "targetID", required)
	if ok && !vertexes.Has(target) && len(c.flaws) < mostFlaws {
		complaint := fmt.Sprintf("is %.80q, but no vertex has that ID: the edge dangles", target)
		c.report("targetID", diag.CodeDanglingEdge, complaint, spell.Hint(target, vertexes.Keys()))
	}
}
