package graph

import (
	"fmt"

	"github.com/partitura/partitura/internal/base/data"
)

// kind is what a shape asks a datum to be.
type kind uint8

const (
	mapKind kind = iota
	listKind
	textKind
	flagKind
	countKind
	integerKind
	numberKind
	anyKind
)

func (k kind) String() string {
	return [...]string{"a map", "a list", "a string", "true or false", "a whole number, and not negative", "a whole number", "a number", "anything"}[k]
}

func (k kind) fits(datum any) bool {
	switch datum := datum.(type) {
	case *data.Map:
		return k == mapKind || k == anyKind
	case []any:
		return k == listKind || k == anyKind
	case string:
		return k == textKind || k == anyKind
	case bool:
		return k == flagKind || k == anyKind
	case int64:
		return k >= integerKind || k == countKind && datum >= 0
	case uint64, float64:
		return k >= numberKind
	}
	return k == anyKind
}

// Describe names the kind of a datum, as in "it is a list".
func Describe(datum any) string {
	switch datum.(type) {
	case *data.Map:
		return "a map"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case int64:
		return "an integer"
	case uint64:
		return "an integer that is too large"
	case float64:
		return "a float"
	}
	return "null"
}

func mustBe(datum any, wanted string) string {
	return fmt.Sprintf("is %s, but must be %s", Describe(datum), wanted)
}
