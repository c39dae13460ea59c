package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/normal"
)

// mapRequirements reads a map or a list of mappings. In 2.0 a key may be [name, count].
func (s *mapper) mapRequirements(n *node, what string) {
	if n == nil {
		return
	}
	mappings := []*node{n}
	if n.Kind == yamltree.List {
		mappings = n.Items
	}
	if isList := n.Kind == yamltree.List; isList != s.dialect.mappingList && !isEmpty(n) && !n.IsScalar() && !s.quirks.Has(quirk.MappingsAsList) {
		s.warnf(n, diag.CodeWrongVersion, "%s should not be %s in %s", what, n.Kind, s.dialect.version)
	}
	number := 0
	for _, mapping := range mappings {
		if !s.is(mapping, yamltree.Map, what) {
			continue
		}
		for key, body := range mapping.Entries() {
			pointer := normal.Pointer{Kind: normal.RequirementPointer, Mapping: number}
			if key.Kind == yamltree.List && key.Len() == 2 && s.dialect.mappingList {
				pointer.Count, key = s.mappingCount(key.Items[1], what), key.Items[0]
			}
			if s.isNameIn(key, what) {
				s.ifSound(func() { s.mapRequirement(pointer, flatName(s.run, s.outer.requirements, key), body) })
			}
			number++
		}
	}
}

func (s *mapper) mappingCount(n *node, what string) int {
	if n.Text == "UNBOUNDED" {
		return normal.Unbounded
	}
	count, ok := s.count(n, "a count in "+what)
	if ok && count == 0 {
		s.errorf(n, diag.CodeInvalidValue, "a count in %s must be at least 1", what)
	}
	return count
}

func (s *mapper) mapRequirement(pointer normal.Pointer, name, body *node) {
	checkOuter(s, s.outer.requirements, "requirement", name)
	what := "the mapping of " + named("requirement", name.Text)
	body = s.longForm(body, what)
	s.countMapping(name, pointer.Count, what)
	switch {
	case isEmpty(body):
		s.bendf(name, diag.CodeEmptySection, "%s is empty, so the requirement leads nowhere inside", what)
	case body.Kind == yamltree.Map && s.dialect.lenient:
		m := s.fields(body, what)
		m.get("properties", v12and13)
		m.get("attributes", v12and13)
		m.done()
		s.warnf(name, diag.CodeMissingKey, "%s has no \"mapping\", so the requirement leads nowhere inside", what)
	case body.Kind == yamltree.List && s.dialect.mappingList && (!every(body.Items, (*node).IsScalar) || s.namesOnlyNodes(body)):
		for _, target := range body.Items {
			if target.IsScalar() {
				s.pointAtSelected(pointer, name, target, what)
			} else {
				s.pointAtRequirement(pointer, name, target, what)
			}
		}
	case body.IsScalar() && s.dialect.mappingList:
		s.pointAtSelected(pointer, name, body, what)
	default:
		s.pointAtRequirement(pointer, name, body, what)
	}
}

// namesOnlyNodes tells a list of select nodes from a node and its requirement.
func (s *mapper) namesOnlyNodes(n *node) bool {
	return every(n.Items, func(name *node) bool {
		template := s.topology.nodes.Get(name.Text)
		return template != nil && hasDirective(template.normal.Directives, "select")
	}) && (n.Len() != 2 || !s.topology.nodes.Get(n.Items[0].Text).typ.inherited().requirements.Has(n.Items[1].Text))
}

// countMapping reports a mapping for which the substituted node can have no assignment left.
func (s *mapper) countMapping(name *node, count int, what string) {
	def, taken := s.outer.requirements.Get(name.Text), s.mapped[name.Text]
	switch {
	case taken == normal.Unbounded:
		s.errorf(name, diag.CodeInvalidCount, "%s follows one that is UNBOUNDED, which leaves it nothing", what)
	case count == normal.Unbounded:
		s.mapped[name.Text] = normal.Unbounded
	default:
		s.mapped[name.Text] += max(count, 1)
		if def != nil && def.bounds.Max != normal.Unbounded && s.mapped[name.Text] > def.bounds.Max {
			s.bendf(name, diag.CodeInvalidCount, "the mappings of %s take %d assignments, and its definition allows %s",
				named("requirement", name.Text), s.mapped[name.Text], showBounds(def.bounds))
		}
	}
}

func (s *mapper) pointAtRequirement(pointer normal.Pointer, name, target *node, what string) {
	template, member := s.pair(target, what)
	if template == nil {
		return
	}
	member = flatName(s.run, template.typ.inherited().requirements, member)
	requirementsOf := func(t *entityType) *data.Ordered[*requirementDef] { return t.requirements }
	if def := checkInner(s, template, requirementsOf, "requirement", member); def != nil {
		s.expose(template, def, member)
	}
	pointer.Node, pointer.Target = template.name.Text, member.Text
	s.point(pointer, name)
	s.countMandatory(name)
}

// countMandatory warns where the mandatory inner requirements need more targets than the substituted type promises.
// One is always allowed: the standard's own example maps a requirement with no minimum so.
func (s *mapper) countMandatory(name *node) {
	def := s.outer.requirements.Get(name.Text)
	if def == nil || s.dialect.lenient {
		return
	}
	var counted []*normal.Pointer
	needed := 0
	for _, p := range s.result.Pointers {
		isMandatory := func(r *normal.Requirement) bool { return r.Name == p.Target && r.Node == "" && !r.Optional }
		repeats := func(other *normal.Pointer) bool {
			return other.Mapping == p.Mapping || other.Node == p.Node && other.Target == p.Target
		}
		if p.Kind == normal.RequirementPointer && p.Name == name.Text && !slices.ContainsFunc(counted, repeats) &&
			slices.ContainsFunc(s.topology.nodes.Get(p.Node).normal.Requirements, isMandatory) {
			counted, needed = append(counted, p), needed+max(p.Count, 1)
		}
	}
	if needed > max(def.bounds.Min, 1) && counted[len(counted)-1] == s.result.Pointers[len(s.result.Pointers)-1] {
		s.warnf(name, diag.CodeInvalidCount, "the mappings of %s need %d targets, and its definition promises %d", named("requirement", name.Text), needed, def.bounds.Min)
	}
}

// expose gives the node an assignment for the mapping to fill, where it has none that is open.
func (s *mapper) expose(template *nodeTemplate, def *requirementDef, name *node) {
	var closed tally
	for _, r := range template.normal.Requirements {
		if r.Name != name.Text {
			continue
		}
		if r.Node == "" {
			return
		}
		closed.add(r, name)
	}
	if def.bounds.Max != normal.Unbounded && closed.total >= def.bounds.Max {
		s.bendf(name, diag.CodeInvalidCount, "%s has all the targets that it can have, so the mapping adds none",
			memberOf("requirement", name.Text, named("node", template.name.Text)))
		return
	}
	r := s.implicitRequirement(name.Text, def, 1, assignee{what: named("node", template.name.Text), at: template.name, partial: true})
	r.Optional = true
	template.normal.Requirements = append(template.normal.Requirements, r)
}

func (s *mapper) pointAtSelected(pointer normal.Pointer, name, target *node, what string) {
	template := s.nodeNamed(target, what)
	if template == nil {
		return
	}
	if !hasDirective(template.normal.Directives, "select") {
		s.errorf(target, diag.CodeInvalidValue, "%s names the node %q, which must then have the directive \"select\"", what, target.Text)
	}
	pointer.Node = target.Text
	s.point(pointer, name)
}
