package deployment

import (
	"fmt"
	"math"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/flow"
)

// This file is what only the runs of commands have.

// The commands that run on a deployment as it is.
const (
	Call   = "call"
	Check  = "check"
	Notify = "notify"
)

// The prefixes keep a command's arguments, and the counts that it asks for, apart from the inputs that templates name.
const (
	argumentPrefix = "-a "
	countPrefix    = "-i "
)

// AsArguments returns the inputs of a command's plan under the names that its steps read.
func AsArguments(inputs *data.Map) *data.Map {
	arguments := &data.Map{}
	for name, value := range inputs.All() {
		arguments.Set(argumentPrefix+name, value)
	}
	return arguments
}

// onlyStores reports whether a step delivers a notification that has no implementation.
func (r *Run) onlyStores(step *flow.Step) bool {
	return step.Data.Has(graph.NotificationKey) && !r.topologyOf(step.Data).operationOf(step.Data).data.Has(graph.ImplementationKey)
}

// withArguments gives a notification its arguments as those of its mapped outputs that it has not written.
func (r *Run) withArguments(step *flow.Step, outputs *data.Map) *data.Map {
	if !step.Data.Has(graph.NotificationKey) {
		return outputs
	}
	for name := range graph.Outputs(r.topologyOf(step.Data).operationOf(step.Data).data).All() {
		if value, isGiven := r.State.Run.Inputs.Lookup(argumentPrefix + name); isGiven && !outputs.Has(name) {
			outputs.Set(name, value)
		}
	}
	return outputs
}

// noteAssignment lets the next update see that a lifecycle operation, called by hand, has changed what others may have read.
func (r *Run) noteAssignment(step *data.Map, of Entity, assignment eval.Assignment) {
	if r.State.Run.Subject == "" || r.lifecycleName(step) == "" {
		return
	}
	before, _ := r.State.Facts.attribute(of, assignment.Name)
	if record := r.State.Facts.Edit(of.Node()); record != nil && !data.Equal(before, assignment.Value) {
		record.Up = r.State.Facts.Tick()
	}
}

// noteArguments lets the next update take back what a call of a lifecycle operation has set.
func (r *Run) noteArguments(step *data.Map, operation string) {
	if r.State.Run.Subject == "" || r.State.Run.Workflow != Call || operation != "configure" && operation != "start" || graph.Inputs(step).Len() == 0 {
		return
	}
	if record := r.State.Facts.Edit(subjectOf(step)); record != nil {
		record.Altered = true
	}
}

// scale notes the count that a trigger asks for. Of the instances that fire one trigger, the first decides.
func (r *Run) scale(i int) error {
	step := r.Plan.Steps[i].Data
	scaling, t := data.MapAt(step, graph.ScaleKey), r.topologyOf(step)
	variable, origin := Entity{Variable: countPrefix + data.StringAt(scaling, graph.InputKey)}, data.StringAt(step, graph.OriginKey)
	numbers := map[string]int{}
	for _, name := range []string{graph.CountKey, graph.LeastKey, graph.MostKey} {
		numbers[name], _ = data.IntAt(scaling, name)
	}
	if fact, isAsked := r.State.Facts.Get(variable); fact.Attributes.Get("cause") == origin {
		return nil
	} else if isAsked {
		numbers[graph.CountKey], _ = data.IntAt(fact.Attributes.Map, "value")
	}
	from := numbers[graph.CountKey]
	numbers["to"], numbers["min"], numbers["max"] = from, numbers[graph.LeastKey], numbers[graph.MostKey]
	for _, name := range []string{"by", "to", "min", "max"} {
		written, isSet := graph.Inputs(step).Lookup(name)
		if !isSet {
			continue
		}
		value, err := valueOf(t.evaluator.Evaluate(written, t.focus(step, nil)))
		number, isWhole := value.(int64)
		if err == nil && !isWhole {
			err = fmt.Errorf("%s is not a whole number", values.Show(value))
		}
		if err != nil {
			return fmt.Errorf("input %q: %w", name, err)
		}
		numbers[name] = int(max(math.MinInt32, min(number, math.MaxInt32)))
	}
	wanted := numbers["to"] + numbers["by"]
	// A count that is outside the action's own bounds is not moved against the action's direction.
	count := min(max(wanted, numbers[graph.LeastKey], min(numbers["min"], from)), numbers[graph.MostKey], max(numbers["max"], from))
	if count != wanted {
		r.notice(i, "it asks for %d instances of %q, and the bounds allow %d", wanted, data.StringAt(scaling, graph.NodeKey), count)
	}
	r.State.Facts.edit(variable).Attributes = Map{data.NewMap("value", int64(count), "cause", origin)}
	return nil
}

// Scaling is a change of count that a trigger has asked for.
type Scaling struct {
	// Trigger is POLICY/TRIGGER.
	Trigger, Node, Input string
	From, To             int
}

// Scalings returns those of a run that has ended, one for each input that changes.
func (r *Run) Scalings() (scalings []Scaling) {
	for _, step := range r.Plan.Steps {
		written := data.MapAt(step.Data, graph.ScaleKey)
		s := Scaling{Trigger: data.StringAt(step.Data, graph.OriginKey), Node: data.StringAt(written, graph.NodeKey), Input: data.StringAt(written, graph.InputKey)}
		fact, _ := r.State.Facts.Get(Entity{Variable: countPrefix + s.Input})
		s.From, _ = data.IntAt(written, graph.CountKey)
		s.To, _ = data.IntAt(fact.Attributes.Map, "value")
		if written != nil && fact.Attributes.Get("cause") == s.Trigger && s.From != s.To && !slices.Contains(scalings, s) {
			scalings = append(scalings, s)
		}
	}
	return scalings
}

// CallOutputs returns, by instance, the outputs of the operations that have succeeded in this run.
func (r *Run) CallOutputs(showSecrets bool) *data.Map {
	all := &data.Map{}
	for i, step := range r.Plan.Steps {
		fact, _ := r.State.Facts.Get(r.Subject(i))
		if outputs := data.MapAt(fact.Outputs.Map, data.StringAt(step.Data, graph.OperationKey)); outputs.Len() > 0 && r.State.Record.IsDone(i) {
			if outputs = SimplifiedEntries(outputs); !showSecrets {
				outputs = r.ShownResults(r.Subject(i), outputs)
			}
			all.Set(r.NameOf(r.Subject(i)), outputs)
		}
	}
	return all
}

// IsBeyondCount reports whether the run's Clout has no such instance.
func (r *Run) IsBeyondCount(e Entity) bool {
	return !e.IsIn(r.current.root)
}

// IsIn reports whether a resolved Clout has an instance.
func (e Entity) IsIn(root *data.Map) bool {
	vertex := graph.Vertex(root, e.Vertex)
	return vertex != nil && e.Instance < instanceCount(vertex)
}
