package yamltree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// Data returns n as plain data, with keys as they were written. An integer
// beyond 64 bits and a key that is not a scalar are errors, and are left out.
func Data(n *Node) (any, diag.Problems) {
	if n == nil {
		return nil, nil
	}
	var r reporter
	datum := r.plain(n)
	return datum, r.problems
}

func (r *reporter) plain(n *Node) any {
	switch n.Kind {
	case Null:
		return nil
	case Bool:
		return n.Bool()
	case Int:
		return r.plainInteger(n)
	case Float:
		value, _ := n.Float()
		return value
	case List:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = r.plain(item)
		}
		return list
	case Map:
		m := data.NewOrdered[any](n.Len())
		for key, value := range n.Entries() {
			if !key.IsScalar() {
				r.report(diag.Problem{Code: diag.CodeWrongType, Range: key.Range(), Message: fmt.Sprintf("a key here must be a scalar, not %s", key.Kind)})
				continue
			}
			m.Set(key.Text, r.plain(value))
		}
		return m
	default:
		return n.Text
	}
}

func (r *reporter) plainInteger(n *Node) any {
	if value, ok := n.Int(); ok {
		return value
	}
	digits, base := integerDigits(n.Text)
	if value, err := strconv.ParseUint(digits, base, 64); err == nil && !strings.HasPrefix(n.Text, "-") {
		return value
	}
	r.report(diag.Problem{Code: diag.CodeInvalidValue, Range: n.Range(), Message: fmt.Sprintf("the integer %s is outside the 64-bit range", clip(n.Text))})
	return nil
}
