package eval

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// tour visits every value of a Clout. A node with a count is visited once, at anyIndex.
type tour struct {
	*Evaluator
	visit func(slot)
	// callsOnly leaves out the parts that have no call in them.
	callsOnly bool
	// sharer, if it is set, has such a part visited only the first time that it is met.
	sharer *coercer
}

// partKind says where the values lie in a part that many nodes may share.
type partKind uint8

const (
	namedValues partKind = iota
	oneEntity
	namedEntities
)

func (t tour) part(p place, kind partKind, enter func()) {
	switch {
	case t.leavesOut(p.data):
	case t.sharer == nil || t.holdsCall(p.data):
		enter()
	default:
		t.sharer.replaceOnce(p, kind, enter)
	}
}

func (t tour) leavesOut(part *data.Map) bool {
	return part.Len() == 0 || t.callsOnly && !t.holdsCall(part)
}

// holdsCall looks at all of a datum, so it may take a literal for a call, but never the reverse.
func (e *Evaluator) holdsCall(datum any) bool {
	switch datum := datum.(type) {
	case []any:
		return slices.ContainsFunc(datum, e.holdsCall)
	case *data.Map:
		found, known := e.calling.Lookup(datum)
		if known {
			return found
		}
		for i := 0; i < datum.Len() && !found; i++ {
			key, item := datum.At(i)
			found = key == graph.CallKey || e.holdsCall(item)
		}
		return e.calling.Store(datum, found)
	}
	return false
}

func (t tour) all() {
	t.topology(graph.InputsKey, "input")
	t.topology(graph.OutputsKey, "output")
	t.rootPlace().entries(graph.VertexesKey, func(id string, p place) {
		v := t.vertex(id)
		if v == nil {
			return
		}
		p.self = anyInstance(v)
		switch v.kind {
		case graph.NodeTemplate, graph.SubstitutedNode:
			t.node(p)
		case graph.Group, graph.Policy, graph.RelationshipTemplate:
			t.members(p.at(graph.PropertiesKey))
			t.triggers(p.at(graph.PropertiesKey))
		case graph.Workflow:
			t.workflow(p)
		case graph.Substitution:
			p.self = entity{opaque: true}
			t.section(p.at(graph.PropertiesKey), graph.PropertiesKey, "property", nil)
			t.filters(p.at(graph.PropertiesKey))
		}
	})
}

func (t tour) topology(section, noun string) {
	t.section(t.rootPlace().at(graph.PropertiesKey).at(graph.ToscaKey), section, noun, func(name string) *data.Map {
		return data.MapAt(t.definitions, section, name)
	})
}

func (t tour) one(p place, noun, key string, define func(string) *data.Map) {
	if value := t.valueIn(p.data, key); value != nil {
		t.visit(slot{context: p.context, role: p.role, value: value, noun: noun, name: key, define: define, path: append(p.path, step{key: key})})
	}
}

func (t tour) section(p place, key, noun string, define func(string) *data.Map) {
	p = p.at(key)
	t.part(p, namedValues, func() {
		for name := range p.data.All() {
			t.one(p, noun, name, define)
		}
	})
}

// members visits the properties, attributes and interfaces of p.self.
func (t tour) members(p place) {
	of := p.self
	// Each look-up is a closure on the heap, and most sections need none.
	if !t.leavesOut(data.MapAt(p.data, graph.PropertiesKey)) {
		t.section(p, graph.PropertiesKey, "property", func(name string) *data.Map { return t.definition(of, graph.PropertiesKey, name) })
	}
	if !t.leavesOut(data.MapAt(p.data, graph.AttributesKey)) {
		t.section(p, graph.AttributesKey, "attribute", func(name string) *data.Map { return t.definition(of, graph.AttributesKey, name) })
	}
	if t.leavesOut(data.MapAt(p.data, graph.InterfacesKey)) {
		return
	}
	p.entries(graph.InterfacesKey, func(interfaceName string, p place) {
		t.section(p, graph.InputsKey, "interface input", func(name string) *data.Map { return t.interfaceMember(of, interfaceName, graph.InputsKey, name) })
		for _, section := range []string{graph.OperationsKey, graph.NotificationsKey} {
			p.entries(section, func(operation string, p place) {
				t.operation(p, func(name string) *data.Map {
					return t.inputDefinition(of, interfaceName, section, operation, name)
				})
			})
		}
	})
}

func (t tour) operation(p place, define func(string) *data.Map) {
	t.section(p, graph.InputsKey, "operation input", define)
	p.entries(graph.FilesKey, func(_ string, p place) { t.artifact(p) })
}

func (t tour) artifact(p place) {
	if !t.leavesOut(data.MapAt(p.data, graph.PropertiesKey)) {
		t.section(p, graph.PropertiesKey, "property", func(name string) *data.Map {
			return t.inherited(graph.ArtifactsKey, graph.TypeName(p.data), graph.PropertiesKey, name)
		})
	}
	t.one(p, "key", graph.CredentialKey, nil)
}

