package parser

import (
	"context"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/source"
)

// Spot is what the parser knows of the scalar at one place in a template.
type Spot struct {
	// Range is that of the scalar.
	Range diag.Range
	// Choices are the names that could stand there, the likelier ones first.
	Choices []Symbol
	// Meaning is what the name that does stand there refers to, or nil.
	Meaning *Symbol
	// IsImport is set where the scalar is the path of an import.
	IsImport bool
}

// Inspect reads a template as Parse does, for an editor's question about the
// place at. There and in the result, files go by their Display names.
func Inspect(ctx context.Context, loader *source.Loader, entry *source.File, quirks Quirks, at diag.Range) Spot {
	x := &index{cursor: at}
	sources := parse(ctx, loader, entry, quirks, x).Sources
	spot := x.finish()
	if spot.Meaning != nil {
		if file := sources[spot.Meaning.Definition.File]; file != nil {
			spot.Meaning.Definition.File = file.Display
		} else {
			spot.Meaning.Definition = diag.Range{}
		}
	}
	return spot
}

// index listens to a run. Each reader tells it which names it would accept
// for the node that it is reading, and it keeps what concerns the cursor. In
// a compilation it is nil, and its methods do nothing.
type index struct {
	cursor diag.Range
	// path leads from the root of file to the scalar at the cursor. It is empty until that is found.
	path []*node
	file *file
	// offers wait for the end of the run, when every name is known.
	offers []func()
	// names are those that a problem's hint would choose from. They serve where nothing is offered.
	names []string
	// discouraged are keys that are read only with a warning.
	discouraged []string
	spot        Spot
}

// locate looks for the cursor in a file that is about to be read.
func (x *index) locate(f *file, root *node) {
	if x == nil || f.source.Display != x.cursor.File {
		return
	}
	x.file, x.path = f, pathTo(root, x.cursor)
	slices.Reverse(x.path)
	if x.isAt(root.Get(versionKey)) {
		x.names = versionNames()
	} else if root.Len() == 1 && x.isAtKeyOf(root) {
		x.names = []string{versionKey}
	}
}

// pathTo returns the scalar at a place, and then what holds it. A place just behind a scalar counts.
func pathTo(n *node, at diag.Range) []*node {
	if n.IsScalar() {
		r := n.Range()
		if n.Text != "" && r.Line == at.Line && r.Column <= at.Column && at.Column <= r.Column+r.Length {
			return []*node{n}
		}
	}
	for _, item := range n.Items {
		if path := pathTo(item, at); path != nil {
			return append(path, n)
		}
	}
	return nil
}

// isAt goes by position, since readers make copies of nodes.
func (x *index) isAt(n *node) bool {
	if x == nil || n == nil || len(x.path) == 0 {
		return false
	}
	at := x.scalar()
	return n.IsScalar() && n.Line == at.Line && n.Column == at.Column && n.File == at.File
}

func (x *index) scalar() *node {
	return x.path[len(x.path)-1]
}

// holder returns the map in which the cursor is at a key, or nil.
func (x *index) holder() *node {
	if len(x.path) > 1 && x.isAtKeyOf(x.path[len(x.path)-2]) {
		return x.path[len(x.path)-2]
	}
	return nil
}

func (x *index) isAtKeyOf(n *node) bool {
	for key := range n.Entries() {
		if x.isAt(key) {
			return true
		}
	}
	return false
}

// offer has add run at the end, if name is at the cursor.
func (x *index) offer(name *node, add func()) {
	if x.isAt(name) {
		x.offers = append(x.offers, add)
	}
}

// choice adds a name that could stand at the cursor, for a thing that describe knows.
func (x *index) choice(kind, name string, thing any) {
	x.spot.Choices = append(x.spot.Choices, describe(kind, name, thing))
	if thing != nil && name == x.file.unescape(x.scalar().Text) {
		x.mean(kind, name, thing)
	}
}

// mean notes what the name at the cursor refers to. The first reader to say so is right.
func (x *index) mean(kind, name string, thing any) {
	if x.spot.Meaning == nil {
		meaning := describe(kind, name, thing)
		x.file.elaborate(&meaning, thing)
		x.spot.Meaning = &meaning
	}
}

