package opentosca

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
)

// addressNames are the properties that OpenTOSCA takes for one another.
var addressNames = []string{"VMIP", "ServerIP", "ContainerIP", "IP"}

// bindAddress gives a machine's empty address that of its host in the inventory.
func (n *nodeTemplate) bindAddress() {
	for _, name := range addressNames {
		if p := n.typ.property(name); n.isMachine() && p != nil && *p.dataType == "string" && !n.hasValue(name) {
			n.attributes.Set(name, callOf("get_attribute", n.element.At, "SELF", "private_address"))
		}
	}
}

func (n *nodeTemplate) hasValue(name string) bool {
	p := n.typ.property(name)
	return n.values.Has(name) || p != nil && p.definition.First("defaultValue").Content() != ""
}

func (n *nodeTemplate) isSetInARun(name string) bool {
	return n.written[name] || n.attributes.Has(name)
}

// reference returns the call that reads one of the node's values. self is how the caller names the node.
func (n *nodeTemplate) reference(self, name string, at diag.Range) *node {
	if !n.isSetInARun(name) {
		return callOf("get_property", at, self, name)
	}
	// An operation may read it before another has set it, and then gets empty text.
	if p := n.typ.property(name); !n.hasValue(name) && !n.attributes.Has(name) && (p == nil || *p.dataType == "string") {
		n.attributes.Set(name, text(""))
	}
	return callOf("get_attribute", at, self, name)
}

// subject is what an operation is called on: a node, or one end of a relationship.
type subject struct {
	node     *nodeTemplate
	relation *relation
	end      string
}

// at returns the node that a keyword names. It is nil for the target of an open requirement.
func (s subject) at(keyword string) *nodeTemplate {
	switch keyword {
	case "SOURCE":
		return s.relation.source
	case "TARGET":
		return s.relation.target
	}
	return s.node
}

// search says where a parameter is sought: down the stacks of starts, under any of names.
type search struct {
	starts, names []string
}

func (s subject) searchFor(parameter string) search {
	starts := []string{"SELF"}
	if s.relation != nil {
		// A connection tells a node of the other end.
		if starts = []string{"TARGET", "SOURCE"}; s.end == "TARGET" {
			slices.Reverse(starts)
		}
		if end, name, _ := strings.Cut(parameter, "_"); slices.Contains(starts, end) {
			starts, parameter = []string{end}, name
		}
	}
	if slices.Contains(addressNames, parameter) {
		return search{starts, append([]string{parameter}, slices.DeleteFunc(slices.Clone(addressNames), func(name string) bool { return name == parameter })...)}
	}
	return search{starts, []string{parameter}}
}

// holder is the node that has a parameter's value.
type holder struct {
	node *nodeTemplate
	// self is the keyword that names the node, if any, and name its property.
	self, name string
	// isLate is set where the holder is only known from the relationships of a resolved Clout.
	isLate bool
}

// find prefers the nearest node that has a value to a nearer one that leaves it empty.
func (s subject) find(wanted search) (found holder) {
	for _, start := range wanted.starts {
		first := s.at(start)
		isOpen := first == nil
		for _, name := range wanted.names {
			for n := range first.stack() {
				here := holder{node: n, name: name, isLate: n != first && n.hasCount()}
				if n == first {
					here.self = start
				}
				if n.hasValue(name) || n.isSetInARun(name) {
					return here
				}
				if found.node == nil && n.typ.property(name) != nil {
					found = here
				}
				isOpen = isOpen || n.hasOpenHost
			}
		}
		if isOpen {
			return holder{isLate: true}
		}
	}
	return found
}

func (s subject) has(parameter string) bool {
	return s.find(s.searchFor(parameter)) != holder{} || s.relation != nil && s.relation.typ.property(parameter) != nil
}

// bind returns the value of a parameter, or nil if nothing has a property of its name.
func (s subject) bind(parameter string, at diag.Range) *node {
	wanted := s.searchFor(parameter)
	found := s.find(wanted)
	switch {
	case s.relation != nil && s.relation.typ.property(parameter) != nil && (s.relation.values.Has(parameter) || found == holder{}):
		return callOf("get_property", at, "SELF", parameter)
	case found.isLate:
		var arguments []any
		for _, word := range slices.Concat(wanted.starts, wanted.names) {
			arguments = append(arguments, word)
		}
		return callOf("opentosca_parameter", at, arguments...)
	case found.node == nil:
		return nil
	}
	return found.node.reference(cmp.Or(found.self, found.node.id), found.name, at)
}

func (t *translator) writeParameters(op *implemented, s subject) *node {
	inputs := mapOf()
	for _, parameter := range op.declared.inputs() {
		name, at := parameter.Attribute("name"), parameter.AttributeAt("name")
		if value := s.bind(name, at); value != nil {
			add(inputs, placed(text(name), at), value)
		} else if isRequired(parameter) && op.isScript() && op.interfaceName == standard && !t.isGivenByAPlan[givenInput{s.node, op, name}] {
			t.Warnf(s.node.element, diag.CodeMissingInput, "operation %q of node %q gets no %q, as neither the node nor its hosts have such a property", op.declared.name, s.node.id, name)
		}
	}
	if self := cmp.Or(s.end, "SELF"); op.isScript() && s.at(self) != nil {
		for i, value := range []*node{text(t.archive), s.at(self).listOfArtifacts(self, op.declared.element.At)} {
			if name := []string{"CSAR", "DAs"}[i]; inputs.Get(name) == nil {
				add(inputs, name, value)
			}
		}
	}
	return inputs
}

// writeOutputs stores each in the attribute of its name. Those of a connectTo belong to its node.
func (s subject) writeOutputs(op *implemented) *node {
	self := "SELF"
	if s.relation != nil && op.declared.end == "" {
		self = s.end
	}
	outputs := mapOf()
	for _, output := range op.declared.outputs() {
		if name := output.Attribute("name"); name != "state" {
			add(outputs, textAt(name, output, "name"), listOf(self, name))
		}
	}
	return outputs
}
