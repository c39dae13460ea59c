package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// filterSubject is what is known of the nodes that a filter tests.
type filterSubject struct {
	nodeType *entityType
	// throughRelationship is set in a requirement, where the SELF of 2.0 is the relationship.
	throughRelationship bool
}

// readFilter reads a node filter in either grammar.
func (f topologyReader) readFilter(n *node, subject filterSubject, what string) (filter normal.Filter) {
	if n == nil {
		return nil
	}
	if f.dialect.expressions {
		for _, expression := range f.conjuncts(n) {
			filter = append(filter, f.expressionClause(expression, subject, what))
		}
		return filter
	}
	if inner := n.Get("node_filter"); inner != nil && n.Len() == 1 {
		f.warnf(n.Items[0], diag.CodeNonStandard, "%s is a node filter already", what).Hint = `remove "node_filter:"`
		n = inner
	}
	m := f.fields(n, what)
	filter = f.propertyClauses(m, "", subject)
	capabilities := m.get("capabilities", all)
	if capabilities != nil && capabilities.Kind == yamltree.List {
		// A bare name asks only that the capability be there.
		withProperties := *capabilities
		withProperties.Items = nil
		for _, item := range capabilities.Items {
			if item.Kind == yamltree.String {
				filter = append(filter, normal.Clause{Capability: f.filteredCapability(item.Text, subject)})
			} else {
				withProperties.Items = append(withProperties.Items, item)
			}
		}
		capabilities = &withProperties
	}
	for name, body := range f.sequence(capabilities, m.section("capabilities")) {
		capability := f.fields(body, memberOf("capability", name.Text, what))
		wanted := f.filteredCapability(name.Text, subject)
		clauses := f.propertyClauses(capability, wanted, subject)
		if clauses == nil {
			clauses = normal.Filter{{Capability: wanted}}
		}
		filter = append(filter, clauses...)
		capability.done()
	}
	m.done()
	return filter
}

// filteredCapability returns the name of a capability, or else the Clout's name of a capability type.
func (f topologyReader) filteredCapability(name string, subject filterSubject) string {
	t := f.findType(capabilityFamily, name)
	if t == nil {
		return name
	}
	key := filteredCapability{subject.nodeType, name}
	isOwnName, isKnown := f.topology.isCapabilityName[key]
	if !isKnown {
		isOwnName = slices.ContainsFunc(f.candidateTypes(subject), func(t *entityType) bool { return t.capabilities.Has(name) })
		f.topology.isCapabilityName[key] = isOwnName
	}
	if isOwnName {
		return name
	}
	return f.topology.use(t).cloutName()
}

func (f topologyReader) propertyClauses(m *fields, capability string, subject filterSubject) (filter normal.Filter) {
	for name, body := range f.sequence(m.part("properties", all)) {
		schema := f.filteredSchema(subject, capability, name)
		for _, t := range f.clauseTests(body, named("property", name.Text)) {
			validator := f.validator(f.ignoringCase(t, schema), schema, true)
			filter = append(filter, normal.Clause{Capability: capability, Property: name.Text, Test: validator})
		}
	}
	return filter
}

// expressionClause gives a 2.0 test of one property the form that 1.x has, which the resolver can index.
func (f topologyReader) expressionClause(n *node, subject filterSubject, what string) normal.Clause {
	t, first := f.expressionTest(n)
	if t == nil || slices.ContainsFunc(t.arguments, f.readsGraph) {
		return normal.Clause{Test: f.condition(n, what)}
	}
	name, path := f.callName(first), argumentsOf(first)
	isPlain := func(step *node) bool { return step.Kind == yamltree.String && f.callName(step) == nil }
	prefix := []string{"SELF"}
	if subject.throughRelationship {
		prefix = append(prefix, "TARGET")
	}
	if name == nil || f.functionName(name) != "get_property" || len(path) <= len(prefix) ||
		!slices.Equal(texts(path[:len(prefix)]), prefix) || !every(path, isPlain) {
		return normal.Clause{Test: f.condition(n, what)}
	}
	clause := normal.Clause{Property: path[len(path)-1].Text}
	switch rest := path[len(prefix):]; {
	case len(rest) == 3 && rest[0].Text == "CAPABILITY":
		clause.Capability = rest[1].Text
	case len(rest) != 1:
		return normal.Clause{Test: f.condition(n, what)}
	}
	clause.Test = f.validator(t, f.filteredSchema(subject, clause.Capability, path[len(path)-1]), true)
	return clause
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// readsGraph reports whether n calls anything whose result depends on where it stands.
func (f topologyReader) readsGraph(n *node) bool {
	if name := f.callName(n); name != nil && f.functionName(name) != "get_input" {
		return true
	}
	return slices.ContainsFunc(n.Items, func(item *node) bool { return item != f.callName(n) && f.readsGraph(item) })
}

// candidateTypes returns the types of node that a filter may meet.
func (f topologyReader) candidateTypes(subject filterSubject) []*entityType {
	if subject.nodeType == nil {
		return f.topology.nodeTypes
	}
	types := []*entityType{subject.nodeType.complete()}
	for _, t := range f.topology.nodeTypes {
		if t.derivesFrom(subject.nodeType) {
			types = append(types, t)
		}
	}
	return types
}

type filteredCapability struct {
	nodeType   *entityType
	capability string
}

type filteredProperty struct {
	filteredCapability
	name string
}

// filteredSchema finds the type of a filtered property, if all candidates agree on it.
// By that "1.10" is a version and not a number. It warns of a property that no candidate has.
func (f topologyReader) filteredSchema(subject filterSubject, capability string, name *node) *values.Schema {
	key := filteredProperty{filteredCapability{subject.nodeType, capability}, name.Text}
	schema, isKnown := f.topology.filtered[key]
	if isKnown {
		return schema
	}
	var names []string
	var found []*values.Schema
	consider := func(properties *definitions) {
		names = append(names, properties.Keys()...)
		if s := schemaIn(properties, name.Text); s != nil {
			found = append(found, s)
		}
	}
	for _, t := range f.candidateTypes(subject) {
		if capability == "" {
			consider(t.properties)
			continue
		}
		wanted := f.canonical[capabilityFamily][capability]
		for own, c := range t.capabilities.All() {
			if own == capability || wanted != nil && c.typ.derivesFrom(wanted) {
				consider(c.properties)
			}
		}
	}
	if hint := f.hint(name.Text, func() []string { return names }); found == nil && hint != "" {
		f.warnf(name, diag.CodeUnknownProperty, "no node that this filter can meet has the %s", named("property", name.Text)).Hint = hint
	}
	if found != nil && every(found, func(s *values.Schema) bool { return s.Type == found[0].Type }) {
		schema = found[0]
	}
	f.topology.filtered[key] = schema
	return schema
}
