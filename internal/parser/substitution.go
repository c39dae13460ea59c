package parser

import (
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/normal"
	"github.com/partitura/partitura/internal/values"
	"github.com/partitura/partitura/internal/yamltree"
)

// mapper reads the substitution mappings of a topology.
type mapper struct {
	*file
	// outer is the substituted type's members, and isUncertain is set if they are unknown.
	outer       members
	outerName   string
	isUncertain bool
	result      *normal.Substitution
}

func (f *file) readSubstitution(n, key *node) *normal.Substitution {
	if n == nil {
		return nil
	}
	m := f.fields(n, `"substitution_mappings"`)
	if m.node == nil {
		return nil
	}
	t := f.topology.use(f.typeNamed(nodeFamily, m.need("node_type", all, key)))
	s := &mapper{file: f, isUncertain: t == nil || t.broken, result: &normal.Substitution{
		Type: t.inClout(), Inputs: &data.Map{}, Outputs: &data.Map{}, Constants: &data.Map{}, Range: key.Range(),
	}}
	if t != nil {
		s.outer, s.outerName = t.members, t.String()
	}
	s.result.Filter = f.readFilter(m.get("substitution_filter", since13), filterSubject{nodeType: t}, m.section("substitution_filter"))
	for name, body := range f.entries(m.get("properties", since12), m.section("properties")) {
		s.mapProperty(name, body)
	}
	for name, body := range f.entries(m.get("attributes", since13), m.section("attributes")) {
		s.mapAttribute(name, body)
	}
	for name, body := range f.entries(m.get("capabilities", all), m.section("capabilities")) {
		s.mapCapability(name, body)
	}
	s.mapRequirements(m.get("requirements", all), m.section("requirements"))
	for name, body := range f.entries(m.get("interfaces", since12), m.section("interfaces")) {
		s.mapInterface(name, body)
	}
	m.done()
	return s.result
}

// checkOuter reports a name that the substituted type does not have.
func checkOuter[T any](s *mapper, members *data.Ordered[T], kind string, name *node) {
	if !s.isUncertain && !members.Has(name.Text) {
		s.unknown(name, "unknown-"+kind, s.outerName+" has no "+named(kind, name.Text), members.Keys)
	}
}

