package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// This file reads the workflows of node and relationship types and templates,
// straight into the form that docs/clout-format.md gives them.

func ownSubject(interfaces *data.Ordered[*interfaceDef], isUncertain bool) (subject activitySubject) {
	if !isUncertain {
		subject.interfaces = append(subject.interfaces, interfaces)
	}
	return subject
}

// byWorkflow reads a map of workflows under the names that the planner has for them.
func (f workflowReader) byWorkflow(n *node, owner string, read func(m *fields) *data.Map) *data.Map {
	if n == nil {
		return nil
	}
	workflows := &data.Map{}
	for name, body := range f.entries(n, `"workflows" of `+owner) {
		f.checkOtherName(n, name)
		m := f.fields(body, memberOf("workflow", name.Text, owner))
		m.description(all)
		workflows.Set(lifecycleName(name.Text), f.located(read(m), name))
		m.done()
	}
	return workflows
}

func (f workflowReader) located(m *data.Map, at *node) *data.Map {
	data.Put(m, graph.LocationKey, values.NewLocation(f.rangeOf(at)))
	return m
}

func (f workflowReader) readNodeWorkflows(owner *fields, interfaces *data.Ordered[*interfaceDef], isUncertain bool) *data.Map {
	return f.byWorkflow(owner.get("workflows", all), owner.what, func(m *fields) *data.Map {
		workflow := &data.Map{}
		data.Put(workflow, graph.StepsKey, f.readNodeSteps(m, ownSubject(interfaces, isUncertain)))
		if n := m.get("barrier", all); n != nil {
			if n.Kind != yamltree.List {
				n = collectionAt(n, yamltree.List, n)
			}
			workflow.Set(graph.BarriersKey, data.List(texts(f.names(f.plainStates(n), m.section("barrier")))))
		}
		if workflow.Len() == 0 && m.node != nil && !m.isMisspelt("steps") && !m.isMisspelt("barrier") {
			f.errorf(m.node, diag.CodeMissingKey, "%s needs steps or a barrier", m.what)
		}
		return workflow
	})
}

func (f workflowReader) readNodeSteps(workflow *fields, subject activitySubject) (steps []any) {
	n := workflow.get("steps", all)
	links := f.newStepLinks(n, workflow.what)
	for name, body := range f.entries(n, workflow.section("steps")) {
		m := f.fields(body, memberOf("step", name.Text, workflow.what))
		var activities []any
		for _, a := range f.readActivities(activitiesOf(m), subject, m.section("activities")) {
			if a.Kind == normal.Inline {
				f.errorf(name, diag.CodeUnknownKey, "%s has an \"inline\" activity, which only a workflow of the topology can have", m.what)
			}
			activities = append(activities, ownActivity(a))
		}
		links.readOnSuccess(m, name.Text)
		m.done()
		step := data.NewMap(graph.NameKey, name.Text)
		data.Put(step, graph.ActivitiesKey, activities)
		steps = append(steps, f.located(step, name))
	}
	for _, step := range steps {
		step := step.(*data.Map)
		data.Put(step, graph.OnSuccessKey, data.List(links.onSuccess[graph.Name(step)]))
	}
	return steps
}

func ownActivity(a *normal.Activity) *data.Map {
	var m *data.Map
	switch a.Kind {
	case normal.SetState:
		m = data.NewMap(graph.SetNodeStateKey, a.Name)
	case normal.CallOperation:
		call := data.NewMap(graph.InterfaceKey, a.Interface, graph.OperationKey, a.Name)
		data.Put(call, graph.InputsKey, a.Inputs)
		m = data.NewMap(graph.CallOperationKey, call)
	default:
		delegate := data.NewMap(graph.WorkflowKey, a.Name)
		data.Put(delegate, graph.InputsKey, a.Inputs)
		m = data.NewMap(graph.DelegateKey, delegate)
	}
	data.Put(m, graph.LocationKey, values.NewLocation(a.Range))
	return m
}

func (f workflowReader) readWeavings(n *node, interfaces *data.Ordered[*interfaceDef], isUncertain bool, owner string) *data.Map {
	return f.byWorkflow(n, owner, func(m *fields) *data.Map {
		weaving, subject := &data.Map{}, ownSubject(interfaces, isUncertain)
		data.Put(weaving, graph.SourceWeavingKey, f.readWeaving(m, "source_weaving", "wait_target", subject))
		data.Put(weaving, graph.TargetWeavingKey, f.readWeaving(m, "target_weaving", "after_source", subject))
		return weaving
	})
}

// layerWeavings reads those of a relationship template and of a requirement, whose own win.
func (f workflowReader) layerWeavings(layers []relationshipLayer, interfaces *data.Ordered[*interfaceDef], to assignee) (weavings *data.Map) {
	for _, layer := range layers {
		for name, weaving := range f.readWeavings(layer.workflows, interfaces, to.uncertain, to.what).All() {
			weavings = weavings.Clone()
			weavings.Set(name, weaving)
		}
	}
	return weavings
}

func (f workflowReader) readWeaving(workflow *fields, key, joinKey string, subject activitySubject) (entries []any) {
	for _, item := range f.list(workflow.part(key, all)) {
		m := f.fields(item, "an entry of "+workflow.section(key))
		entry := &data.Map{}
		for _, names := range [][2]string{{"before", "before"}, {"after", "after"}, {joinKey, "wait"}} {
			data.Put(entry, names[1], f.stateName(m.text(names[0], all)))
		}
		if name := m.get("activity", all); f.isName(name, m.section("activity")) {
			a := &normal.Activity{Kind: normal.CallOperation}
			f.readOperationCall(a, name, nil, subject)
			entry.Set(graph.CallOperationKey, ownActivity(a).Get(graph.CallOperationKey))
		}
		before := len(f.problems)
		m.done()
		switch {
		case m.node == nil || len(f.problems) > before:
		case entry.Has(graph.BeforeKey) == entry.Has(graph.AfterKey):
			f.errorf(item, diag.CodeWrongShape, "%s needs exactly one of \"before\" and \"after\"", m.what)
		case !m.has(joinKey) && !m.has("activity"):
			f.errorf(item, diag.CodeMissingKey, "%s needs %q or \"activity\"", m.what, joinKey)
		}
		entries = append(entries, f.located(entry, item))
	}
	return entries
}