func (x *index) finish() Spot {
	if len(x.path) == 0 {
		return Spot{}
	}
	for _, add := range x.offers {
		add()
	}
	x.meanDeclaration()
	if len(x.spot.Choices) == 0 {
		for _, name := range x.names {
			x.choice("", name, nil)
		}
	}
	taken := map[string]bool{}
	for _, name := range x.discouraged {
		taken[name] = true
	}
	for key := range x.holder().Entries() {
		taken[key.Text] = !x.isAt(key)
	}
	x.spot.Choices = slices.DeleteFunc(x.spot.Choices, func(s Symbol) bool {
		isTaken := taken[s.Name]
		taken[s.Name] = true
		return isTaken
	})
	x.spot.Range = x.scalar().Range()
	x.spot.Range.File = x.cursor.File
	return x.spot
}

// meanDeclaration covers the names that are not looked up: those being defined, and imports.
func (x *index) meanDeclaration() {
	f, name := x.file, x.scalar().Text
	for _, t := range f.types {
		if x.isAt(t.key) {
			x.mean(t.family.String(), name, t)
		}
	}
	if f.topology != nil {
		if template := f.topology.nodes.Get(name); template != nil && x.isAt(template.name) {
			x.mean("node", name, template)
		}
	}
	for _, clause := range f.imports {
		if !x.isAt(clause.at()) {
			continue
		}
		x.spot.IsImport = clause.url != nil && clause.repository == nil
		if clause.file != nil {
			x.mean("file", name, clause.file)
		}
	}
}

func (x *index) offerNames(name *node, candidates func() []string) {
	if x.isAt(name) {
		x.names = append(x.names, candidates()...)
	}
}

// offerKey offers a key that m is asked for, if the cursor is at one of m's keys.
func (x *index) offerKey(m *fields, name string, in versions) {
	if x != nil && in&m.file.dialect.version != 0 && x.isAtKeyOf(m.node) {
		key := grammarKey{m.what, in}
		x.offers = append(x.offers, func() { x.choice("key", name, key) })
	}
}

func (x *index) discourageKey(m *fields, name string) {
	if x != nil && x.isAtKeyOf(m.node) {
		x.discouraged = append(x.discouraged, name)
	}
}

func (x *index) offerTypes(name *node, f *file, family family) {
	if !x.isAt(name) {
		return
	}
	x.offer(name, func() {
		kind := family.String()
		for _, candidate := range f.typeNames(family) {
			if t := f.declaredType(family, candidate); t != nil {
				x.choice(kind, candidate, t)
			} else {
				x.choice(kind, candidate, builtinType{})
			}
		}
		// It may stand behind more prefixes than the choices do.
		if t := f.declaredType(family, name.Text); t != nil {
			x.mean(kind, name.Text, t)
		}
	})
}

// offerMembers offers the names of members, which must be of a type that describe knows.
func offerMembers[T any](x *index, name *node, kind string, members *data.Ordered[T]) {
	if x.isAt(name) {
		x.offer(name, func() { chooseAmong(x, kind, members) })
	}
}

// offerInherited offers the operations as they are before the one at name refines them.
func (x *index) offerInherited(name *node, kind string, operations *data.Ordered[*operationDef]) {
	if x.isAt(name) {
		offerMembers(x, name, kind, operations.Clone())
	}
}

func chooseAmong[T any](x *index, kind string, members *data.Ordered[T]) {
	for name, member := range members.All() {
		x.choice(kind, name, member)
	}
}

// offerTargets offers what a requirement may name, starting with the nodes whose types fit it.
func (x *index) offerTargets(name *node, def *requirementDef) {
	if !x.isAt(name) {
		return
	}
	nodes := &x.file.topology.nodes
	x.offer(name, func() {
		for name, template := range nodes.All() {
			if def.isMetBy(template.typ) && !slices.Contains(x.path, template.body) {
				x.choice("node", name, template)
			}
		}
	})
	offerMembers(x, name, "node", nodes)
	x.offerTypes(name, x.file, nodeFamily)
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
func (x *index) offerOperations(name *node, subject activitySubject) {
	if !x.isAt(name) {
		return
	}
	for _, interfaces := range subject.interfaces {
		for own, i := range interfaces.All() {
			for operation, op := range i.operations.All() {
				x.offer(name, func() { x.choice("operation", own+"."+operation, op) })
			}
		}
	}
}
