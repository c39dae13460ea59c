package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// A section that is misspelt, misplaced or of the wrong shape is an error, and
// defines nothing. That its names are then unknown is no further problem.

// topologySections gives the code of the problem that follows from losing each section.
func topologySections() map[string]string {
	return map[string]string{
		"inputs": diag.CodeUnknownInput, "outputs": diag.CodeUnknownOutput, "node_templates": diag.CodeUnknownNode,
		"groups": diag.CodeUnknownNode, "workflows": diag.CodeUnknownWorkflow,
	}
}

// misspells reports whether a map has a key that is nearly name, and an error for that.
func (f *file) misspells(n *node, name string) bool {
	if f.allowed.Has(diag.CodeUnknownKey) {
		return false
	}
	for key := range n.Entries() {
		if spell.Nearest(key.Text, []string{name}) != "" {
			return true
		}
	}
	return false
}

// losesProperties reports whether a template's properties were written, and could not be read.
func (f *file) losesProperties(template *node) bool {
	if n := template.Get("properties"); n != nil {
		return n.Kind != yamltree.Map && !isEmpty(n)
	}
	return f.misspells(template, "properties")
}

// losesMembers reports whether a type's body has lost a section that templates rely on.
func (m *fields) losesMembers() bool {
	return m.isUnread || m.loses("properties") || m.loses("attributes") || m.loses("capabilities") || m.loses("interfaces") || m.refuses("requirements")
}

// refuses reports whether done has refused a key that is name, or nearly so.
func (m *fields) refuses(name string) bool {
	if m.file.allowed.Has(diag.CodeUnknownKey) {
		return false
	}
	for key := range m.rest() {
		if key.Text == name || spell.Nearest(key.Text, []string{name}) != "" {
			return true
		}
	}
	return false
}

// loses reports whether a section that must be a map was written, and could not be read.
func (m *fields) loses(name string) bool {
	if n := m.node.Get(name); n != nil {
		return n.Kind != yamltree.Map && !isEmpty(n)
	}
	return m.refuses(name)
}

// noteLostDefinitions looks at the top level of any file.
func (f *file) noteLostDefinitions(m *fields) {
	isLost := m.refuses("imports") || m.loses("repositories")
	for family := range familyCount {
		mayBeList := family == policyFamily && f.dialect.lenient
		isLost = isLost || m.refuses(family.section()) || !mayBeList && m.loses(family.section())
	}
	f.incomplete = f.incomplete || isLost
}

// noteLostTopology looks at the top level of the entry file.
func (f *file) noteLostTopology(m *fields) {
	for section, code := range topologySections() {
		if m.refuses(section) {
			f.explained = append(f.explained, code)
		}
	}
	// Without a topology, only the inputs that the user gives can be missed.
	if f.topologyBody == nil && f.problems.HasErrors() {
		f.explained = append(f.explained, diag.CodeUnknownInput)
	}
}

// noteLostSections looks at the topology.
func (f *file) noteLostSections(m *fields) {
	for section, code := range topologySections() {
		if m.loses(section) || m.isUnread && f.topologyBody != nil {
			f.explained = append(f.explained, code)
		}
	}
}

// Independent returns the problems, of this run or of a later check, without
// those that merely follow from a section which could not be read.
func (r Result) Independent(problems diag.Problems) diag.Problems {
	return slices.DeleteFunc(problems, func(p diag.Problem) bool { return slices.Contains(r.explained, p.Code) })
}
