package compiler

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/normal"
)

func (b *builder) addGroup(g *normal.Group) {
	m := b.putEntity(data.NewMap("name", g.Name), &g.Entity)
	data.Put(m, "interfaces", byName(g.Interfaces, b.iface))
	members := each(g.Members, func(name string) *data.Map { return b.edge(graph.Member, graph.NodeID(name)) })
	b.addVertex(graph.GroupID(g.Name), graph.Group, putLocation(m, g.Range), members)
}

func (b *builder) addPolicy(p *normal.Policy) {
	m := b.putEntity(data.NewMap("name", p.Name), &p.Entity)
	data.Put(m, "triggers", byName(p.Triggers, trigger))
	b.addVertex(graph.PolicyID(p.Name), graph.Policy, putLocation(m, p.Range), each(p.Targets, b.targetEdge))
}

func trigger(t *normal.Trigger) (string, *data.Map) {
	schedule, filter, m := &data.Map{}, &data.Map{}, &data.Map{}
	data.Put(schedule, "start", t.Start)
	data.Put(schedule, "end", t.End)
	data.Put(filter, "node", t.Node)
	data.Put(filter, "requirement", t.Requirement)
	data.Put(filter, "capability", t.Capability)

	data.Put(m, "description", t.Description)
	data.Put(m, "event", t.Event)
	data.Put(m, "schedule", schedule)
	data.Put(m, "targetFilter", filter)
	data.Put(m, "condition", data.List(t.Condition))
	data.Put(m, "period", t.Period)
	putCount(m, "evaluations", t.Evaluations)
	data.Put(m, "method", t.Method)
	data.Put(m, "action", each(t.Action, activity))
	return t.Name, putLocation(m, t.Range)
}
