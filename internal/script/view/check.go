package view

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
)

// A Clout that is wrong throughout needs no more examples than this.
const mostFlaws = 10

// Flaw is a place where a Clout departs from its format.
type Flaw struct {
	Path    codec.Path
	Problem diag.Problem
}

// Check holds a whole Clout to its shape. Views test only the kind of what is
// read; this also tests numbers, values, needed keys and references.
func Check(root *data.Map) []Flaw {
	c := &checker{ids: map[listIn]map[string]bool{}}
	c.check(root, Clout())
	return c.flaws
}

type checker struct {
	path  codec.Path
	flaws []Flaw
	// around has the maps that lead to the datum under test, and clout the innermost that is a Clout.
	around []*data.Map
	clout  *data.Map
	// ids caches the IDs of the items of a plan's lists.
	ids map[listIn]map[string]bool
}

type listIn struct {
	plan *data.Map
	key  string
}

func (c *checker) report(complaint string) {
	if complaint != "" && len(c.flaws) < mostFlaws {
		c.flaws = append(c.flaws, Flaw{slices.Clone(c.path), damage(c.path, complaint)})
	}
}

func (c *checker) checkAt(step, datum any, shape *Shape) {
	c.path = append(c.path, step)
	c.check(datum, shape)
	c.path = c.path[:len(c.path)-1]
}

func (c *checker) check(datum any, shape *Shape) {
	switch {
	case shape == nil:
	case shape.rule != nil:
		c.report(shape.rule(c, datum))
	case !shape.allows(datum):
		c.report(mustBe(datum, shape.kind.String()))
	default:
		c.checkInside(datum, shape)
	}
}

func (c *checker) checkInside(datum any, shape *Shape) {
	switch datum := datum.(type) {
	case []any:
		for i, item := range datum {
			c.checkAt(i, item, shape.each)
		}
	case *data.Map:
		c.checkMap(datum, shape)
	}
}

func (c *checker) checkMap(entries *data.Map, shape *Shape) {
	outer := c.clout
	if shape == Clout() {
		c.clout = entries
	}
	c.around = append(c.around, entries)
	for key, datum := range entries.All() {
		switch field := shape.field(key, entries); {
		case field == nil && shape.fields[key] != nil:
			c.checkAt(key, datum, shape.fields[key])
		case field == nil:
			c.checkAt(key, datum, shape.each)
		// Null reads as left out where a view knows the key.
		case datum != nil || shape.fields[key] == nil || field.isNeeded():
			c.checkAt(key, datum, field)
		}
	}
	var missing []string
	for key, field := range shape.fields {
		if field.isNeeded() && !entries.Has(key) {
			missing = append(missing, key)
		}
	}
	slices.Sort(missing)
	for _, key := range missing {
		c.checkAt(key, nil, ruled(func(*checker, any) string { return "is missing" }))
	}
	c.around, c.clout = c.around[:len(c.around)-1], outer
}

func (s *Shape) isNeeded() bool {
	return s.needed || s.absence == refused
}

// holder returns the innermost map around the datum under test that has a key.
func (c *checker) holder(key string) *data.Map {
	for _, m := range slices.Backward(c.around) {
		if m.Has(key) {
			return m
		}
	}
	return nil
}
