package parser

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// This file reads what the TOSCA Workflow Proposal spells otherwise than the specifications do.

// alias reads a key that has a second spelling.
func (m *fields) alias(name, other string) *node {
	first := m.get(name, all)
	if !m.has(other) {
		return first
	}
	second := m.get(other, all)
	if first == nil {
		return second
	}
	m.file.errorf(m.key(other), diag.CodeConflictingKeys, "%s has both %q and %q, which mean the same", m.what, name, other)
	return first
}

// activitiesOf returns a step's list of activities, which a single "activity" may stand for.
func activitiesOf(m *fields) *node {
	n := m.alias("activities", "activity")
	if n == nil || n.Kind != yamltree.Map || m.has("activities") {
		return n
	}
	return collectionAt(n, yamltree.List, n)
}

// collectionAt makes a list or a map that stands where n does.
func collectionAt(n *node, kind yamltree.Kind, items ...*node) *node {
	return &node{Kind: kind, Line: n.Line, Column: n.Column, File: n.File, Items: items}
}

// textAt makes a string that stands where n does.
func textAt(n *node, text string) *node {
	return &node{Kind: yamltree.String, Line: n.Line, Column: n.Column, File: n.File, Text: text}
}

// stateName strips the name of an interface type from a state.
func (f workflowReader) stateName(written string) string {
	if dot := strings.LastIndexByte(written, '.'); dot > 0 && f.interfaceTypeNamed(written[:dot]) != nil {
		return written[dot+1:]
	}
	return written
}

func (f workflowReader) interfaceTypeNamed(name string) *entityType {
	if name == "tosca.interfaces.relationships.Configure" {
		name = "tosca.interfaces.relationship.Configure"
	}
	return f.findType(interfaceFamily, name)
}

// calledInterface returns the name of the interface that an activity names, by that name or by its type.
func (f workflowReader) calledInterface(interfaces *data.Ordered[*interfaceDef], name string) string {
	if t := f.interfaceTypeNamed(name); t != nil && !interfaces.Has(name) {
		for own, i := range interfaces.All() {
			if i.typ != nil && i.typ.derivesFrom(t.complete()) {
				return own
			}
		}
	}
	return name
}

// stepLinks gathers the on_success links of one workflow, to which a serial list adds between other steps.
type stepLinks struct {
	file      *file
	workflow  string
	names     data.Ordered[struct{}]
	onSuccess map[string][]string
	linked    map[[2]string]bool
}

func (f workflowReader) newStepLinks(steps *node, workflow string) *stepLinks {
	links := &stepLinks{file: f.file, workflow: workflow, onSuccess: map[string][]string{}, linked: map[[2]string]bool{}}
	for name := range steps.Entries() {
		links.names.Set(name.Text, struct{}{})
	}
	return links
}

func (l *stepLinks) link(from, to string) {
	if pair := [2]string{from, to}; !l.linked[pair] {
		l.linked[pair] = true
		l.onSuccess[from] = append(l.onSuccess[from], to)
	}
}

func (l *stepLinks) readOnSuccess(m *fields, step string) {
	for _, next := range l.successors(m, "on_success", "on-success") {
		l.link(step, next)
	}
}

// successors reads a name, a serial list, or a list of those, and returns the steps that come next.
func (l *stepLinks) successors(m *fields, key, other string) (next []string) {
	n, what := m.alias(key, other), m.section(key)
	if n == nil {
		return nil
	}
	items := []*node{n}
	if n.Kind == yamltree.List {
		items = n.Items
	}
	for _, item := range items {
		if item.Kind != yamltree.Map {
			next = append(next, l.known(what, item)...)
			continue
		}
		options := l.file.fields(item, what)
		next = append(next, l.known(what, l.file.list(options.get("parallel", all), `"parallel" in `+what)...)...)
		serial := l.known(what, l.file.list(options.get("serial", all), `"serial" in `+what)...)
		options.done()
		for i := 1; i < len(serial); i++ {
			l.link(serial[i-1], serial[i])
		}
		next = append(next, serial[:min(1, len(serial))]...)
	}
	return slices.Compact(next)
}

func (l *stepLinks) known(what string, names ...*node) (known []string) {
	for _, name := range names {
		switch {
		case !l.file.isName(name, "an entry of "+what):
		case l.names.Has(name.Text):
			known = append(known, name.Text)
		default:
			l.file.unknown(name, diag.CodeUnknownStep, l.workflow+" has no "+named("step", name.Text), l.names.Keys)
		}
	}
	return known
}
