package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// tally counts the assignments of one requirement of one node.
type tally struct {
	required, total int
	// isLate is set if a count is a call, which resolution checks.
	isLate bool
	last   *node
}

// assignRequirements returns what a node template assigns, then what its type demands beyond that.
func (f topologyReader) assignRequirements(t *entityType, n *node, owner assignee) (requirements []*normal.Requirement) {
	defs := t.inherited().requirements
	tallies := make([]tally, defs.Len())
	for name, body := range f.sequence(n, `"requirements" of `+owner.what) {
		offerMembers(f.editor, name, "requirement", defs)
		name = flatName(f.run, defs, name)
		i := defs.Index(name.Text)
		if i < 0 {
			if !owner.uncertain {
				requirements = append(requirements, f.assignUndeclared(defs, name, body, owner)...)
			}
			continue
		}
		_, def := defs.At(i)
		var r *normal.Requirement
		if !f.isLeftOut(func() { r = f.assignRequirement(def, name, body, owner) }) {
			tallies[i].add(r, name)
			requirements = append(requirements, r)
		}
	}
	for i, sum := range tallies {
		name, def := defs.At(i)
		if missing := f.checkTally(sum, def, name, owner); missing > 0 && !f.isLeftOpen(t, def) {
			r := f.implicitRequirement(name, def, missing, owner)
			r.Optional = f.standsAlone(t, def, name, owner)
			requirements = append(requirements, r)
		}
	}
	return requirements
}

// assignUndeclared reads a requirement that the node's type lacks. In 1.x it may
// stand if it says what it is: by its capability, by its relationship or, as
// Winery writes it, by having the name of a relationship template.
func (f topologyReader) assignUndeclared(defs *data.Ordered[*requirementDef], name, body *node, owner assignee) []*normal.Requirement {
	problem := f.unknown(name, diag.CodeUnknownRequirement, owner.what+" has no "+named("requirement", name.Text), defs.Keys)
	if body.Kind == yamltree.Map && body.Get("relationship") == nil && f.topology.relationships.Has(name.Text) {
		body = collectionAt(body, yamltree.Map, slices.Concat(body.Items, []*node{textAt(name, "relationship"), name})...)
	}
	if f.dialect.lenient && (body.Get("capability") != nil || body.Get("relationship") != nil) {
		problem.Severity, problem.Hint = diag.Warning, cmp.Or(problem.Hint, `declare it under "requirements" in the node's type`)
	}
	if !f.excuses(problem) {
		return nil
	}
	var r *normal.Requirement
	if f.isLeftOut(func() {
		r = f.assignRequirement(&requirementDef{bounds: normal.Bounds{Max: normal.Unbounded}}, name, body, owner)
	}) {
		return nil
	}
	return []*normal.Requirement{r}
}

func (t *tally) add(r *normal.Requirement, at *node) {
	count := int64(1)
	if r.Count != nil {
		var isLiteral bool
		count, isLiteral = r.Count.Get(graph.PrimitiveKey).(int64)
		t.isLate = t.isLate || !isLiteral
	}
	if t.total += int(count); !r.Optional {
		t.required += int(count)
	}
	t.last = at
}

// checkTally checks the assignments against the definition's range, and returns how many are missing.
func (f topologyReader) checkTally(sum tally, def *requirementDef, name string, owner assignee) int {
	if sum.isLate {
		return 0
	}
	if def.bounds.Max != normal.Unbounded && sum.total > def.bounds.Max {
		problem := f.errorf(sum.last, diag.CodeInvalidCount, "%s is assigned %d times, and its definition allows %s",
			memberOf("requirement", name, owner.what), sum.total, showBounds(def.bounds))
		if !def.isBounded || f.isSDC() {
			problem.Severity, problem.Hint = diag.Warning, `give the definition "occurrences"`
		}
	}
	missing := def.bounds.Min - sum.required
	if missing > 0 && sum.last != nil && !f.dialect.lenient && sum.total > sum.required {
		f.errorf(sum.last, diag.CodeInvalidCount, "%s has %d assignments that are not optional, and its definition needs %s",
			memberOf("requirement", name, owner.what), sum.required, showBounds(def.bounds))
		return 0
	}
	if f.dialect.lenient {
		return def.bounds.Min - sum.total
	}
	if missing > 0 && sum.last != nil {
		f.warnf(sum.last, diag.CodeInvalidCount, "%s has fewer assignments than the %s of its definition, so the resolver adds the rest",
			memberOf("requirement", name, owner.what), showBounds(def.bounds))
	}
	return missing
}

