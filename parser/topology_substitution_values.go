package parser

import (
	"encoding/json"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// mapValues reads the mappings of properties or of attributes.
func (s *mapper) mapValues(n *node, role role, what string) {
	if !s.is(n, yamltree.Map, what) {
		return
	}
	for key, body := range n.Entries() {
		switch {
		case key.Kind == yamltree.List && !s.dialect.lenient:
			s.mapPath(key, body, role)
		case !s.isNameIn(key, what):
		case role == property:
			s.ifSound(func() { s.mapProperty(key, body) })
		default:
			s.ifSound(func() { s.mapAttribute(key, body) })
		}
	}
}

// mapPath reads a 2.0 mapping for a value of a capability or a relationship. Its key in the Clout is the path as JSON.
func (s *mapper) mapPath(path, body *node, role role) {
	d, ok := s.definitionAt(path, role)
	if !ok {
		return
	}
	if d != nil && path.Len() == 4 && path.Items[2].Text == "ALL" {
		d = &values.Definition{Schema: values.Schema{Type: values.Builtin("list"), Entry: &d.Schema}}
	}
	plain, _ := yamltree.Data(path)
	encoded, _ := json.Marshal(plain)
	what := "the mapping of " + string(encoded)
	kind, parameters, mappings := "input", s.topology.inputs, s.result.Inputs
	if role == attribute {
		kind, parameters, mappings = "output", s.topology.outputs, s.result.Outputs
	}
	switch name := s.parameterName(body); {
	case name == nil:
		s.wrongShape(body, what, "the name of an "+kind)
	case !parameters.Has(name.Text):
		s.unknown(name, unknownCodes[kind], what+" names "+named("the unknown "+kind, name.Text), parameters.Keys)
	case role == attribute:
		s.checkFlow(parameters.Get(name.Text), d, name, what)
		mappings.Set(string(encoded), name.Text)
	default:
		s.checkFlow(d, parameters.Get(name.Text), name, what)
		mappings.Set(string(encoded), name.Text)
	}
}

// definitionAt follows [CAPABILITY, name, value] or [RELATIONSHIP, name, index, value], whose index may be ALL, or left out.
func (s *mapper) definitionAt(path *node, role role) (d *values.Definition, ok bool) {
	steps := path.Items
	hasIndex := len(steps) == 4 && steps[0].Text == "RELATIONSHIP" && (steps[2].Kind == yamltree.Int || steps[2].Text == "ALL")
	if len(steps) != 3 && !hasIndex || !every(steps, (*node).IsScalar) || !slices.Contains([]string{"CAPABILITY", "RELATIONSHIP"}, steps[0].Text) {
		s.errorf(path, diag.CodeWrongShape, "a mapped %s is a name, [CAPABILITY, name, %[1]s] or [RELATIONSHIP, name, index, %[1]s]", role)
		return nil, false
	}
	var properties, attributes *definitions
	if steps[0].Text == "CAPABILITY" {
		checkOuter(s, s.outer.capabilities, "capability", steps[1])
		c := s.outer.capabilities.Get(steps[1].Text)
		if c == nil || c.isUncertain() {
			return nil, false
		}
		properties, attributes = c.properties, c.attributes
	} else {
		checkOuter(s, s.outer.requirements, "requirement", steps[1])
		r := s.outer.requirements.Get(steps[1].Text)
		if r == nil || r.relationship == nil || r.relationship.isUncertain() {
			return nil, r != nil
		}
		properties, attributes = r.relationship.properties, r.relationship.attributes
	}
	name := steps[len(steps)-1]
	if d = properties.Get(name.Text); role == attribute && attributes.Has(name.Text) {
		d = attributes.Get(name.Text)
	}
	if d == nil {
		s.unknown(name, unknownCodes[role.String()], named(steps[0].Text, steps[1].Text)+" has no "+named(role.String(), name.Text), properties.Keys)
	}
	return d, d != nil
}

// warnOfUnmappedInputs warns of the inputs that 2.0 wants a substituted node to give.
func (s *mapper) warnOfUnmappedInputs(at *node) {
	if s.dialect.lenient || s.problems.HasErrors() {
		return
	}
	isMapped := map[any]bool{}
	for _, input := range s.result.Inputs.All() {
		isMapped[input] = true
	}
	for name, d := range s.topology.inputs.All() {
		if d.Required && d.Default == nil && !isMapped[name] {
			s.warnf(at, diag.CodeMissingInput, "no property is mapped to the required %s", named("input", name))
		}
	}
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
	case input != nil && (!isList || !s.dialect.lenient):
		s.unknown(input, diag.CodeUnknownInput, what+" names "+named("the unknown input", input.Text), inputs.Keys)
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
		s.warnf(call, diag.CodeNonStandard, "%s should name its input in a list", what).Hint = "write [" + body.Items[1].Text + "]"
		s.result.Inputs.Set(name.Text, body.Items[1].Text)
		return
	}
	s.warnf(body, diag.CodeNonStandard, "%s is a constant, which only says which nodes this template can substitute", what).
		Hint = `write a "substitution_filter", or map the property to an input with [NAME]`
	var schema *values.Schema
	if d != nil {
		schema = &d.Schema
	}
	s.result.Constants.Set(name.Text, s.read(body, schema, what))
}

// checkFlow reports a mapping whose value cannot fit where it goes.
func (s *mapper) checkFlow(from, to *values.Definition, at *node, what string) {
	s.settle()
	if from == nil || to == nil || from.Type == nil || to.Type == nil {
		return
	}
	becomesText := to.Type.Kind == values.String && from.Type.Kind != values.String
	if !values.Assignable(&from.Schema, &to.Schema) || becomesText && !s.dialect.lenient {
		s.bendf(at, diag.CodeWrongType, "%s joins the types %q and %q, which do not fit", what, from.Type.Name, to.Type.Name)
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
		s.unknown(output, diag.CodeUnknownOutput, what+" names "+named("the unknown output", output.Text), outputs.Keys)
	default:
		s.pointAtValue(normal.AttributePointer, name, body, what)
	}
}

// pointAtValue reads [node, name] or [node, capability, name].
func (s *mapper) pointAtValue(kind normal.PointerKind, name, path *node, what string) {
	if path.Kind != yamltree.List || path.Len() < 2 || path.Len() > 3 || !every(path.Items, (*node).IsScalar) {
		s.errorf(path, diag.CodeWrongShape, "%s must be a list that names a parameter, or a node and its member", what)
		return
	}
	template, member := s.nodeNamed(path.Items[0], what), path.Items[path.Len()-1]
	if template == nil {
		return
	}
	pointer := normal.Pointer{Kind: kind, Node: template.name.Text, Target: member.Text}
	switch {
	case path.Len() == 3:
		pointer.Capability = path.Items[1].Text
		checkInner(s, template, capabilitiesOf, "capability", path.Items[1])
	case kind == normal.PropertyPointer || template.typ.inherited().properties.Has(member.Text):
		checkInner(s, template, func(t *entityType) *definitions { return t.properties }, "property", member)
	default:
		checkInner(s, template, func(t *entityType) *definitions { return t.attributes }, "attribute", member)
	}
	s.point(pointer, name)
}
