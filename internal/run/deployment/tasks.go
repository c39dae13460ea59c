package deployment

import (
	"errors"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
)

var errNoTasks = errors.New("it is a task of an imported process or an external workflow, which needs a script: name one with --tasks")

// taskFault is a fault that a task raises by name.
type taskFault string

func (f taskFault) Error() string {
	return "it raises the fault " + string(f)
}

// isExternalWorkflow reports whether a task is all of a workflow that has an implementation.
func isExternalWorkflow(task *data.Map) bool {
	return data.StringAt(task, graph.KindKey) == graph.ImplementationKey
}

// writtenBy returns the names of the outputs that a task may give.
func writtenBy(task *data.Map) []any {
	names := slices.Clip(data.ListAt(task, graph.WritesKey))
	for name := range graph.Outputs(task).All() {
		names = append(names, name)
	}
	return names
}

func (r *Run) taskInputs(step *flow.Step) (inputs []executor.Input, err error) {
	task, reads := data.MapAt(step.Data, graph.TaskKey), &data.Map{}
	if isExternalWorkflow(task) {
		if reads, err = r.visibleInputs(step); err != nil {
			return nil, err
		}
	}
	for _, item := range data.ListAt(task, graph.ReadsKey) {
		name, _ := item.(string)
		if value, isSet := r.variable(name); isSet {
			reads.Set(name, value)
		}
	}
	return []executor.Input{
		inputOf("TOSCA_TASK", graph.Name(task)),
		inputOf("TOSCA_TASK_KIND", data.StringAt(task, graph.KindKey)),
		inputOf("TOSCA_TASK_READS", reads),
		inputOf("TOSCA_TASK_WRITES", writtenBy(task)),
	}, nil
}

func (r *Run) finishTask(i int, outputs *data.Map) error {
	if fault := data.StringAt(outputs, "TOSCA_FAULT"); fault != "" {
		return taskFault(fault)
	}
	task := data.MapAt(r.Plan.Steps[i].Data, graph.TaskKey)
	writes := writtenBy(task)
	for name := range outputs.All() {
		if !slices.Contains(writes, any(name)) {
			return errors.New("the task does not write the variable " + name)
		}
	}
	if isExternalWorkflow(task) {
		return r.storeOutputs(i, outputs, false)
	}
	for name, value := range outputs.All() {
		r.setVariable(name, value)
	}
	return nil
}
