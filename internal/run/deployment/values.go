package deployment

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/flow"
)

// unknownValue is the error of a value that waits for something.
type unknownValue eval.Unknown

func (u unknownValue) Error() string {
	kind, name, _ := strings.Cut(u.Vertex, ":")
	switch {
	case u.Sealed != "":
		return fmt.Sprintf("the input %q cannot be read: %v; %s", u.Name, secret.ErrNoKey, secret.KeyHint(u.Name))
	case u.Reason == eval.NeedsInput:
		return fmt.Sprintf("the input %q has no value", u.Name)
	case u.Name == "":
		return "it calls a function that has no script"
	}
	return fmt.Sprintf("the %s %q of %s %q has no value yet", u.Reason, u.Name, kind, name)
}

func isUnknown(err error) bool {
	_, unknown := errors.AsType[unknownValue](err)
	return unknown
}

func valueOf(result eval.Result) (any, error) {
	switch {
	case result.Problem != nil:
		return nil, *result.Problem
	case result.Unknown != nil:
		return nil, unknownValue(*result.Unknown)
	}
	return result.Value, nil
}

func (r *Run) variable(name string) (any, bool) {
	if value, ok := r.State.Facts.attribute(Entity{Variable: name}, "value"); ok {
		return value, true
	}
	return r.State.Run.Inputs.Lookup(name)
}

func (r *Run) setVariable(name string, value any) {
	r.Masker.Learn(name, value)
	r.State.Facts.edit(Entity{Variable: name}).Attributes.set("value", value)
}

// setAttribute sets an installation's attribute on its instance too.
func (r *Run) setAttribute(of Entity, name string, value any) {
	r.Masker.Learn(name, value)
	if name == "state" && value != string(Deleted) {
		r.renewIfDeleted(of)
	}
	for _, e := range []Entity{of, of.anywhere()} {
		r.State.Facts.edit(e).Attributes.set(name, value)
	}
}

// visibleInputs returns what get_input sees before the topology's inputs, in a
// step, or with nil in the plan itself.
func (r *Run) visibleInputs(step *flow.Step) (*data.Map, error) {
	inputs := &data.Map{}
	for name := range r.State.Run.Inputs.All() {
		value, _ := r.variable(name)
		inputs.Set(name, value)
	}
	if step == nil {
		return inputs, nil
	}
	var around []*data.Map
	for scope := step.Scope; scope > 0; scope = r.Plan.Scopes[scope].Parent {
		around = append(around, graph.Inputs(r.Plan.Scopes[scope].Data))
	}
	for _, names := range slices.Backward(around) {
		for name := range names.All() {
			if value, isSet := r.variable(data.StringAt(names, name)); isSet {
				r.Masker.Learn(name, value)
				inputs.Set(name, value)
			}
		}
	}
	given := data.MapAt(step.Data, graph.WorkflowInputsKey)
	if given.Len() == 0 {
		return inputs, nil
	}
	t := r.topologyOf(step.Data)
	site := t.focus(nil, inputs.Clone())
	for name, written := range given.All() {
		value, err := valueOf(t.evaluator.Evaluate(written, site))
		if r.options.Dry && isUnknown(err) {
			value = unknownText
		} else if err != nil {
			return nil, fmt.Errorf("the workflow's input %q: %w", name, err)
		}
		r.Masker.Learn(name, value)
		inputs.Set(name, value)
	}
	return inputs, nil
}

// holds is the machine's Judge.
func (r *Run) holds(i int, tests []any) (holds bool, err error) {
	if step := &r.Plan.Steps[i]; r.isSampled(step) {
		holds, err = r.sample(step, tests)
	} else {
		var broken *data.Map
		broken, err = r.firstBroken(step, tests)
		holds = broken == nil
	}
	if err != nil {
		return false, errors.New(r.Masker.Text("a condition cannot be tested: " + err.Error()))
	}
	return holds, nil
}

// firstBroken returns the first test that does not hold, or that has an error.
func (r *Run) firstBroken(step *flow.Step, tests []any) (*data.Map, error) {
	inputs, err := r.visibleInputs(step)
	if err != nil {
		return nil, err
	}
	t := r.current
	if step != nil {
		t = r.topologyOf(step.Data)
	}
	for _, item := range tests {
		test, _ := item.(*data.Map)
		var verdict any
		if test.Has(graph.ExpressionKey) {
			verdict, err = r.evaluateExpression(test)
		} else {
			verdict, err = valueOf(t.evaluator.Evaluate(test.Get(graph.ConditionKey), t.focus(test, inputs)))
		}
		holds, isBoolean := verdict.(bool)
		switch {
		case r.options.Dry && isUnknown(err):
		case err != nil:
			return test, err
		case !isBoolean:
			return test, fmt.Errorf("%s is neither true nor false", values.Show(verdict))
		case holds == data.BoolAt(test, graph.NotKey):
			return test, nil
		}
	}
	return nil, nil
}

func (r *Run) copyVariables(step *flow.Step) error {
	inputs, err := r.visibleInputs(step)
	if err != nil {
		return err
	}
	t, copied := r.topologyOf(step.Data), &data.Map{}
	for _, item := range data.ListAt(step.Data, graph.CopyKey) {
		assignment, _ := item.(*data.Map)
		from := data.StringAt(assignment, graph.FromKey)
		value, isSet := copied.Lookup(from)
		switch {
		case assignment.Has(graph.ValueKey):
			value, err = valueOf(t.evaluator.Evaluate(assignment.Get(graph.ValueKey), t.focus(nil, inputs)))
		case assignment.Has(graph.ExpressionKey):
			value, err = r.evaluateExpression(assignment)
		case !isSet:
			if value, isSet = r.variable(from); !isSet {
				continue
			}
		}
		to := data.StringAt(assignment, graph.ToKey)
		if r.options.Dry && isUnknown(err) {
			value, err = unknownText, nil
		} else if err != nil {
			return fmt.Errorf("the variable %q: %w", to, err)
		}
		copied.Set(to, value)
	}
	for name, value := range copied.All() {
		r.setVariable(name, value)
	}
	return nil
}