func (f topologyReader) implicitRequirement(name string, def *requirementDef, count int, owner assignee) *normal.Requirement {
	r := f.requirementOf(name, def, owner.at)
	r.Implicit, r.Count = true, countValue(count)
	to := assignee{what: memberOf("requirement", name, owner.what), at: owner.at, doubtful: true, partial: owner.partial}
	r.Relationship, _ = f.assignRelationship(def.relationship, nil, to)
	return r
}

// countValue returns nil for 1, which is the default.
func countValue(count int) *values.Value {
	if count == 1 {
		return nil
	}
	return values.NewPrimitive(int64(count))
}

func (f topologyReader) requirementOf(name string, def *requirementDef, at *node) *normal.Requirement {
	f.need(def.unit)
	r := &normal.Requirement{
		Name:           name,
		NodeType:       def.nodeType.cloutName(),
		Capability:     def.capabilityName,
		CapabilityType: def.capability.cloutName(),
		Range:          at.Range(),
	}
	def.admitCapability()
	subject := filterSubject{nodeType: def.nodeType, throughRelationship: true}
	for _, filter := range def.filters {
		r.Filter = append(r.Filter, filter.file.forTopology().readFilter(filter.node, subject, "the filter of "+named("requirement", name))...)
	}
	return r
}

func (f topologyReader) assignRequirement(def *requirementDef, name, body *node, owner assignee) *normal.Requirement {
	r := f.requirementOf(name.Text, def, name)
	to := assignee{what: memberOf("requirement", name.Text, owner.what), at: name}
	if body.Kind != yamltree.Map && !isEmpty(body) || f.callName(body) != nil {
		f.assignTarget(r, def, body, to.what)
		// The short notation has no place for properties, and 1.x libraries count on none being asked for.
		to.doubtful = def.unit != nil && f.dialect.lenient
		r.Relationship, _ = f.assignRelationship(def.relationship, nil, to)
		return r
	}
	m := f.fields(body, to.what)
	target := f.assignTarget(r, def, m.get("node", all), to.what)
	var isReplaced bool
	if r.Relationship, isReplaced = f.assignRelationship(def.relationship, m.get("relationship", all), to); isReplaced {
		// The definition's capability went with its relationship.
		r.CapabilityType = ""
	}
	capability := f.assignTargetCapability(r, def, target, m.get("capability", all), to.what)
	if filter := m.get("node_filter", all); filter != nil {
		subject := filterSubject{nodeType: target, throughRelationship: true}
		r.Filter = append(r.Filter, f.readFilter(filter, subject, "the filter of "+to.what)...)
	}
	r.Allocation = f.readAllocation(m, capability)
	if r.Directives = f.scopeDirectives(m); r.Node != "" && slices.Equal(r.Directives, []string{"external"}) {
		f.warnf(m.key("directives"), diag.CodeNoEffect, "the directive \"external\" has no effect on %s, which names its target", to.what)
	}
	r.Optional, _ = f.flag(m.part("optional", v20))
	if count := f.readCount(m.part("count", v20)); count.Get(graph.PrimitiveKey) != int64(1) {
		r.Count = count
	}
	if bounds, ok := f.bounds(m.part("occurrences", v13)); ok {
		f.checkWithin(bounds, normal.Bounds{Max: def.bounds.Max}, m.key("occurrences"), m.section("occurrences"))
		countByBounds(r, bounds)
	}
	m.done()
	return r
}

// countByBounds gives r the least count of a 1.3 range. The rest of the range
// is room that the template allows, and a range from 0 is one optional relationship.
func countByBounds(r *normal.Requirement, bounds normal.Bounds) {
	switch {
	case bounds.Max == 0:
		r.Count = countValue(0)
	case bounds.Min == 0:
		r.Optional = true
	default:
		r.Count = countValue(bounds.Min)
	}
}

// readCount reads a number of instances or relationships, which may be a call.
func (f topologyReader) readCount(n *node, what string) *values.Value {
	if n == nil {
		return nil
	}
	if f.callName(n) != nil {
		return f.read(n, builtin("integer"), what)
	}
	if count, ok := f.count(n, what); ok {
		return values.NewPrimitive(int64(count))
	}
	return values.Invalid
}

