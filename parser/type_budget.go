package parser

import (
	"cmp"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// Every node holds all that it inherits, and so does every type but the first
// to derive from its parent. A small file could ask for the square of its size that way.
const mostInherited = 20_000_000

// canInherit counts members against the limit, and reports the first to pass it.
func (r *run) canInherit(at *node, count int) bool {
	if r.inherited > mostInherited {
		return false
	}
	if r.inherited += count; r.inherited > mostInherited {
		r.errorf(at, diag.CodeLimit, "the types, nodes and groups inherit more than the limit of %d members and ancestors in all", mostInherited)
	}
	return r.inherited <= mostInherited
}

// countCopies counts the members that a completed type could not share with its parent.
func (t *entityType) countCopies() {
	base := t.parent.inherited()
	count := copies(t.properties, base.properties) + copies(t.attributes, base.attributes) +
		copies(t.capabilities, base.capabilities) + copies(t.requirements, base.requirements) +
		copies(t.interfaces, base.interfaces) + copies(t.artifacts, base.artifacts) + copies(t.triggers, base.triggers)
	if own := t.operations; own != nil {
		inherited := cmp.Or(base.operations, &interfaceDef{})
		count += copies(own.inputs, inherited.inputs) + copies(own.operations, inherited.operations) + copies(own.notifications, inherited.notifications)
	}
	if t.data != nil && t.data.Parent != nil && !sameList(t.data.Validators, t.data.Parent.Validators) {
		count += len(t.data.Validators)
	}
	t.file.canInherit(t.key, count)
}

func copies[T any](own, base *data.Ordered[T]) (count int) {
	if own == base {
		return 0
	}
	for range own.Own(base) {
		count++
	}
	return count
}

// size is what each template of the type holds. A nil type has none.
func (t *entityType) size() int {
	if t == nil {
		return 0
	}
	return t.depth + t.properties.Len() + t.attributes.Len() + t.capabilities.Len() + t.requirements.Len() + t.interfaces.Len() + t.artifacts.Len()
}