func (t tour) node(vertexPlace place) {
	p := vertexPlace.at(graph.PropertiesKey)
	t.one(p.as(provisional), "key", graph.CountKey, nil)
	t.members(p)
	t.part(p.at(graph.CapabilitiesKey), namedEntities, func() {
		p.entries(graph.CapabilitiesKey, func(name string, p place) {
			p.self.capability = name
			t.part(p, oneEntity, func() { t.members(p) })
		})
	})
	p.entries(graph.ArtifactsKey, func(_ string, p place) {
		t.artifact(p)
		t.one(p, "key", "file", func(string) *data.Map { return data.NewMap(graph.TypeKey, "string") })
	})
	t.filters(p)
	t.requirements(p)
	for i, item := range graph.EdgesOut(vertexPlace.data) {
		if graph.Kind(asValue(item)) != graph.Relationship {
			continue
		}
		edge := vertexPlace.item(graph.EdgesOutKey, i).at(graph.PropertiesKey)
		t.part(edge, oneEntity, func() {
			edge.self.link = edge.self.vertex.links().edges[i]
			edge.self.index = edge.self.link.sourceIndex()
			t.members(edge)
		})
	}
}

func (t tour) requirements(node place) {
	for i := range graph.Requirements(node.data) {
		p := node.item(graph.RequirementsKey, i).as(provisional)
		t.filters(p)
		if p.data.Has(graph.CountKey) || p.data.Has(graph.TargetIndexKey) || p.data.Has(graph.AllocationKey) {
			p.self.link = p.self.vertex.links().planned[i]
			t.one(p, "key", graph.CountKey, nil)
			t.one(p, "key", graph.TargetIndexKey, nil)
			t.section(p, graph.AllocationKey, "allocation", nil)
		}
		if p = p.at(graph.RelationshipKey); t.resolved {
			p.role = superseded
		}
		t.part(p, oneEntity, func() {
			p.self.link = p.self.vertex.links().planned[i]
			t.members(p)
		})
	}
}

func (t tour) filters(p place) {
	validators := func(holder *data.Map) {
		for name := range holder.All() {
			tests := p.as(filter)
			if tests.data = holder; name == "$node_filter" {
				tests.self = entity{opaque: true}
			}
			t.tests(tests, name)
		}
	}
	validators(data.MapAt(p.data, graph.NodeTemplatePropertyValidatorsKey))
	for _, holder := range data.MapAt(p.data, graph.CapabilityPropertyValidatorsKey).All() {
		validators(asValue(holder))
	}
}

func (t tour) tests(p place, key string) {
	for _, test := range data.ListAt(p.data, key) {
		t.visit(slot{context: p.context, role: p.role, value: asValue(test)})
	}
}

// subjectOf returns the SELF of a condition or an activity that targets a vertex.
func (t tour) subjectOf(id, requirement string) entity {
	v := t.vertex(id)
	if v == nil || v.kind != graph.NodeTemplate {
		return entity{opaque: true}
	}
	subject := anyInstance(v)
	if requirement != "" {
		planned := v.links().plannedByName[requirement]
		if len(planned) != 1 {
			return entity{opaque: true}
		}
		subject.link = planned[0]
	}
	return subject
}

func (t tour) triggers(policy place) {
	policy.entries(graph.TriggersKey, func(_ string, p place) {
		p.self = entity{opaque: true}
		if target := data.MapAt(p.data, graph.TargetFilterKey); target.Len() == 1 {
			p.self = t.subjectOf(graph.NodeID(data.StringAt(target, graph.NodeKey)), "")
		}
		t.tests(p.as(condition), graph.ConditionKey)
		p.items(graph.ActionKey, t.activity)
	})
}

func (t tour) activity(p place) {
	called := p.at(graph.CallOperationKey)
	t.section(called, graph.InputsKey, "operation input", func(name string) *data.Map {
		if p.self.opaque {
			return nil
		}
		return t.inputDefinition(p.self, data.StringAt(called.data, graph.InterfaceKey), graph.OperationsKey, data.StringAt(called.data, graph.OperationKey), name)
	})
	for _, kind := range []string{graph.DelegateKey, graph.InlineKey} {
		called := p.at(kind)
		t.section(called, graph.InputsKey, "input", func(name string) *data.Map {
			workflow := graph.Vertex(t.root, graph.WorkflowID(data.StringAt(called.data, graph.WorkflowKey)))
			return data.MapAt(graph.Properties(workflow), graph.InputsKey, name)
		})
	}
}

func (t tour) workflow(vertexPlace place) {
	p := vertexPlace.at(graph.PropertiesKey)
	p.parameters = graph.Inputs(p.data)
	t.section(p, graph.OutputsKey, "output", nil)
	t.operation(p.at(graph.ImplementationKey), nil)
	p.items(graph.PreconditionsKey, func(p place) {
		p.self = t.subjectOf(data.StringAt(p.data, graph.TargetKey), data.StringAt(p.data, graph.RelationshipKey))
		t.tests(p.as(condition), graph.ConditionKey)
	})
	for edge := range graph.Edges(vertexPlace.data, graph.WorkflowStep) {
		stepVertex := graph.Vertex(t.root, graph.TargetID(edge))
		within := context{self: entity{opaque: true}, parameters: p.parameters}
		for target := range graph.Edges(stepVertex, graph.NodeTemplateTarget) {
			within.self = t.subjectOf(graph.TargetID(target), data.StringAt(graph.Properties(stepVertex), graph.RelationshipKey))
		}
		t.tests(place{context: within, role: condition, data: graph.Properties(stepVertex)}, graph.FilterKey)
		for edge := range graph.Edges(stepVertex, graph.WorkflowActivity) {
			activity := t.rootPlace().at(graph.VertexesKey).at(graph.TargetID(edge)).at(graph.PropertiesKey)
			activity.context = within
			t.activity(activity)
		}
	}
}
