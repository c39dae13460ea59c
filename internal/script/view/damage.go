package view

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
)

func (s *Shape) allows(datum any) bool {
	return s == nil || s == Ordinary || s.kind == kindOf(datum)
}

func (n *node) throwWrongKind(step, datum any, shape *Shape) {
	n.throwDamage(step, mustBe(datum, shape.kind.String()))
}

func mustBe(datum any, wanted string) string {
	return fmt.Sprintf("is %s, but must be %s", kindOf(datum), wanted)
}

func damage(path codec.Path, complaint string) diag.Problem {
	return diag.Problem{Code: diag.CodeInvalidClout, Message: fmt.Sprintf("the Clout is damaged: %s %s", path, complaint)}
}

func (n *node) throwDamage(step any, complaint string) {
	path := codec.Path{step}
	for ; n.parent != nil; n = n.parent.base() {
		if _, inList := n.parent.(*listView); inList {
			path = append(path, int(n.index))
		} else {
			path = append(path, n.key)
		}
	}
	slices.Reverse(path)
	panic(n.realm.vm.NewGoError(damage(path, complaint)))
}

type kind uint8

const (
	mapKind kind = iota
	listKind
	textKind
	nullKind
	otherKind
)

func (k kind) String() string {
	return [...]string{"a map", "a list", "a string", "null", "a number or a boolean"}[k]
}

func kindOf(datum any) kind {
	switch datum.(type) {
	case *data.Map:
		return mapKind
	case []any:
		return listKind
	case string:
		return textKind
	case nil:
		return nullKind
	}
	return otherKind
}
