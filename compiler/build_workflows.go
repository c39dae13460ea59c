package compiler

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/normal"
)

func (b *builder) addWorkflows(workflows []*normal.Workflow) {
	written := map[string]bool{}
	for _, w := range workflows {
		written[w.Name] = true
	}
	for _, w := range workflows {
		m := data.NewMap(graph.NameKey, w.Name)
		data.Put(m, graph.DescriptionKey, w.Description)
		data.Put(m, graph.MetadataKey, w.Metadata)
		data.Put(m, graph.PartialKey, w.Partial)
		data.Put(m, graph.InputsKey, w.Inputs)
		data.Put(m, graph.OutputsKey, w.Outputs)
		data.Put(m, graph.PreconditionsKey, each(w.Preconditions, precondition))
		data.Put(m, graph.ImplementationKey, putImplementation(&data.Map{}, w.Implementation))
		data.Put(m, graph.ProcessKey, w.Process)
		steps := each(w.Steps, func(s *normal.Step) *data.Map { return b.edge(graph.WorkflowStep, graph.StepID(w.Name, s.Name)) })
		b.addVertex(graph.WorkflowID(w.Name), graph.Workflow, putLocation(m, w.Range), steps)
		for _, s := range w.Steps {
			b.addStep(w, s, written)
		}
	}
}

func precondition(p *normal.Precondition) *data.Map {
	m := &data.Map{}
	if p.Target.Name != "" {
		m.Set(graph.TargetKey, targetID(p.Target))
	}
	data.Put(m, graph.RelationshipKey, p.Relationship)
	data.Put(m, graph.ConditionKey, data.List(p.Conditions))
	data.Put(m, graph.AvailableKey, p.Available)
	return putLocation(m, p.Range)
}

func (b *builder) addStep(w *normal.Workflow, s *normal.Step, written map[string]bool) {
	m := data.NewMap(graph.NameKey, s.Name)
	data.Put(m, graph.RelationshipKey, s.Relationship)
	data.Put(m, graph.OperationHostKey, s.OperationHost)
	data.Put(m, graph.SubsetKey, subset(s.Instances))
	data.Put(m, graph.AtLeastKey, s.AtLeast)
	data.Put(m, graph.FilterKey, data.List(s.Filter.Conditions))
	data.Put(m, graph.AvailableKey, s.Filter.Available)

	var edges []any
	if s.Target.Name != "" {
		edges = append(edges, b.targetEdge(s.Target))
	}
	for i := range s.Activities {
		edges = append(edges, b.edge(graph.WorkflowActivity, graph.ActivityID(w.Name, s.Name, i), "sequence", int64(i)))
	}
	for _, next := range s.OnSuccess {
		edges = append(edges, b.edge(graph.OnSuccess, graph.StepID(w.Name, next)))
	}
	for _, next := range s.OnFailure {
		edges = append(edges, b.edge(graph.OnFailure, graph.StepID(w.Name, next)))
	}
	b.addVertex(graph.StepID(w.Name, s.Name), graph.WorkflowStep, putLocation(m, s.Range), edges)

	for i, a := range s.Activities {
		var edges []any
		switch {
		case a.Kind == normal.Delegate && written[a.Name]:
			edges = append(edges, b.edge(graph.DelegateWorkflow, graph.WorkflowID(a.Name)))
		case a.Kind == normal.Inline && written[a.Name]:
			edges = append(edges, b.edge(graph.InlineWorkflow, graph.WorkflowID(a.Name)))
		}
		b.addVertex(graph.ActivityID(w.Name, s.Name, i), graph.WorkflowActivity, activity(a), edges)
	}
}

func subset(s *normal.Subset) *data.Map {
	if s == nil {
		return nil
	}
	m := &data.Map{}
	data.Put(m, graph.TypeKey, s.Type)
	putFilter(m, s.Filter)
	data.Put(m, graph.IndexesKey, s.Indexes)
	data.Put(m, graph.SkipKey, s.Skip)
	data.Put(m, graph.CountKey, s.Count)
	return m
}

func activity(a *normal.Activity) *data.Map {
	if a.Kind == normal.SetState {
		return putLocation(data.NewMap(graph.SetNodeStateKey, a.Name), a.Range)
	}
	key, content := "inline", data.NewMap(graph.WorkflowKey, a.Name)
	switch a.Kind {
	case normal.Delegate:
		key = "delegate"
	case normal.CallOperation:
		key, content = "callOperation", &data.Map{}
		data.Put(content, graph.InterfaceKey, a.Interface)
		content.Set(graph.OperationKey, a.Name)
		putImplementation(content, a.Implementation)
	}
	data.Put(content, graph.InputsKey, a.Inputs)
	return putLocation(data.NewMap(key, content), a.Range)
}
