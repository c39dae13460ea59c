package parser

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

const deepestInheritance = 250_000

// link finds the type's ancestors. It loops, as a file can hold a longer line of types than the stack.
func (t *entityType) link() {
	var line []*entityType
	for ; t != nil && t.progress == declared; t = t.parent {
		t.progress = linking
		t.findParent()
		line = append(line, t)
	}
	for _, t := range slices.Backward(line) {
		if t.parent != nil && !t.joinParent() {
			t.parent, t.broken = nil, true
		}
		if t.family == dataFamily {
			t.startDataType()
		}
		t.progress = linked
	}
}

func (t *entityType) findParent() {
	defer t.file.enter(t.file.enter(t.unit))
	f, name := t.file, t.body.Get("derived_from")
	if name == nil || name.Kind == yamltree.Null {
		// In an interface type any other key may be an operation.
		t.broken = t.family != interfaceFamily && f.misspells(t.body, "derived_from")
		return
	}
	f.editor.offerTypes(name, f, t.family)
	if t.family == dataFamily && f.dialect.hasBuiltin(name.Text) {
		return
	}
	if t.parent = f.declaredType(t.family, name.Text); t.parent == nil {
		t.parent = f.typeNamed(t.family, name)
		t.broken = t.parent == nil
	} else {
		f.need(t.parent.unit)
	}
	f.warnIfStray(t.parent, name)
}

// joinParent puts t below its parent, unless that is broken or may have no such child.
func (t *entityType) joinParent() bool {
	defer t.file.enter(t.file.enter(t.unit))
	parent := t.parent
	switch {
	case parent.progress == linking:
		cycle := []string{t.name}
		for step := parent; step != t; step = step.parent {
			cycle = append(cycle, step.name)
		}
		t.file.errorf(t.body.Get("derived_from"), diag.CodeCycle, "%s derives from itself: %s -> %s", t, strings.Join(cycle, " -> "), t.name)
		return false
	case parent.depth >= deepestInheritance:
		t.file.errorf(t.body.Get("derived_from"), diag.CodeLimit, "%s has more than the limit of %d ancestors", t, deepestInheritance)
		return false
	case parent.broken:
		return false
	}
	t.depth, t.leap, t.normal.Parent = parent.depth+1, parent, &parent.normal
	// Two leaps of one length make one, as digits carry in a skew binary number.
	if first := parent.leap; first != nil && first.leap != nil && parent.depth-first.depth == first.depth-first.leap.depth {
		t.leap = first.leap
	}
	return true
}

// derivesFrom reports whether t is ancestor or below it. Where either is
// unknown it says yes, so that no second problem follows from the first.
func (t *entityType) derivesFrom(ancestor *entityType) bool {
	if t == nil || ancestor == nil || t.broken {
		return true
	}
	for t.depth > ancestor.depth {
		if t.leap.depth >= ancestor.depth {
			t = t.leap
		} else {
			t = t.parent
		}
	}
	return t == ancestor
}

// isAmong reports whether a list of valid types allows t.
func (t *entityType) isAmong(valid []*entityType) bool {
	return valid == nil || slices.ContainsFunc(valid, t.derivesFrom)
}
