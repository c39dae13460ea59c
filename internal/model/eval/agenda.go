package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// cell is a value in its place: a property, an input, or a part of one.
type cell struct {
	context
	value  *values.Value
	schema *values.Schema
	// noun and name say what it is, such as the property "port".
	noun, name string
	required   bool
	// isPart is set on an item or an entry of the value that noun and name tell of.
	isPart bool
}

type cellKey struct {
	context
	source *data.Map
	schema *values.Schema
}

// key knows a call by its inside, which stays the same in copies of its VALUE.
func (c cell) key() cellKey {
	return cellKey{c.context, cmp.Or(data.MapAt(c.value, graph.CallKey), c.value), c.schema}
}

func (c cell) String() string {
	text := c.noun
	if c.name != "" {
		text = fmt.Sprintf("%s %q", c.noun, c.name)
	}
	if c.self.vertex != nil {
		text += " of " + c.self.String()
	}
	return text
}

// agenda remembers the outcome of each cell, and which are under way.
//
// A chain of references may be as long as the graph. Past maxDepth, evaluation
// is suspended: the Go stack unwinds with nothing remembered, the cells stay in
// underWay, and the outermost call works them off from the last to the first.
type agenda struct {
	tasks     map[cellKey]*task
	underWay  []*task
	depth     int
	suspended bool
	// surveys are the outcomes of paths with ALL.
	surveys map[surveyKey]outcome
}

type task struct {
	cell
	outcome  outcome
	done     bool
	position int
}

const maxDepth = 100

var suspension = &halt{gravity: reported}

// settle evaluates a cell and conforms it to its schema, once.
func (e *Evaluator) settle(c cell) outcome {
	if plain, ok := c.value.Lookup(graph.PrimitiveKey); ok {
		return outcome{value: plain, schema: c.schema}
	}
	if e.suspended {
		return halted(suspension)
	}
	t := e.tasks[c.key()]
	switch {
	case t != nil && t.done:
		return t.outcome
	case t != nil:
		return halted(cycleThrough(e.underWay[t.position:]))
	}
	t = remember(&e.tasks, c.key(), &task{cell: c, position: len(e.underWay)})
	e.underWay = append(e.underWay, t)
	switch {
	case e.depth == 0:
		for !t.done {
			e.suspended = false
			e.work(e.underWay[len(e.underWay)-1])
		}
	case e.depth < maxDepth:
		e.work(t)
	default:
		e.suspended = true
	}
	if !t.done {
		return halted(suspension)
	}
	return t.outcome
}

func (e *Evaluator) work(t *task) {
	e.depth++
	out := e.compute(t.cell)
	e.depth--
	if !e.suspended {
		t.outcome, t.done = out, true
		e.underWay = e.underWay[:t.position]
	}
}

const cycleStepsShown = 12

func cycleThrough(tasks []*task) *halt {
	var steps []string
	var notes []diag.Note
	for _, t := range tasks {
		if !t.value.Has(graph.CallKey) {
			continue
		}
		if len(steps) == cycleStepsShown {
			steps = append(steps, "…")
			break
		}
		steps = append(steps, t.String())
		notes = append(notes, diag.Note{Message: "through " + t.String(), Range: rangeOfCall(t.value)})
	}
	if len(steps) == 0 {
		return newFault(faulty, tasks[0].self.location(), diag.CodeCycle, "%s depends on itself", tasks[0].cell)
	}
	h := newFault(faulty, notes[0].Range, diag.CodeCycle, "a value depends on itself: %s -> %s", strings.Join(steps, " -> "), steps[0])
	h.problem.Notes = notes[1:]
	return h
}
