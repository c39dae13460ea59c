package bpel

import (
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

func TestJoinConditions(t *testing.T) {
	got, err := parseJoin(" $a or not ($b.1)and(true() or false( ))", map[string]bool{"a": true, "b.1": true})
	want := data.NewMap("or", []any{"a", data.NewMap("and", []any{data.NewMap("not", "b.1"), data.NewMap("or", []any{true, false})})})
	if err != nil || !data.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