// checkInner reports a name that a node of the topology does not have.
func checkInner[T any](s *mapper, template *nodeTemplate, of func(*entityType) *data.Ordered[T], kind string, name *node) (member T) {
	if template.isUncertain() {
		return member
	}
	members := of(template.typ)
	if !members.Has(name.Text) {
		s.unknown(name, "unknown-"+kind, named("node", template.name.Text)+" has no "+named(kind, name.Text), members.Keys)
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

// parameterName returns the name in [name], or in the bare name that 2.0 allows.
func (s *mapper) parameterName(n *node) *node {
	switch {
	case n.Kind == yamltree.List && n.Len() == 1 && n.Items[0].Kind == yamltree.String:
		return n.Items[0]
	case n.Kind == yamltree.String && !s.dialect.lenient:
		return n
	}
	return nil
}

func (s *mapper) mapProperty(name, body *node) {
	checkOuter(s, s.outer.properties, "property", name)
	what := "the mapping of " + named("property", name.Text)
	body = s.longForm(body, what)
	d, inputs := s.outer.properties.Get(name.Text), s.topology.inputs
	isList := d != nil && d.Type != nil && d.Type.Kind == values.List
	input := s.parameterName(body)
	switch {
	case input != nil && inputs.Has(input.Text):
		s.checkFlow(d, inputs.Get(input.Text), input, what)
		s.result.Inputs.Set(name.Text, input.Text)
	case input != nil && !(isList && s.dialect.lenient):
		s.unknown(input, "unknown-input", what+" names "+named("the unknown input", input.Text), inputs.Keys)
	case !s.dialect.lenient:
		s.wrongShape(body, what, "the name of an input")
	case body.Kind == yamltree.List && body.Len() > 1 && (!isList || s.topology.nodes.Has(body.Items[0].Text)):
		s.pointAtValue(normal.PropertyPointer, name, body, what)
	default:
		s.mapConstant(name, body, d, what)
	}
}

func (s *mapper) mapConstant(name, body *node, d *values.Definition, what string) {
	if value := body.Get("value"); value != nil && body.Len() == 1 {
		body = value
	}
	if call := s.callName(body); call != nil && call.Text == "get_input" && s.topology.inputs.Has(body.Items[1].Text) {
		s.warnf(call, "non-standard", "%s should name its input in a list", what).Hint = "write [" + body.Items[1].Text + "]"
		s.result.Inputs.Set(name.Text, body.Items[1].Text)
		return
	}
	s.warnf(body, "non-standard", "%s is a constant, which only says what this template can stand in for", what).
		Hint = `write a "substitution_filter", or map the property to an input with [NAME]`
	var schema *values.Schema
	if d != nil {
		schema = &d.Schema
	}
	s.result.Constants.Set(name.Text, s.read(body, schema, what))
}

// checkFlow reports a mapping whose value cannot fit where it goes.
func (s *mapper) checkFlow(from, to *values.Definition, at *node, what string) {
	if s.settle(); from != nil && to != nil && !values.Assignable(&from.Schema, &to.Schema) {
		s.bendf(at, "wrong-type", "%s joins the types %q and %q, which do not fit", what, from.Type.Name, to.Type.Name)
	}
}

func (s *mapper) mapAttribute(name, body *node) {
	if !s.outer.properties.Has(name.Text) {
		checkOuter(s, s.outer.attributes, "attribute", name)
	}
	what := "the mapping of " + named("attribute", name.Text)
	body = s.longForm(body, what)
	output, outputs := s.parameterName(body), s.topology.outputs
	switch {
	case output != nil && outputs.Has(output.Text):
		s.checkFlow(outputs.Get(output.Text), s.outer.attributes.Get(name.Text), output, what)
		s.result.Outputs.Set(name.Text, output.Text)
	case output != nil:
		s.unknown(output, "unknown-output", what+" names "+named("the unknown output", output.Text), outputs.Keys)
	default:
		s.pointAtValue(normal.AttributePointer, name, body, what)
	}
}

// pointAtValue reads [node, name] or [node, capability, name].
func (s *mapper) pointAtValue(kind normal.PointerKind, name, path *node, what string) {
	if path.Kind != yamltree.List || path.Len() < 2 || path.Len() > 3 || !every(path.Items, (*node).IsScalar) {
		s.errorf(path, "wrong-shape", "%s must be a list that names a parameter, or a node and its member", what)
		return
	}
	template, member := s.nodeNamed(path.Items[0], what), path.Items[path.Len()-1]
	if template == nil {
		return
	}
	pointer := normal.Pointer{Kind: kind, Node: template.name.Text, Target: member.Text}
	if path.Len() == 3 {
		pointer.Capability = path.Items[1].Text
		checkInner(s, template, capabilitiesOf, "capability", path.Items[1])
	} else if kind == normal.PropertyPointer || !template.isUncertain() && template.typ.properties.Has(member.Text) {
		checkInner(s, template, func(t *entityType) *definitions { return t.properties }, "property", member)
	} else {
		checkInner(s, template, func(t *entityType) *definitions { return t.attributes }, "attribute", member)
	}
	s.point(pointer, name)
}

func capabilitiesOf(t *entityType) *data.Ordered[*capabilityDef] {
	return t.capabilities
}

// pair reads [node, member].
func (s *mapper) pair(n *node, what string) (*nodeTemplate, *node) {
	if n.Kind != yamltree.List || n.Len() != 2 || !every(n.Items, (*node).IsScalar) {
		s.errorf(n, "wrong-shape", "%s must be a list of a node and one of its members", what)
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
	if inner := checkInner(s, template, capabilitiesOf, "capability", member); inner != nil && outer != nil {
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
	for operation, workflow := range s.entries(body, what) {
		if outer != nil && outer.typ != nil && !outer.operations.Has(operation.Text) {
			problem := s.warnf(operation, "unknown-operation", "%s of %s has no %s", named("interface", name.Text), s.outerName, named("operation", operation.Text))
			problem.Hint = s.hint(operation.Text, outer.operations.Keys)
		}
		if !s.isName(workflow, "a workflow in "+what) {
			continue
		}
		if s.topology.workflows.Get(workflow.Text) == nil {
			s.errorf(workflow, "unknown-workflow", "%s names %s", what, named("the unknown workflow", workflow.Text))
			continue
		}
		s.point(normal.Pointer{Kind: normal.InterfaceWorkflowPointer, Operation: operation.Text, Workflow: workflow.Text}, name)
	}
}
