package lsp

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/parser"
)

// spot is what is known of the scalar at one place in a template.
type spot struct {
	// Range is that of the scalar.
	Range diag.Range
	// Choices are the names that could stand there, the likelier ones first.
	Choices []symbol
	// Meaning is what the name that does stand there refers to, or nil.
	Meaning *meaning
	// IsImport is set where the scalar is the path of an import.
	IsImport bool
}

// index listens to the parser, and keeps what concerns the cursor.
type index struct {
	// cursor names its file by the Display name, as does the spot.
	cursor diag.Range
	// path leads from the root of the file to the scalar at the cursor. It is empty until that is found.
	path  []*yamltree.Node
	scope parser.Scope
	// offers wait for the end of the run, when every name is known.
	offers []func()
	// hints serve where nothing is offered.
	hints       []string
	discouraged []string
	spot        spot
}

func (x *index) File(scope parser.Scope, display string, root *yamltree.Node) {
	if display == x.cursor.File {
		x.scope, x.path = scope, pathTo(root, x.cursor)
		slices.Reverse(x.path)
	}
}

// pathTo returns the scalar at a place, and then what holds it. A place just behind a scalar counts.
func pathTo(n *yamltree.Node, at diag.Range) []*yamltree.Node {
	if n.IsScalar() {
		r := n.Range()
		if n.Text != "" && r.Line == at.Line && r.Column <= at.Column && at.Column <= r.Column+r.Length {
			return []*yamltree.Node{n}
		}
	}
	for _, item := range n.Items {
		if path := pathTo(item, at); path != nil {
			return append(path, n)
		}
	}
	return nil
}

// IsAt goes by position, since readers make copies of nodes.
func (x *index) IsAt(n *yamltree.Node) bool {
	if n == nil || len(x.path) == 0 {
		return false
	}
	at := x.scalar()
	return n.IsScalar() && n.Line == at.Line && n.Column == at.Column && n.File == at.File
}

func (x *index) scalar() *yamltree.Node {
	return x.path[len(x.path)-1]
}

// holder returns the map in which the cursor is at a key, or nil.
func (x *index) holder() *yamltree.Node {
	if len(x.path) > 1 && x.IsAtKeyOf(x.path[len(x.path)-2]) {
		return x.path[len(x.path)-2]
	}
	return nil
}

func (x *index) IsAtKeyOf(n *yamltree.Node) bool {
	for key := range n.Entries() {
		if x.IsAt(key) {
			return true
		}
	}
	return false
}

func (x *index) Hint(names []string)    { x.hints = append(x.hints, names...) }
func (x *index) Discourage(name string) { x.discouraged = append(x.discouraged, name) }

func (x *index) Offer(symbols func() []symbol) {
	x.offers = append(x.offers, func() { x.choose(symbols()...) })
}

// Targets leaves out the node that has the requirement.
func (x *index) Targets(symbols func() []symbol) {
	x.Offer(func() []symbol { return slices.DeleteFunc(symbols(), x.isInside) })
}

func (x *index) Mean(find func() (symbol, bool)) {
	x.offers = append(x.offers, func() {
		if s, ok := find(); ok {
			x.mean(s)
		}
	})
}

func (x *index) isInside(s symbol) bool {
	return slices.Contains(x.path, s.Body)
}

// choose adds names that could stand at the cursor.
func (x *index) choose(symbols ...symbol) {
	for _, s := range symbols {
		x.spot.Choices = append(x.spot.Choices, withDetail(s))
		if s.Kind != "" && s.Kind != "keyword" && s.Name == x.scope.Unescape(x.scalar().Text) {
			x.mean(s)
		}
	}
}

// mean notes what the name at the cursor refers to. The first reader to say so is right.
func (x *index) mean(s symbol) {
	if x.spot.Meaning == nil {
		x.spot.Meaning = &meaning{withDetail(s), factsOf(s), x.scope.Place(s)}
	}
}

// finish returns the answer, once the parser has read the sources.
func (x *index) finish(sources map[string]*source.File) spot {
	if len(x.path) == 0 {
		return spot{}
	}
	for _, add := range x.offers {
		add()
	}
	x.meanDeclaration()
	if len(x.spot.Choices) == 0 {
		for _, name := range x.hints {
			x.choose(symbol{Name: name})
		}
	}
	taken := map[string]bool{}
	for _, name := range x.discouraged {
		taken[name] = true
	}
	for key := range x.holder().Entries() {
		taken[key.Text] = !x.IsAt(key)
	}
	x.spot.Choices = slices.DeleteFunc(x.spot.Choices, func(s symbol) bool {
		isTaken := taken[s.Name]
		taken[s.Name] = true
		return isTaken
	})
	x.spot.Range = x.scalar().Range()
	x.spot.Range.File = x.cursor.File
	if m := x.spot.Meaning; m != nil {
		if file := sources[m.place.File]; file != nil {
			m.place.File = file.Display
		} else {
			m.place = diag.Range{}
		}
	}
	return x.spot
}

// meanDeclaration covers the names that are not looked up: those being defined, and imports.
func (x *index) meanDeclaration() {
	for _, s := range slices.Concat(x.scope.Types(), x.scope.Nodes()) {
		if x.IsAt(s.Key) {
			x.mean(s)
		}
	}
	var imported *symbol
	if imported, x.spot.IsImport = x.scope.Import(); imported != nil {
		x.mean(*imported)
	}
}
