package compiler

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/normal"
)

func (b *builder) addGroup(g *normal.Group) {
	m := b.putEntity(data.NewMap(graph.NameKey, g.Name), &g.Entity)
	data.Put(m, graph.InterfacesKey, byName(g.Interfaces, b.iface))
	members := each(g.Members, func(name string) *data.Map { return b.edge(graph.Member, graph.NodeID(name)) })
	b.addVertex(graph.GroupID(g.Name), graph.Group, putLocation(m, g.Range), members)
}

func (b *builder) addPolicy(p *normal.Policy) {
	m := b.putEntity(data.NewMap(graph.NameKey, p.Name), &p.Entity)
	data.Put(m, graph.TriggersKey, byName(p.Triggers, trigger))
	b.addVertex(graph.PolicyID(p.Name), graph.Policy, putLocation(m, p.Range), each(p.Targets, b.targetEdge))
}

func trigger(t *normal.Trigger) (string, *data.Map) {
	schedule, filter, m := &data.Map{}, &data.Map{}, &data.Map{}
	data.Put(schedule, graph.StartKey, t.Start)
	data.Put(schedule, graph.EndKey, t.End)
	data.Put(filter, graph.NodeKey, t.Node)
	data.Put(filter, graph.RequirementKey, t.Requirement)
	data.Put(filter, graph.CapabilityKey, t.Capability)

	data.Put(m, graph.DescriptionKey, t.Description)
	data.Put(m, graph.EventKey, t.Event)
	data.Put(m, graph.ScheduleKey, schedule)
	data.Put(m, graph.TargetFilterKey, filter)
	data.Put(m, graph.ConditionKey, data.List(t.Condition))
	data.Put(m, graph.PeriodKey, t.Period)
	putCount(m, graph.EvaluationsKey, t.Evaluations)
	data.Put(m, graph.MethodKey, t.Method)
	data.Put(m, graph.ActionKey, each(t.Action, activity))
	return t.Name, putLocation(m, t.Range)
}
