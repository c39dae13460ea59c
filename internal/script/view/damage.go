package view

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
)

// throwDamage is for what a script has put into the Clout, which is otherwise checked when it is read.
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
	panic(n.realm.vm.NewGoError(diag.Problem{Code: diag.CodeInvalidClout, Message: fmt.Sprintf("the Clout is damaged: %s %s", path, complaint)}))
}
