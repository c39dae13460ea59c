package graph

import (
	"fmt"
	"maps"
	"slices"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
)

// OwnNames returns the keys and kinds that a Clout declares as its user's own.
func OwnNames(root *data.Map) []any {
	return data.ListAt(data.MapAt(root, MetadataKey, PartituraKey), OwnKey)
}

// Adopt takes in what a user's script, or Puccini, has put into a Clout. It
// declares the keys and kinds that the format lacks as the user's own, but for
// those that look misspelt, and leaves out the keys that are null for "not set".
func Adopt(root *data.Map) *data.Map {
	c := newChecker(root)
	c.adopts = true
	declared := len(c.own)
	if c.check(root, CloutShape()); c.nulls != nil {
		root = without(root, c.nulls).(*data.Map)
	}
	if len(c.own) == declared {
		return root
	}
	return data.With(root, []string{MetadataKey, PartituraKey, OwnKey}, data.List(slices.Sorted(maps.Keys(c.own))))
}

// without returns a copy of datum that lacks the keys at the ends of the paths.
func without(datum any, paths []codec.Path) any {
	below := map[any][]codec.Path{}
	for _, path := range paths {
		below[path[0]] = append(below[path[0]], path[1:])
	}
	if list, ok := datum.([]any); ok {
		list = slices.Clone(list)
		for i, rest := range below {
			list[i.(int)] = without(list[i.(int)], rest)
		}
		return list
	}
	m := datum.(*data.Map).Clone()
	for key, rest := range below {
		if len(rest[0]) == 0 {
			m.Delete(key.(string))
		} else {
			m.Set(key.(string), without(m.Get(key.(string)), rest))
		}
	}
	return m
}

// checkOwn deals with a key or a kind that is not among the known ones.
func (c *checker) checkOwn(name string, beside *data.Map, known fields, complaint string, below ...any) {
	if c.own[name] {
		return
	}
	nearest := spell.Nearest(name, slices.DeleteFunc(slices.Sorted(maps.Keys(known)), beside.Has))
	// A short word is near to many.
	const shortestSlip = 6
	if c.adopts && (nearest == "" || len(name) < shortestSlip) {
		c.own[name] = true
	} else if problem := c.problem(complaint, below...); problem != nil && nearest != "" {
		problem.Hint = fmt.Sprintf("did you mean %q?", nearest)
	} else if problem != nil {
		problem.Hint = `keep data of your own under "metadata", or list the name in metadata.partitura.own`
	}
}
