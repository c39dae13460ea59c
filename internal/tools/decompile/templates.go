package decompile

import (
	"cmp"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

func (w *writer) topology(planned []*plannedWorkflow) *data.Map {
	m, relationships := &data.Map{}, &data.Map{}
	data.Put(m, "inputs", w.inputs())
	data.Put(m, "node_templates", w.vertexes(graph.NodeTemplate, "node", func(vertex *data.Map) *data.Map {
		return w.node(graph.Properties(vertex), relationships)
	}))
	for _, vertex := range graph.Vertexes(w.root, graph.RelationshipTemplate) {
		r := graph.Properties(vertex)
		w.enter("relationship template", graph.Name(r), r)
		relationships.Set(graph.Name(r), w.relationship(r, nil))
	}
	data.Put(m, "relationship_templates", relationships)
	data.Put(m, "groups", w.vertexes(graph.Group, "group", w.group))
	var policies []any
	for name, policy := range w.vertexes(graph.Policy, "policy", w.policy).All() {
		policies = append(policies, data.NewMap(name, policy))
	}
	data.Put(m, "policies", policies)
	workflows := w.vertexes(graph.Workflow, "workflow", w.workflow)
	for _, p := range planned {
		w.enter("workflow", p.name, p.plan)
		workflows.Set(p.name, w.plannedWorkflow(p))
	}
	data.Put(m, "workflows", workflows)
	data.Put(m, "outputs", w.outputs())
	data.Put(m, "substitution_mappings", w.substitution(graph.Vertex(w.root, graph.SubstitutionID)))
	return m
}

func (w *writer) vertexes(kind, word string, write func(vertex *data.Map) *data.Map) *data.Map {
	written := &data.Map{}
	for _, vertex := range graph.Vertexes(w.root, kind) {
		name := graph.Name(graph.Properties(vertex))
		w.enter(word, name, graph.Properties(vertex))
		written.Set(name, write(vertex))
	}
	return written
}

func isNull(v *data.Map) bool {
	plain, isPrimitive := v.Lookup(graph.PrimitiveKey)
	return isPrimitive && plain == nil
}

// inputs writes a bound value as the input's default, so that it can still be replaced.
func (w *writer) inputs() *data.Map {
	return byName(graph.Topology(w.root), "inputs", func(name string, v *data.Map) *data.Map {
		d := data.MapAt(w.definitions, graph.InputsKey, name)
		w.enter("input", name, d)
		if !isNull(v) && !same(v, d.Get(graph.DefaultKey)) {
			d = d.Clone()
			d.Set("default", v)
		}
		return w.definition(d, nil, input)
	})
}

func (w *writer) outputs() *data.Map {
	return byName(graph.Topology(w.root), "outputs", func(name string, v *data.Map) *data.Map {
		d := data.MapAt(w.definitions, graph.OutputsKey, name)
		w.enter("output", name, d)
		m := w.definition(d, nil, output)
		if !isNull(v) || data.BoolAt(d, graph.RequiredKey) {
			m.Set("value", w.value(v))
		}
		return m
	})
}

// entity writes what nodes, relationships, groups and policies share. member refines their type, and may be nil.
func (w *writer) entity(e *data.Map, family string, member *data.Map) *data.Map {
	m := copyKeys(w.putType(&data.Map{}, "type", family, e, "type"), e, "description")
	data.Put(m, "metadata", w.metadata(data.MapAt(e, graph.MetadataKey)))
	w.putValues(m, e, family, member)
	return m
}

func (w *writer) putValues(m, e *data.Map, family string, member *data.Map) {
	for _, section := range []string{"properties", "attributes"} {
		data.Put(m, section, w.assignments(e, section, w.refined(member, family, graph.TypeName(e), section)))
	}
}

// node adds the relationship templates that its requirements use to templates.
func (w *writer) node(n, templates *data.Map) *data.Map {
	m, typeName := w.entity(n, "nodes", nil), graph.TypeName(n)
	copyKeys(m, n, "directives")
	if n.Has(graph.ScaledWithKey) {
		// Its count is derived.
		n = without(n, graph.CountKey)
	}
	if n.Has(graph.CountKey) && w.version == v13 {
		m.Set("occurrences", []any{cmp.Or(n.Get(graph.MinCountKey), any(int64(0))), cmp.Or(n.Get(graph.MaxCountKey), any("UNBOUNDED"))})
	}
	w.putValue(m, w.key("instance_count", "count"), n, "count")
	data.Put(m, "capabilities", byName(n, "capabilities", func(name string, c *data.Map) *data.Map {
		return orNil(w.capability(c, w.inType("nodes", typeName, "capabilities")(name)))
	}))
	data.Put(m, "requirements", w.requirements(n, templates))
	data.Put(m, "node_filter", w.filter(n))
	data.Put(m, "artifacts", byName(n, "artifacts", w.artifact))
	data.Put(m, "interfaces", w.interfaces(n, w.inType("nodes", typeName, "interfaces")))
	data.Put(m, "workflows", w.ownWorkflows(n))
	return m
}

func (w *writer) capability(c, definition *data.Map) *data.Map {
	m := &data.Map{}
	w.putValues(m, c, "capabilities", definition)
	own := bounds(c, "minRelationshipCount", "maxRelationshipCount")
	if !same(own, countBounds(definition)) || own[0] == int64(1) && !data.BoolAt(c, graph.SoftMinimumKey) {
		w.putIn(v13, m, "occurrences", own)
	}
	w.putIn(v20, m, "directives", c.Get(graph.DirectivesKey))
	return m
}

// requirements leaves those that the type demands to the type, as far as it can say all of them.
func (w *writer) requirements(n, templates *data.Map) (written []any) {
	requirements := graph.Requirements(n)
	for len(requirements) > 0 {
		last := asMap(requirements[len(requirements)-1])
		if !data.BoolAt(last, graph.ImplicitKey) || hasFilter(last) || data.MapAt(last, graph.RelationshipKey).Has(graph.InterfacesKey) {
			break
		}
		requirements = requirements[:len(requirements)-1]
	}
	for _, item := range requirements {
		name := graph.Name(asMap(item))
		definition := w.inType("nodes", graph.TypeName(n), "requirements")(name)
		written = append(written, data.NewMap(name, shortened(w.requirement(asMap(item), definition, templates), "node")))
	}
	return written
}

func (w *writer) requirement(r, definition, templates *data.Map) *data.Map {
	m := &data.Map{}
	if !same(r.Get(graph.NodeTypeNameKey), definition.Get(graph.NodeKey)) {
		w.putType(m, "node", "nodes", r, "nodeTypeName")
	}
	data.Put(m, "node", r.Get(graph.NodeTemplateNameKey))
	if index := data.MapAt(r, graph.TargetIndexKey); index != nil && w.needs(v20, "a requirement for one instance of its target") {
		m.Set("node", []any{m.Get(graph.NodeKey), w.value(index)})
	}
	if !same(r.Get(graph.CapabilityTypeNameKey), definition.Get(graph.CapabilityKey)) {
		w.putType(m, "capability", "capabilities", r, "capabilityTypeName")
	}
	if !same(r.Get(graph.CapabilityNameKey), definition.Get(graph.CapabilityNameKey)) {
		data.Put(m, "capability", r.Get(graph.CapabilityNameKey))
	}
	data.Put(m, "relationship", w.assignedRelationship(data.MapAt(r, graph.RelationshipKey), definition, templates))
	data.Put(m, "node_filter", w.filter(r, "TARGET"))
	w.putCount(m, r)
	w.putIn(v20, m, "allocation", w.assignments(r, "allocation", nil))
	w.putIn(v20, m, "directives", r.Get(graph.DirectivesKey))
	return m
}

func (w *writer) putCount(m, r *data.Map) {
	count, isLiteral := data.MapAt(r, graph.CountKey).Get(graph.PrimitiveKey).(int64)
	switch isOptional := data.BoolAt(r, graph.OptionalKey); {
	case w.version == v20:
		w.putValue(m, "count", r, "count")
		copyKeys(m, r, "optional")
	case r.Has(graph.CountKey) && (isOptional || !isLiteral):
		w.needs(v20, "a requirement whose count is optional or computed")
	case isOptional:
		m.Set("occurrences", []any{int64(0), int64(1)})
	case isLiteral:
		m.Set("occurrences", []any{count, count})
	}
}

func (w *writer) relationship(r, definition *data.Map) *data.Map {
	m := w.entity(r, "relationships", definition)
	data.Put(m, "interfaces", w.interfaces(r, w.refined(definition, "relationships", graph.TypeName(r), "interfaces")))
	data.Put(m, "workflows", w.ownWorkflows(r))
	return m
}

// assignedRelationship returns nil where the requirement's definition says it all.
func (w *writer) assignedRelationship(r, definition, templates *data.Map) any {
	if r == nil {
		return nil
	}
	m, template := w.relationship(r, definition), data.StringAt(r, graph.TemplateKey)
	switch {
	case template != "":
		return useTemplate(templates, template, m)
	case m.Len() == 1 && same(r.Get(graph.TypeKey), definition.Get(graph.RelationshipKey)):
		return nil
	case m.Has(graph.AttributesKey):
		w.needs(v20, "attributes on the relationship of a requirement")
	}
	return shortened(m, "type")
}

// useTemplate makes a relationship template of its first use, since a Clout
// has only the uses. A later use states where it differs.
func useTemplate(templates *data.Map, name string, use *data.Map) any {
	template := data.MapAt(templates, name)
	if template == nil {
		templates.Set(name, use)
		return name
	}
	own := data.NewMap("type", name)
	for _, key := range []string{"properties", "attributes", "interfaces", "workflows"} {
		if use.Has(key) && flowOf(use.Get(key)) != flowOf(template.Get(key)) {
			own.Set(key, use.Get(key))
		}
	}
	return shortened(own, "type")
}

func flowOf(v any) string {
	return codec.YAMLText(v, codec.Line)
}

// interfaces writes all implementations, as a Clout does not say which came from a type.
func (w *writer) interfaces(owner *data.Map, definitions lookup) *data.Map {
	return byName(owner, "interfaces", func(name string, i *data.Map) *data.Map {
		m, definition, typeName := &data.Map{}, definitions(name), graph.TypeName(i)
		if typeName != graph.TypeName(definition) && w.needs(v13, "an interface that its type does not define") {
			w.putType(m, "type", "interfaces", i, "type")
		}
		data.Put(m, "inputs", w.operationInputs(i, w.refined(definition, "interfaces", typeName, "inputs")))
		for _, section := range []string{"operations", "notifications"} {
			data.Put(m, section, byName(i, section, func(name string, op *data.Map) *data.Map {
				written := copyKeys(&data.Map{}, op, "description")
				data.Put(written, "implementation", w.implementation(op))
				inputs := under(w.refined(definition, "interfaces", typeName, section)(name), "inputs")
				w.putOperationInputs(written, section, w.operationInputs(op, inputs))
				return copyKeys(written, op, "outputs")
			}))
		}
		return orNil(m)
	})
}

func (w *writer) operationInputs(owner *data.Map, definitions lookup) *data.Map {
	written := &data.Map{}
	for name, v := range members(owner, "inputs") {
		if !same(v, definitions(name).Get(graph.DefaultKey)) {
			written.Set(name, w.value(v))
		}
	}
	return written
}

func (w *writer) group(vertex *data.Map) *data.Map {
	g := graph.Properties(vertex)
	m := w.entity(g, "groups", nil)
	data.Put(m, "members", w.targets(vertex, graph.Member))
	if interfaces := w.interfaces(g, w.inType("groups", graph.TypeName(g), "interfaces")); interfaces.Len() > 0 {
		w.extension("interfaces on a group, as before TOSCA 1.3")
		w.putIn(v13, m, "interfaces", interfaces)
	}
	return m
}

func (w *writer) policy(vertex *data.Map) *data.Map {
	p := graph.Properties(vertex)
	m := w.entity(p, "policies", nil)
	data.Put(m, "targets", w.targets(vertex, graph.NodeTemplateTarget, graph.GroupTarget))
	data.Put(m, "triggers", byName(p, "triggers", w.trigger))
	return m
}

func (w *writer) trigger(_ string, t *data.Map) *data.Map {
	m, schedule, sampled := copyKeys(&data.Map{}, t, "description", "event"), &data.Map{}, &data.Map{}
	w.putValue(schedule, "start_time", data.MapAt(t, graph.ScheduleKey), "start")
	w.putValue(schedule, "end_time", data.MapAt(t, graph.ScheduleKey), "end")
	w.putIn(v13, m, "schedule", schedule)
	w.putIn(v13, m, "target_filter", t.Get(graph.TargetFilterKey))
	w.putValue(sampled, "period", t, "period")
	copyKeys(sampled, t, "evaluations", "method")
	var condition any
	if conditions := data.ListAt(t, graph.ConditionKey); len(conditions) == 1 && literal(conditions[0]) != "" {
		sampled.Set("constraint", literal(conditions[0]))
	} else if condition = w.conditions(t, "condition"); sampled.Len() > 0 {
		data.Put(sampled, "constraint", condition)
	}
	if sampled.Len() > 0 && w.needs(v13, "a condition that is sampled") {
		condition = sampled
	}
	data.Put(m, "condition", condition)
	m.Set("action", w.action(t))
	return m
}

// action writes a trigger's activities, or the operations that 1.1 and 1.2 define in their place.
func (w *writer) action(t *data.Map) any {
	operations := &data.Map{}
	for _, item := range data.ListAt(t, graph.ActionKey) {
		if call := data.MapAt(asMap(item), graph.CallOperationKey); call != nil && !call.Has(graph.InterfaceKey) {
			operation := &data.Map{}
			data.Put(operation, "implementation", w.implementation(call))
			data.Put(operation, "inputs", w.operationInputs(call, under(nil)))
			operations.Set(data.StringAt(call, graph.OperationKey), operation)
		}
	}
	if operations.Len() > 0 && w.needs(v13, "an action that defines an operation") {
		w.extension("an action that defines an operation, as before TOSCA 1.3")
		return operations
	}
	return each(t, "action", w.activity)
}
