package deployment

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/base/data"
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
	o.data = data.MapAt(o.shared, graph.OperationsKey, o.name)
	return o
}

func hostOf(step *data.Map) inventory.Host {
	instance, _ := data.IntAt(step, graph.HostInstanceKey)
	return inventory.Host{Name: data.StringAt(step, graph.HostKey), Instance: instance, Provider: data.StringAt(step, graph.ProviderKey)}
}

// outline returns a step's request without its inputs and artifacts.
func (r *Run) outline(step *flow.Step) (executor.Request, error) {
	switch step.Action {
	case flow.Delegate:
		return executor.Request{Host: delegatedHost(step)}, nil
	case flow.Task:
		if r.options.Tasks.Program == "" {
			return executor.Request{}, errNoTasks
		}
		return r.options.Tasks, nil
	}
	o := r.topologyOf(step.Data).operationOf(step.Data)
	seconds, _ := data.IntAt(o.data, graph.TimeoutKey)
	request := executor.Request{Host: hostOf(step.Data), Timeout: time.Duration(min(seconds, 1<<32)) * time.Second}
	implementation := data.StringAt(o.data, graph.ImplementationKey)
	if implementation == "" {
		return request, errors.New("its operation has no implementation")
	}
	for i, item := range append([]any{implementation}, data.ListAt(o.data, graph.DependenciesKey)...) {
		name, _ := item.(string)
		described := data.MapAt(o.data, graph.FilesKey, name)
		file, wasRead := fileOf(described)
		source := cmp.Or(data.StringAt(described, graph.SourcePathKey), name)
		switch {
		case wasRead:
			request.Files = append(request.Files, file)
		case path.IsAbs(source):
			file.Path = source
		case strings.Contains(source, "://") || described.Has(graph.RepositoryKey):
			return request, fmt.Errorf("the file %q is remote, and a run fetches nothing", name)
		default:
			return request, fmt.Errorf("the file %q did not lie with the template when it was compiled", name)
		}
		if i == 0 {
			content, _ := r.Files.Embedded(file.Digest)
			request.Program = file.Path
			if request.Kind = KindOf(file.Path, graph.TypeName(described), content); request.Kind == "" {
				return request, fmt.Errorf(`%q is not a shell script (.sh), a Python script (.py) or a playbook (.yml, .yaml), and has no "#!" line`, name)
			}
		}
	}
	return request, nil
}

// KindOf tells what runs a file, by its artifact type, its name or its content. It may be nothing.
func KindOf(file, artifactType, content string) executor.Kind {
	for _, sign := range []string{strings.ToLower(artifactType), strings.ToLower(path.Ext(file))} {
		switch {
		case strings.Contains(sign, "ansible") || sign == ".yml" || sign == ".yaml":
			return executor.Ansible
		case strings.HasSuffix(sign, "python") || sign == ".py":
			return executor.Python
		case strings.HasSuffix(sign, "bash") || sign == ".sh":
			return executor.Shell
		}
	}
	if strings.HasPrefix(content, "#!") || path.IsAbs(file) {
		return executor.Executable
	}
	return ""
}

func (r *Run) request(i int) (executor.Request, error) {
	step := &r.Plan.Steps[i]
	request, err := r.outline(step)
	switch {
	case err != nil || step.Action == flow.Delegate:
		return request, err
	case step.Action == flow.Task:
		request.Inputs = r.taskInputs(step)
		return request, nil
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
		case isUnknown(err) && !graph.Inputs(o.data).Has(name) && !graph.Inputs(step.Data).Has(name):
			// An interface's input may be meant for a later operation.
			r.notice(i, "the interface's input %q is left unset: %v", name, err)
			continue
		case err != nil:
			return request, fmt.Errorf("input %q: %w", name, err)
		}
		r.learn(name, value)
		request.Inputs = append(request.Inputs, inputOf(name, value))
		t.placeArtifacts(written, site)
	}
	request.Inputs = withSubject(request.Inputs, step.Data)
	request.Files = append(append(request.Files, t.artifacts...), o.deployedArtifacts()...)
	return request, nil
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

// withSubject adds the variables that say what an operation is about.
func withSubject(inputs []executor.Input, step *data.Map) []executor.Input {
	add := func(name, text string) {
		if !slices.ContainsFunc(inputs, func(input executor.Input) bool { return input.Name == name }) {
			inputs = append(inputs, executor.Input{Name: name, Text: text})
		}
	}
	// id is the attribute tosca_id.
	id := func(nodeKey, instanceKey string) string {
		if index, counted := data.IntAt(step, instanceKey); counted {
			return fmt.Sprintf("%s_%d", data.StringAt(step, nodeKey), index)
		}
		return data.StringAt(step, nodeKey)
	}
	instance, _ := data.IntAt(step, graph.InstanceKey)
	add("TOSCA_NODE", data.StringAt(step, graph.NodeKey))
	add("TOSCA_INSTANCE", strconv.Itoa(instance))
	add("TOSCA_OPERATION", data.StringAt(step, graph.OperationKey))
	if step.Has(graph.RequirementKey) {
		add("SOURCE", id("node", "instance"))
		add("TARGET", id("target", "targetInstance"))
	}
	return inputs
}
