package deployment

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// unknownText stands for a value in a dry run.
const unknownText = "(known at run time)"

// operation is what a step calls.
type operation struct {
	interfaceName, name string
	// owner has the interface, which has the operation's data.
	owner, shared, data *data.Map
}

func (t *topology) operationOf(step *data.Map) operation {
	var o operation
	full := data.StringAt(step, graph.OperationKey)
	dot := strings.LastIndexByte(full, '.')
	o.interfaceName, o.name = full[:max(dot, 0)], full[dot+1:]
	switch {
	case step.Has(graph.GroupKey):
		o.owner = graph.Properties(graph.Vertex(t.root, graph.GroupID(data.StringAt(step, graph.GroupKey))))
	case step.Has(graph.RequirementKey):
		o.owner = graph.Properties(t.edgeOf(step))
	default:
		o.owner = graph.Properties(graph.Vertex(t.root, graph.NodeID(data.StringAt(step, graph.NodeKey))))
	}
	o.shared = data.MapAt(o.owner, graph.InterfacesKey, o.interfaceName)
	switch {
	case step.Has(graph.CodeKey):
		o.data = data.MapAt(step, graph.CodeKey)
	case step.Has(graph.TaskKey):
		o.data = data.MapAt(step, graph.TaskKey)
	case step.Has(graph.NotificationKey):
		o.data = data.MapAt(o.shared, graph.NotificationsKey, o.name)
	default:
		o.data = data.MapAt(o.shared, graph.OperationsKey, o.name)
	}
	return o
}

func hostOf(step *data.Map) inventory.Host {
	instance, _ := data.IntAt(step, graph.HostInstanceKey)
	return inventory.Host{Name: data.StringAt(step, graph.HostKey), Instance: instance, Provider: data.StringAt(step, graph.ProviderKey)}
}

func timeoutOf(operation *data.Map) time.Duration {
	seconds, _ := data.IntAt(operation, graph.TimeoutKey)
	return time.Duration(min(seconds, 1<<32)) * time.Second
}

// outline returns a step's request without its inputs, and the artifacts that those name.
func (r *Run) outline(step *flow.Step) (request executor.Request, err error) {
	switch step.Action {
	case flow.Task:
		if r.options.Tasks.Program == "" {
			return request, errNoTasks
		}
		request = r.options.Tasks
		request.Timeout = timeoutOf(data.MapAt(step.Data, graph.TaskKey))
		return request, nil
	case flow.Operation:
		t := r.topologyOf(step.Data)
		o := t.operationOf(step.Data)
		request.Timeout = timeoutOf(o.data)
		err = cmp.Or(t.followOpenTOSCA(&request, o, step.Data), t.addCode(&request, o))
	}
	deployed, undeliverable := r.deployedArtifacts(step)
	err = cmp.Or(err, undeliverable, r.moduleOutline(step, &request))
	request.Host, request.Files = r.executingHost(step), append(request.Files, deployed...)
	return request, err
}

// executingHost returns the host of a step that executes.
func (r *Run) executingHost(step *flow.Step) inventory.Host {
	if r.moduleAction(step) != "" {
		return inventory.Host{}
	}
	switch step.Action {
	case flow.Delegate:
		return delegatedHost(step)
	case flow.Operation, flow.Task:
		return hostOf(step.Data)
	}
	return r.deliveries[step].host
}

func (r *Run) request(i int) (executor.Request, error) {
	request, err := r.withInputs(i)
	if err == nil && request.Module != nil {
		err = r.completeModule(&r.Plan.Steps[i], &request)
	}
	return request, err
}

func (r *Run) withInputs(i int) (executor.Request, error) {
	step := &r.Plan.Steps[i]
	request, err := r.outline(step)
	switch {
	case err != nil || step.Action == flow.Delegate || step.Action == flow.SetState:
		return request, err
	case step.Action == flow.Task:
		request.Inputs, err = r.taskInputs(step)
		return request, err
	}
	visible, err := r.visibleInputs(step)
	if err != nil {
		return request, err
	}
	t := r.topologyOf(step.Data)
	o, site := t.operationOf(step.Data), t.focus(step.Data, visible)
	for name, written := range o.inputs(step.Data).All() {
		value, err := valueOf(t.evaluator.OperationInput(written, site, o.interfaceName, o.name, name))
		switch {
		case r.options.Dry && isUnknown(err):
			value = unknownText
		case (isUnknown(err) || err == nil && value == nil) && t.evaluator.IsOptionalInput(site, o.interfaceName, o.name, name):
			continue
		case isUnknown(err) && !graph.Inputs(o.data).Has(name) && !graph.Inputs(step.Data).Has(name):
			// An interface's input may be meant for a later operation.
			r.notice(i, "the interface's input %q is left unset: %v", name, err)
			continue
		case err != nil:
			return request, fmt.Errorf("input %q: %w", name, err)
		}
		r.Masker.Learn(name, value)
		request.Inputs = append(request.Inputs, inputOf(name, value))
	}
	request.Inputs, request.Files = t.withSubject(request.Inputs, step.Data), append(request.Files, t.artifacts...)
	err = t.undeliverable
	r.noteSecretInputs(i, t.entity(eval.Entity{Vertex: site.Vertex, Index: site.Index}), request.Inputs)
	return request, err
}

func (o operation) inputs(step *data.Map) *data.Map {
	inputs := &data.Map{}
	for _, holder := range []*data.Map{o.shared, o.data, step} {
		for name, value := range graph.Inputs(holder).All() {
			inputs.Set(name, value)
		}
	}
	return inputs
}
