package decompile

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// workflowHead writes what a written workflow and a plan have in common.
func (w *writer) workflowHead(workflow *data.Map) *data.Map {
	m := copyKeys(&data.Map{}, workflow, "description")
	data.Put(m, "metadata", w.metadata(data.MapAt(workflow, graph.MetadataKey)))
	data.Put(m, "inputs", w.definitionsOf(workflow, input, under(nil)))
	outputs := &data.Map{}
	for name, v := range members(workflow, "outputs") {
		outputs.Set(name, w.workflowOutput(v))
	}
	data.Put(m, "outputs", outputs)
	return m
}

// workflowOutput writes the path of an attribute where it can, which is all that 1.3 allows there.
func (w *writer) workflowOutput(v *data.Map) any {
	name, path, _ := values.CallOf(v)
	isPath := name == values.FunctionPrefix+"get_attribute" && len(path) > 1
	for _, step := range path {
		isPath = isPath && literal(step) != ""
	}
	if isPath {
		return w.valueList(path)
	}
	if w.version == v13 {
		w.extension("an output that is not an attribute")
	}
	return data.NewMap("value", w.value(v))
}

func (w *writer) workflow(vertex *data.Map) *data.Map {
	workflow := graph.Properties(vertex)
	m := w.workflowHead(workflow)
	if data.BoolAt(workflow, graph.PartialKey) {
		w.extension(`the key "partial"`)
		m.Set("partial", true)
	}
	w.putPreconditions(m, data.ListAt(workflow, graph.PreconditionsKey))
	data.Put(m, "implementation", w.implementation(data.MapAt(workflow, graph.ImplementationKey)))
	steps := &data.Map{}
	for edge := range graph.Edges(vertex, graph.WorkflowStep) {
		steps.Set(nameOf(w.root, graph.TargetID(edge)), w.step(graph.Vertex(w.root, graph.TargetID(edge))))
	}
	data.Put(m, "steps", steps)
	return m
}

func (w *writer) putPreconditions(m *data.Map, preconditions []any) {
	var written []any
	for _, item := range preconditions {
		p := asMap(item)
		if !p.Has(graph.TargetKey) {
			if w.needs(v20, "a precondition with no target") {
				written = append(written, each(p, "condition", w.value)...)
			}
			continue
		}
		if w.needs(v13, "a precondition with a target") {
			entry := data.NewMap("target", nameOf(w.root, data.StringAt(p, graph.TargetKey)))
			data.Put(entry, "target_relationship", p.Get(graph.RelationshipKey))
			data.Put(entry, "condition", w.conditions(p, "condition"))
			data.Put(entry, "requirements", w.availability(p))
			written = append(written, entry)
		}
	}
	if w.version == v13 {
		data.Put(m, "preconditions", written)
	} else {
		data.Put(m, "precondition", allOf(written))
	}
}

func (w *writer) availability(guard *data.Map) *data.Map {
	m := &data.Map{}
	for name, isWanted := range data.MapAt(guard, graph.AvailableKey).All() {
		w.extension("a condition that a requirement is available")
		if m.Set(name, "unavailable"); isWanted == true {
			m.Set(name, "available")
		}
	}
	return m
}

