package deployment

import (
	"errors"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
)

var errNoTasks = errors.New("it is a task of an imported process, which needs a script: name one with --tasks")

// taskFault is a fault that a task raises by name.
type taskFault string

func (f taskFault) Error() string {
	return "it raises the fault " + string(f)
}

func (r *Run) taskInputs(step *flow.Step) []executor.Input {
	task, reads := data.MapAt(step.Data, graph.TaskKey), &data.Map{}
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
		inputOf("TOSCA_TASK_WRITES", data.ListAt(task, graph.WritesKey)),
	}
}

func (r *Run) finishTask(step *flow.Step, outputs *data.Map) error {
	if fault := data.StringAt(outputs, "TOSCA_FAULT"); fault != "" {
		return taskFault(fault)
	}
	writes := data.ListAt(data.MapAt(step.Data, graph.TaskKey), graph.WritesKey)
	for name := range outputs.All() {
		if !slices.Contains(writes, any(name)) {
			return errors.New("the task does not write the variable " + name)
		}
	}
	for name, value := range outputs.All() {
		r.setVariable(name, value)
	}
	return nil
}
