package parser

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// A Listener follows a run for an editor. Each reader tells it which names it would accept
// for the node that it is reading. The functions that it is given work once Parse has returned.
type Listener interface {
	// File announces a file that is about to be read.
	File(scope Scope, display string, root *yamltree.Node)
	// IsAt reports whether n is the scalar in question, and IsAtKeyOf whether a key of n is.
	IsAt(n *yamltree.Node) bool
	IsAtKeyOf(n *yamltree.Node) bool
	// Offer gives what could stand at the scalar.
	Offer(symbols func() []Symbol)
	// Targets gives the nodes that fit the requirement whose target the scalar is.
	Targets(symbols func() []Symbol)
	// Mean gives what the scalar refers to, if that is found in another way than among the offers.
	Mean(symbol func() (Symbol, bool))
	// Hint gives the names that a problem's hint would choose from.
	Hint(names []string)
	// Discourage names a key that is read only with a warning.
	Discourage(name string)
	// Value announces any value that is about to be read, and its schema, which may be nil.
	Value(n *yamltree.Node, s *values.Schema)
}

// editor passes on what concerns the listener's scalar. In a compilation it does nothing.
type editor struct{ listener Listener }

func (e editor) isAt(n *node) bool      { return e.listener != nil && e.listener.IsAt(n) }
func (e editor) isAtKeyOf(n *node) bool { return e.listener != nil && e.listener.IsAtKeyOf(n) }

func (e editor) locate(f *file, root *node) {
	if e.listener == nil {
		return
	}
	e.listener.File(Scope{f}, f.source.Display, root)
	if e.isAt(root.Get(versionKey)) {
		e.listener.Hint(versionNames())
	} else if root.Len() == 1 && e.isAtKeyOf(root) {
		e.listener.Hint([]string{versionKey})
	}
}

func (e editor) offerValue(n *node, s *values.Schema) {
	if e.listener != nil && n != nil {
		e.listener.Value(n, s)
	}
}

func (e editor) offerNames(name *node, candidates func() []string) {
	if e.isAt(name) {
		e.listener.Hint(candidates())
	}
}

func (e editor) offerKey(m *fields, name string, in versions) {
	if e.isAtKeyOf(m.node) && in&m.file.dialect.version != 0 {
		key := Symbol{Kind: "key", Name: name, Note: "A key of " + m.what + " in " + in.String()}
		e.listener.Offer(func() []Symbol { return []Symbol{key} })
	}
}

func (e editor) discourageKey(m *fields, name string) {
	if e.isAtKeyOf(m.node) {
		e.listener.Discourage(name)
	}
}

func (e editor) offerTypes(name *node, f *file, family family) {
	if !e.isAt(name) {
		return
	}
	e.listener.Offer(func() (symbols []Symbol) {
		for _, candidate := range f.typeNames(family) {
			symbols = append(symbols, describe(family.String(), candidate, f.declaredType(family, candidate)))
		}
		return symbols
	})
	// It may stand behind more prefixes than the offers do.
	e.listener.Mean(func() (Symbol, bool) {
		t := f.declaredType(family, name.Text)
		return describe(family.String(), name.Text, t), t != nil
	})
}

// offerMembers offers the names of members, which must be of a type that describe knows.
func offerMembers[T any](e editor, name *node, kind string, members *data.Ordered[T]) {
	if e.isAt(name) {
		e.listener.Offer(func() []Symbol { return describeAll(kind, members) })
	}
}

// offerInherited offers the operations as they are before the one at name refines them.
func (e editor) offerInherited(name *node, kind string, operations *data.Ordered[*operationDef]) {
	if e.isAt(name) {
		offerMembers(e, name, kind, operations.Clone())
	}
}

// offerTargets offers what a requirement may name, starting with the nodes whose types fit it.
func (e editor) offerTargets(name *node, f *file, def *requirementDef) {
	if !e.isAt(name) {
		return
	}
	e.listener.Targets(func() []Symbol {
		return slices.DeleteFunc(Scope{f}.Nodes(), func(s Symbol) bool { return !def.isMetBy(s.thing.(*nodeTemplate).typ) })
	})
	offerMembers(e, name, "node", &f.topology.nodes)
	e.offerTypes(name, f, nodeFamily)
}

func (def *requirementDef) isMetBy(t *entityType) bool {
	for _, c := range t.inherited().capabilities.All() {
		if c.typ.derivesFrom(def.capability) {
			return t.derivesFrom(def.nodeType)
		}
	}
	return false
}

// offerOperations offers the operations that an activity may call, as INTERFACE.OPERATION.
func (e editor) offerOperations(name *node, subject activitySubject) {
	if !e.isAt(name) {
		return
	}
	var symbols []Symbol
	for _, interfaces := range subject.interfaces {
		for own, i := range interfaces.All() {
			for operation, op := range i.operations.All() {
				symbols = append(symbols, describe("operation", own+"."+operation, op))
			}
		}
	}
	e.listener.Offer(func() []Symbol { return symbols })
}