func (w *writer) step(vertex *data.Map) *data.Map {
	s, m := graph.Properties(vertex), &data.Map{}
	for _, target := range w.targets(vertex, graph.NodeTemplateTarget, graph.GroupTarget) {
		m.Set("target", target)
	}
	data.Put(m, "target_relationship", s.Get(graph.RelationshipKey))
	host := data.StringAt(s, graph.OperationHostKey)
	if data.MapAt(w.definitions, graph.NodesKey).Has(host) {
		host = w.typeName("nodes", host)
	}
	w.putIn(v13, m, "operation_host", host)
	data.Put(m, "instances", w.subset(data.MapAt(s, graph.SubsetKey)))
	if least := data.MapAt(s, graph.AtLeastKey); least != nil {
		w.extension(`the key "join"`)
		m.Set("join", data.NewMap("at_least", w.value(least)))
	}
	data.Put(m, "filter", w.stepFilter(s))
	if available := w.availability(s); available.Len() > 0 {
		m.Set("preconditions", data.NewMap("requirements", available))
	}
	var activities []any
	for edge := range graph.Edges(vertex, graph.WorkflowActivity) {
		activities = append(activities, w.activity(graph.Properties(graph.Vertex(w.root, graph.TargetID(edge)))))
	}
	if activities != nil || m.Has(graph.TargetKey) {
		m.Set("activities", activities)
	}
	data.Put(m, "on_success", w.targets(vertex, graph.OnSuccess))
	data.Put(m, "on_failure", w.targets(vertex, graph.OnFailure))
	return m
}

// stepFilter is a list in both versions.
func (w *writer) stepFilter(s *data.Map) any {
	if w.version == v20 {
		return each(s, "filter", w.value)
	}
	return w.conditions(s, "filter")
}

func (w *writer) subset(s *data.Map) *data.Map {
	if s == nil {
		return nil
	}
	w.extension(`the key "instances"`)
	m := w.putType(&data.Map{}, "type", "nodes", s, "type")
	data.Put(m, "node_filter", w.filter(s))
	for _, key := range []string{"indexes", "skip", "count"} {
		w.putValue(m, key, s, key)
	}
	return m
}

func (w *writer) operationName(call *data.Map) string {
	name := data.StringAt(call, graph.InterfaceKey)
	if graph.Interfaces(w.definitions).Has(name) || w.normative.fullNames[[2]string{"interfaces", name}] != "" {
		name = w.typeName("interfaces", name)
	}
	return name + "." + data.StringAt(call, graph.OperationKey)
}

func (w *writer) activity(a *data.Map) any {
	withInputs := func(key, name string, content *data.Map) any {
		m := data.NewMap(key, name)
		data.Put(m, "inputs", w.operationInputs(content, under(nil)))
		return shortened(m, key)
	}
	if call := data.MapAt(a, graph.CallOperationKey); call != nil {
		return data.NewMap("call_operation", withInputs("operation", w.operationName(call), call))
	}
	for _, key := range []string{"delegate", "inline"} {
		if content := data.MapAt(a, key); content != nil {
			return data.NewMap(key, withInputs("workflow", data.StringAt(content, graph.WorkflowKey), content))
		}
	}
	return data.NewMap("set_state", a.Get(graph.SetNodeStateKey))
}

// ownWorkflows writes the workflows of a node, a relationship or the type of one.
func (w *writer) ownWorkflows(owner *data.Map) *data.Map {
	return byName(owner, "workflows", func(_ string, workflow *data.Map) *data.Map {
		w.extension("workflows of its own")
		m, steps := &data.Map{}, &data.Map{}
		for _, item := range graph.Steps(workflow) {
			step := data.NewMap("activities", each(asMap(item), "activities", w.activity))
			data.Put(step, "on_success", asMap(item).Get(graph.OnSuccessKey))
			steps.Set(graph.Name(asMap(item)), step)
		}
		data.Put(m, "steps", steps)
		data.Put(m, "barrier", workflow.Get(graph.BarriersKey))
		data.Put(m, "source_weaving", w.weaving(workflow, "sourceWeaving", "wait_target"))
		data.Put(m, "target_weaving", w.weaving(workflow, "targetWeaving", "after_source"))
		return m
	})
}

func (w *writer) weaving(workflow *data.Map, key, waitKey string) []any {
	return each(workflow, key, func(entry *data.Map) any {
		m := copyKeys(&data.Map{}, entry, "before", "after")
		data.Put(m, waitKey, entry.Get(graph.WaitKey))
		if call := data.MapAt(entry, graph.CallOperationKey); call != nil {
			m.Set("activity", w.operationName(call))
		}
		return m
	})
}