// assignTarget reads a node template, with an index or without, or a node type.
// It returns what is known of the target's type.
func (f topologyReader) assignTarget(r *normal.Requirement, def *requirementDef, n *node, what string) *entityType {
	if n == nil {
		return def.nodeType
	}
	if f.callName(n) != nil {
		r.Filter = append(r.Filter, f.namedByCall(n, "the target of "+what))
		return def.nodeType
	}
	if n.Kind == yamltree.List && n.Len() == 2 && f.dialect.expressions {
		r.TargetIndex = f.readCount(n.Items[1], "the index of the target of "+what)
		n = n.Items[0]
	}
	f.editor.offerTargets(n, f.file, def)
	n = f.flatNode(n)
	if !isPlainName(n) && !f.isName(n, "the target of "+what) {
		return nil
	}
	if template := f.topology.nodes.Get(n.Text); template != nil {
		r.Node = n.Text
		return template.typ
	}
	if t := f.findType(nodeFamily, n.Text); t != nil && r.TargetIndex == nil {
		if !def.nodeType.derivesFrom(t) || def.nodeType == nil {
			f.checkDerives(t, def.nodeType, n, what)
			r.NodeType = f.topology.use(t).cloutName()
		} else if !f.dialect.lenient && !t.derivesFrom(def.nodeType) {
			f.warnf(n, diag.CodeNoEffect, "the %s in %s has no effect, as its definition needs %q", t, what, def.nodeType.name)
		}
		return t
	}
	if !f.incomplete || f.isNearANode(n.Text) {
		f.unknown(n, diag.CodeUnknownNode, what+" names "+named("the unknown node", n.Text), func() []string {
			return slices.Concat(f.topology.nodes.Keys(), f.typeNames(nodeFamily))
		})
	}
	return nil
}

// namedByCall returns the filter that only the node passes whose name a call gives.
func (f topologyReader) namedByCall(call *node, what string) normal.Clause {
	path := []*values.Value{values.NewPrimitive("SELF"), values.NewPrimitive("TARGET"), values.NewPrimitive("tosca_name")}
	name := f.builtinCall(values.FunctionPrefix, "get_attribute", path, call)
	return normal.Clause{Test: f.builtinCall(values.FunctionPrefix, "equal", []*values.Value{name, f.read(call, builtin("string"), what)}, call)}
}

// isNearANode tells a slip in a node's name from the name of a type that a lost import may define.
func (f topologyReader) isNearANode(name string) bool {
	f.topology.excusedTargets++
	return f.topology.excusedTargets <= mostHints && f.hint(name, f.topology.nodes.Keys) != ""
}

// assignTargetCapability reads the name of a capability of the target, or a
// capability type. It returns the properties that the capability is known to have.
func (f topologyReader) assignTargetCapability(r *normal.Requirement, def *requirementDef, target *entityType, n *node, what string) *definitions {
	var capabilities *data.Ordered[*capabilityDef]
	if target != nil {
		capabilities = target.complete().capabilities
	}
	offerMembers(f.editor, n, "capability", capabilities)
	f.editor.offerTypes(n, f.file, capabilityFamily)
	wanted := def.capability
	if n != nil && f.isName(n, "the capability of "+what) {
		t := f.findType(capabilityFamily, n.Text)
		if t == nil {
			n = flatName(f.run, capabilities, n)
		}
		switch c := capabilities.Get(n.Text); {
		case def.capabilityName != "" && def.capabilityName != n.Text:
			f.errorf(n, diag.CodeBadRefinement, "%s must keep the capability %q that its definition names", what, def.capabilityName)
		case c != nil:
			f.need(c.unit)
			if r.Capability = n.Text; f.dialect.lenient && r.CapabilityType != "" && !f.checkDerives(c.typ, wanted, n, what) {
				r.CapabilityType = ""
			}
			return c.properties
		case t != nil && (wanted == nil || !wanted.derivesFrom(t)):
			if r.CapabilityType != "" {
				f.checkDerives(t, wanted, n, what)
			}
			wanted, r.CapabilityType = t, f.topology.use(t).cloutName()
		case t != nil:
		case r.Node == "" || target == nil || target.broken:
			r.Capability = n.Text
		default:
			f.excuses(f.unknown(n, diag.CodeUnknownCapability, named("node", r.Node)+" has no "+named("capability", n.Text), capabilities.Keys))
		}
	}
	if wanted == nil {
		return nil
	}
	return wanted.complete().properties
}

func (f topologyReader) readAllocation(m *fields, properties *definitions) *data.Map {
	n, what := m.part("allocation", v20)
	if n == nil {
		return nil
	}
	// The examples of the 2.0 draft wrap the amounts in "properties".
	if inner := n.Get("properties"); inner != nil && n.Len() == 1 && inner.Kind == yamltree.Map && f.callName(inner) == nil {
		n = inner
	}
	allocation := &data.Map{}
	for name, amount := range f.entries(n, what) {
		var schema *values.Schema
		if d := properties.Get(name.Text); d != nil {
			schema = &values.Schema{Type: d.Type}
		}
		allocation.Set(name.Text, f.read(amount, schema, named("amount", name.Text)+" in "+what))
	}
	return allocation
}
