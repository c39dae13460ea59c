package parser

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// fields reads a map with fixed keys. It remembers which keys it was asked
// for, so that done can report the others.
type fields struct {
	file *file
	node *node
	// isUnread is set where there is no map, for a reason that has been reported.
	isUnread bool
	// what names the map in messages.
	what  string
	asked *askedKey
	// sectionOf tells where a key belongs that stands one level too high. It may be nil.
	sectionOf func(name string) string
}

// askedKey is the last of the keys that a map was asked for. Maps of one kind
// are asked the same in the same order, so a run keeps each such list once.
type askedKey struct {
	name     string
	in       versions
	previous *askedKey
	next     []*askedKey
}

func (k *askedKey) then(name string, in versions) *askedKey {
	for _, next := range k.next {
		if next.name == name && next.in == in {
			return next
		}
	}
	next := &askedKey{name: name, in: in, previous: k}
	k.next = append(k.next, next)
	return next
}

// backward yields the keys that were asked for, from the last.
func (k *askedKey) backward(yield func(*askedKey) bool) {
	for k.previous != nil && yield(k) {
		k = k.previous
	}
}

// fields starts reading n. Anything but a map is reported and reads as empty.
func (f *file) fields(n *node, what string) *fields {
	m := &fields{file: f, node: n, what: what, asked: &f.noKeyAsked}
	if !f.is(n, yamltree.Map, what) {
		m.node, m.isUnread = nil, n == nil || !isEmpty(n)
	}
	return m
}

// value returns what stands under a key that the given versions have, even
// null. It returns nil if the key is absent.
func (m *fields) value(name string, in versions) *node {
	m.asked = m.asked.then(name, in)
	m.file.editor.offerKey(m, name, in)
	d := m.file.dialect
	for key, value := range m.node.Entries() {
		if key.Text != name {
			continue
		}
		if in&d.version == 0 && m.file.source != nil {
			message := fmt.Sprintf("the key %q of %s belongs to %s, and this file is %s", name, m.what, in, d.version)
			if !d.sameGrammar(in) {
				if problem := m.file.report(diag.Error, key, diag.CodeWrongVersion, counterpart(name), message); m.file.isImport {
					problem.Severity, problem.Message = diag.Warning, message+", so it is ignored"
				}
				return nil
			}
			m.file.report(diag.Warning, key, diag.CodeWrongVersion, "", message)
		}
		return value
	}
	return nil
}

// get is like value, for a key that means nothing when it is left empty.
func (m *fields) get(name string, in versions) *node {
	value := m.value(name, in)
	if value != nil && value.Kind == yamltree.Null {
		m.file.bendf(m.key(name), diag.CodeEmptySection, "%q of %s is empty", name, m.what).Hint = "fill it in or remove it"
		return nil
	}
	return value
}

// part is get, with the key's name for messages, as the readers of shapes take them.
func (m *fields) part(name string, in versions) (value *node, what string) {
	if value = m.get(name, in); value == nil {
		return nil, ""
	}
	return value, m.section(name)
}

// harmless is like get, for a key that means the same wherever it is written:
// it is read with a warning even in the other major version.
func (m *fields) harmless(name string, in versions) *node {
	if d := m.file.dialect; !d.sameGrammar(in) && m.has(name) {
		m.file.warnf(m.key(name), diag.CodeWrongVersion, "the key %q of %s belongs to %s, and this file is %s", name, m.what, in, d.version)
		in = all
	}
	return m.get(name, in)
}

// need is like get, for a key that must be there. A missing one is reported at owner.
func (m *fields) need(name string, in versions, owner *node) *node {
	value := m.value(name, in)
	switch {
	case value != nil && value.Kind == yamltree.Null:
		m.file.errorf(m.key(name), diag.CodeMissingKey, "%q of %s needs a value", name, m.what)
		return nil
	case value == nil && in&m.file.dialect.version != 0 && !m.isUnread && !m.isMisspelt(name):
		m.file.errorf(owner, diag.CodeMissingKey, "%s needs the key %q", m.what, name)
	}
	return value
}

// isMisspelt reports whether done will refuse another key, and offer name for it.
func (m *fields) isMisspelt(name string) bool {
	return m.file.misspells(m.node, name)
}

// either reads a key that TOSCA 2.0 renamed.
func (m *fields) either(old, renamed string) *node {
	return cmp.Or(m.get(old, v1x), m.get(renamed, v20))
}

func (m *fields) text(name string, in versions) string {
	return m.file.text(m.part(name, in))
}

func (m *fields) description(in versions) (text string) {
	if value := m.harmless("description", in); value != nil {
		m.file.aside(func() { text = m.file.text(value, m.section("description")) })
	}
	return text
}

func (m *fields) has(name string) bool {
	return m.node.Get(name) != nil
}

func (m *fields) key(name string) *node {
	for key := range m.node.Entries() {
		if key.Text == name {
			return key
		}
	}
	return m.node
}

// section names one of the map's keys, for a message.
func (m *fields) section(name string) string {
	return `"` + name + `" of ` + m.what
}

// rest yields the entries that were not asked for.
func (m *fields) rest() iter.Seq2[*node, *node] {
	return func(yield func(key, value *node) bool) {
		for key, value := range m.node.Entries() {
			if !m.wasAsked(key.Text) && !yield(key, value) {
				return
			}
		}
	}
}

func (m *fields) wasAsked(name string) bool {
	for asked := range m.asked.backward {
		if asked.name == name {
			return true
		}
	}
	return false
}

// done reports the keys that were not asked for.
func (m *fields) done() {
	if m.file.dialect.describesAll {
		if !m.wasAsked("description") {
			m.description(all)
		}
		if !m.wasAsked("metadata") {
			m.metadata(all)
		}
	}
	for key := range m.rest() {
		m.refuse(key)
	}
}

func (m *fields) refuse(key *node) {
	problem := m.file.unknown(key, diag.CodeUnknownKey, fmt.Sprintf("unknown key %q in %s", key.Text, m.what), func() (names []string) {
		for asked := range m.asked.backward {
			if m.file.dialect.sameGrammar(asked.in) {
				names = append(names, asked.name)
			}
		}
		slices.Reverse(names)
		return names
	})
	if m.sectionOf != nil && m.sectionOf(key.Text) != "" {
		problem.Hint = fmt.Sprintf("put it under %q", m.sectionOf(key.Text))
	}
	m.file.excuses(problem)
}

// counterpart names the key that does the same job in the other major version.
func counterpart(name string) string {
	for _, pair := range [][2]string{
		{"topology_template", "service_template"}, {"constraints", "validation"}, {"occurrences", "count_range"},
		{"valid_source_types", "valid_source_node_types"}, {"valid_target_types", "valid_capability_types"},
		{"file", "url"}, {"namespace_prefix", "namespace"}, {"preconditions", "precondition"}, {"instance_count", "count"},
	} {
		if i := slices.Index(pair[:], name); i >= 0 {
			return fmt.Sprintf("did you mean %q?", pair[1-i])
		}
	}
	return ""
}
