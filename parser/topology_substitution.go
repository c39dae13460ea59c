package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/normal"
)

// mapper reads the substitution mappings of a topology.
type mapper struct {
	topologyReader
	// outer is the substituted type's members, and isUncertain is set if they are unknown.
	outer       members
	outerName   string
	isUncertain bool
	result      *normal.Substitution
	// mapped counts the assignments that the mappings of each requirement take.
	mapped map[string]int
}

func (f topologyReader) readSubstitution(n, key *node) *normal.Substitution {
	if n == nil {
		return nil
	}
	m := f.fields(n, `"substitution_mappings"`)
	if m.node == nil {
		return nil
	}
	t := f.topology.use(f.typeNamed(nodeFamily, m.need("node_type", all, key)))
	s := &mapper{topologyReader: f, mapped: map[string]int{}, isUncertain: t == nil || t.broken, result: &normal.Substitution{
		Type: t.inClout(), Inputs: &data.Map{}, Outputs: &data.Map{}, Constants: &data.Map{}, Range: key.Range(),
	}}
	if t != nil {
		s.outer, s.outerName = t.members, t.String()
	}
	s.result.Filter = f.readFilter(m.get("substitution_filter", since13), filterSubject{nodeType: t}, m.section("substitution_filter"))
	s.mapValues(m.get("properties", since12), property, m.section("properties"))
	s.mapValues(m.get("attributes", since13), attribute, m.section("attributes"))
	for name, body := range f.entries(m.part("capabilities", all)) {
		s.ifSound(func() { s.mapCapability(flatName(f.run, s.outer.capabilities, name), body) })
	}
	s.mapRequirements(m.part("requirements", all))
	for name, body := range f.entries(m.part("interfaces", since12)) {
		s.mapInterface(name, body)
	}
	m.done()
	s.warnOfUnmappedInputs(key)
	return s.result
}

// ifSound reads one mapping. Tools that never follow a mapping ship faulty ones, which their quirks leave out.
func (s *mapper) ifSound(read func()) {
	before, pointers := len(s.problems), len(s.result.Pointers)
	if read(); (s.isSDC() || s.isImport) && s.excusesAll(before, "the mapping is left out") {
		s.result.Pointers = s.result.Pointers[:pointers]
	}
}

// checkOuter reports a name that the substituted type does not have.
func checkOuter[T any](s *mapper, members *data.Ordered[T], kind string, name *node) {
	offerMembers(s.editor, name, kind, members)
	if !s.isUncertain && !members.Has(name.Text) {
		problem := s.unknown(name, unknownCodes[kind], s.outerName+" has no "+named(kind, name.Text), members.Keys)
		if kind == "requirement" {
			// The inner requirement is still for the outside to satisfy.
			s.excuses(problem)
		}
	}
}

// checkInner reports a name that a node of the topology does not have.
func checkInner[T any](s *mapper, template *nodeTemplate, of func(*entityType) *data.Ordered[T], kind string, name *node) (member T) {
	if template.isUncertain() {
		return member
	}
	members := of(template.typ)
	offerMembers(s.editor, name, kind, members)
	if !members.Has(name.Text) {
		s.unknown(name, unknownCodes[kind], named("node", template.name.Text)+" has no "+named(kind, name.Text), members.Keys)
	}
	return members.Get(name.Text)
}

func (s *mapper) point(pointer normal.Pointer, at *node) {
	pointer.Name, pointer.Range = at.Text, at.Range()
	s.result.Pointers = append(s.result.Pointers, &pointer)
}

// longForm returns what stands under "mapping", where body is written that way.
func (s *mapper) longForm(body *node, what string) *node {
	if body.Get("mapping") == nil {
		return body
	}
	m := s.fields(body, what)
	mapping := m.value("mapping", since12&v1x)
	m.done()
	if mapping == nil {
		return body.Get("mapping")
	}
	return mapping
}

func capabilitiesOf(t *entityType) *data.Ordered[*capabilityDef] {
	return t.capabilities
}

// pair reads [node, member].
func (s *mapper) pair(n *node, what string) (*nodeTemplate, *node) {
	if n.Kind != yamltree.List || n.Len() != 2 || !every(n.Items, (*node).IsScalar) {
		s.errorf(n, diag.CodeWrongShape, "%s must be a list of a node and one of its members", what)
		return nil, nil
	}
	return s.nodeNamed(n.Items[0], what), n.Items[1]
}

func (s *mapper) mapCapability(name, body *node) {
	checkOuter(s, s.outer.capabilities, "capability", name)
	what := "the mapping of " + named("capability", name.Text)
	outer := s.outer.capabilities.Get(name.Text)
	if body = s.longForm(body, what); body.Kind == yamltree.Map && s.dialect.lenient {
		if outer != nil {
			s.result.Capabilities = append(s.result.Capabilities, s.assignCapability(name.Text, outer, name, body, assignee{what: s.outerName, partial: true}))
		}
		return
	}
	template, member := s.pair(body, what)
	if template == nil {
		return
	}
	member = flatName(s.run, template.typ.inherited().capabilities, member)
	if inner := checkInner(s, template, capabilitiesOf, "capability", member); inner != nil && outer != nil {
		s.need(inner.unit)
		s.checkDerives(inner.typ, outer.typ, member, what)
	}
	s.point(normal.Pointer{Kind: normal.CapabilityPointer, Node: template.name.Text, Target: member.Text}, name)
}

func (s *mapper) mapInterface(name, body *node) {
	what := "the mapping of " + named("interface", name.Text)
	if body.Kind == yamltree.List {
		if template, member := s.pair(body, what); template != nil {
			checkInner(s, template, func(*entityType) *data.Ordered[*interfaceDef] { return template.interfaces }, "interface", member)
			s.point(normal.Pointer{Kind: normal.InterfacePointer, Node: template.name.Text, Target: member.Text}, name)
		}
		return
	}
	outer := s.outer.interfaces.Get(name.Text)
	if outer == nil && !s.isUncertain && !s.dialect.lenient {
		s.unknown(name, diag.CodeUnknownInterface, s.outerName+" has no "+named("interface", name.Text), s.outer.interfaces.Keys).Severity = diag.Warning
	}
	for operation, workflow := range s.entries(body, what) {
		switch {
		case outer == nil || outer.typ == nil || outer.operations.Has(operation.Text):
		case outer.notifications.Has(operation.Text):
			s.warnf(operation, diag.CodeNoEffect, "%s cannot start a workflow, as a substituted node takes no notifications", named("notification", operation.Text)).
				Hint = "start it with `clout run NODE/" + workflow.Text + "`, or from a trigger on an inner node"
		default:
			problem := s.warnf(operation, diag.CodeUnknownOperation, "%s of %s has no %s", named("interface", name.Text), s.outerName, named("operation", operation.Text))
			problem.Hint = s.hint(operation.Text, outer.operations.Keys)
		}
		if !s.isName(workflow, "a workflow in "+what) {
			continue
		}
		if s.topology.workflows.Get(workflow.Text) == nil {
			s.errorf(workflow, diag.CodeUnknownWorkflow, "%s names %s", what, named("the unknown workflow", workflow.Text))
			continue
		}
		s.point(normal.Pointer{Kind: normal.InterfaceWorkflowPointer, Operation: operation.Text, Workflow: workflow.Text}, name)
	}
}
