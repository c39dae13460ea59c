package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
)

// A Clout that is wrong throughout needs no more examples than this.
const mostFlaws = 20

// Flaw is a place where a Clout departs from its format.
type Flaw struct {
	Path    codec.Path
	Problem diag.Problem
}

// NewFlaw returns a flaw whose message starts with its path.
func NewFlaw(path codec.Path, complaint, hint string) Flaw {
	return Flaw{path, diag.Problem{Code: diag.CodeInvalidClout, Message: path.String() + " " + complaint, Hint: hint}}
}

// Check holds a whole Clout to its shape: keys, kinds and references.
func Check(root *data.Map) []Flaw {
	c := newChecker(root)
	c.check(root, CloutShape())
	return c.flaws
}

// CheckOutline holds a Clout that another program wrote to the outline that all Clouts share.
func CheckOutline(root *data.Map) []Flaw {
	c := newChecker(root)
	c.check(root, outline())
	return c.flaws
}

type checker struct {
	// trail leads to the datum under test, and clout is the innermost Clout on it.
	trail []step
	clout *data.Map
	// carrier is the Clout that has the types of a deployment flavour, while that is checked.
	carrier *data.Map
	coerced bool
	flaws   []Flaw
	// faults counts the flaws, also those that are not kept.
	faults int
	// own has the keys and kinds that users' scripts have added.
	own map[string]bool
	// adopts is set if those are gathered and not reported, as are nulls that stand for absent keys.
	adopts bool
	nulls  []codec.Path

	// sound holds shared maps that fit a shape wherever they stand in this Clout.
	sound *data.Memo[*Shape]
	// looks counts how often a rule has looked around.
	looks int
	// needs caches the keys that a record must have.
	needs map[*Shape][]string
}

// step is a key in a map or, if there is no map, an index.
type step struct {
	in    *data.Map
	key   string
	index int
}

func newChecker(root *data.Map) *checker {
	c := &checker{own: map[string]bool{}, needs: map[*Shape][]string{}}
	for _, name := range OwnNames(root) {
		if name, ok := name.(string); ok {
			c.own[name] = true
		}
	}
	return c
}

// above returns a step to the datum under test, counting back from the last.
func (c *checker) above(steps int) step {
	c.looks++
	return c.trail[len(c.trail)-1-steps]
}

// holder returns the innermost map around the datum under test that has a key.
func (c *checker) holder(key string) *data.Map {
	c.looks++
	for _, s := range slices.Backward(c.trail) {
		if s.in.Has(key) {
			return s.in
		}
	}
	return nil
}

// report notes a flaw at the datum under test, or below it.
func (c *checker) report(complaint string, below ...any) {
	_ = c.problem(complaint, below...)
}

// problem is report for a caller that adds to the problem. It returns nil once there are too many.
func (c *checker) problem(complaint string, below ...any) *diag.Problem {
	if c.faults++; len(c.flaws) == mostFlaws {
		return nil
	}
	c.flaws = append(c.flaws, NewFlaw(c.path(below...), complaint, ""))
	return &c.flaws[len(c.flaws)-1].Problem
}

func (c *checker) path(below ...any) (path codec.Path) {
	for _, s := range c.trail {
		if s.in != nil {
			path = append(path, s.key)
		} else {
			path = append(path, s.index)
		}
	}
	return append(path, below...)
}

func (c *checker) reportDangling(id string) {
	if problem := c.problem(fmt.Sprintf("is %.80q, but no vertex has that ID: the edge dangles", id)); problem != nil {
		problem.Code, problem.Hint = diag.CodeDanglingEdge, spell.Hint(id, AllVertexes(c.clout).Keys())
	}
}

func (c *checker) checkAt(s step, datum any, shape *Shape) {
	c.trail = append(c.trail, s)
	c.check(datum, shape)
	c.trail = c.trail[:len(c.trail)-1]
}

func (c *checker) check(datum any, shape *Shape) {
	switch {
	case shape == nil || shape.coercible && c.coerced:
		return
	case shape.either != nil:
		c.checkEither(datum, shape.either)
		return
	case !shape.kind.fits(datum):
		c.report(shape.Misfit(datum))
		return
	case len(c.trail) > codec.MaxDepth:
		c.report("is nested too deeply")
		return
	}
	faults := c.faults
	switch datum := datum.(type) {
	case []any:
		for i, item := range datum {
			c.checkAt(step{index: i}, item, shape.each)
		}
	case *data.Map:
		c.checkShared(datum, shape)
	}
	if shape.rule != nil && c.faults == faults {
		if complaint := shape.rule(c, datum); complaint != "" {
			c.report(complaint)
		}
	}
}

func (c *checker) checkEither(datum any, shapes []*Shape) {
	var kinds []string
	for _, shape := range shapes {
		if shape.kind.fits(datum) {
			c.check(datum, shape)
			return
		}
		kinds = append(kinds, shape.kind.String())
	}
	c.report(mustBe(datum, strings.Join(kinds, " or ")))
}

// checkShared checks a map, unless it knows the outcome.
func (c *checker) checkShared(entries *data.Map, shape *Shape) {
	if shape.name == cloutName {
		clout, carrier, coerced, sound := c.clout, c.carrier, c.coerced, c.sound
		defer func() { c.clout, c.carrier, c.coerced, c.sound = clout, carrier, coerced, sound }()
		if c.carrier = nil; len(c.trail) > 0 && c.above(0).key == cloutName {
			c.carrier = clout
		}
		c.clout, c.coerced, c.sound = entries, IsCoerced(entries), &data.Memo[*Shape]{}
	}
	if known, _ := c.sound.Lookup(entries); known == shape || c.faults > mostFlaws && !c.adopts {
		return
	}
	looks, faults := c.looks, c.faults
	if shape.fields != nil {
		c.checkRecord(entries, shape)
	} else if shape.each != nil {
		for name, datum := range entries.All() {
			c.checkAt(step{in: entries, key: name}, datum, shape.each)
		}
	}
	if c.looks == looks && c.faults == faults {
		c.sound.Store(entries, shape)
	}
}

func (c *checker) checkRecord(entries *data.Map, shape *Shape) {
	faults := c.faults
	for key, datum := range entries.All() {
		if field := shape.member(key, entries); c.adopts && datum == nil && field != nil && !field.needed && field.kind != anyKind && !field.coercible {
			c.looks++
			c.nulls = append(c.nulls, c.path(key))
		} else if field != nil {
			c.checkAt(step{in: entries, key: key}, datum, field)
		} else if !shape.open {
			c.checkOwn(key, entries, shape.fields, "is not a key that a Clout has here", key)
		}
	}
	for _, key := range c.needsOf(shape) {
		if !entries.Has(key) {
			c.report("is missing", key)
		}
	}
	if c.faults > faults {
		return
	}
	present := 0
	for _, key := range shape.oneOf {
		if entries.Has(key) {
			present++
		}
	}
	if shape.oneOf != nil && present != 1 {
		c.report("must have one of " + strings.Join(shape.oneOf, ", "))
	}
	if shape.byKind != nil && shape.byKind[Kind(entries)] == nil {
		complaint := fmt.Sprintf("is %.80q, which is not a kind that a Clout has here", Kind(entries))
		c.checkOwn(Kind(entries), nil, shape.byKind, complaint, MetadataKey, PucciniKey, KindKey)
	}
}

func (c *checker) needsOf(shape *Shape) []string {
	keys, known := c.needs[shape]
	if !known {
		for key, field := range shape.fields {
			if field.needed {
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		c.needs[shape] = keys
	}
	return keys
}
