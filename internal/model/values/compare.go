package values

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
)

// Compare orders two numbers, strings, quantities, versions or timestamps.
// A string or number beside one of the last three is read as that type. The
// error says why the two have no order. types may be nil.
func Compare(a, b any, types *Table) (int, error) {
	kindA, kindB := KindOf(a), KindOf(b)
	switch {
	case isNumber(a) && isNumber(b):
		return compareNumbers(a, b)
	case kindA == String && kindB == String:
		return strings.Compare(Text(a), Text(b)), nil
	case kindA.IsSpelled() && (kindB == kindA || kindB == String || isNumber(b)):
		return compareObject(a, b, types)
	case kindB.IsSpelled() && (kindA == String || isNumber(a)):
		order, err := compareObject(b, a, types)
		return -order, err
	}
	return 0, unordered(a, b)
}

// Equal reports whether a and b are the same value: by Compare where that
// applies, and otherwise part by part. A range equals the list of its bounds.
func Equal(a, b any, types *Table) bool {
	kindA, kindB := KindOf(a), KindOf(b)
	if kindA.IsSpelled() || kindB.IsSpelled() || isNumber(a) && isNumber(b) {
		if order, err := Compare(a, b, types); err == nil {
			return order == 0
		}
	}
	if kindA == Range && kindB == List || kindA == List && kindB == Range {
		a, b = boundsList(a), boundsList(b)
	}
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, func(x, y any) bool { return Equal(x, y, types) })
	case *data.Map:
		b, ok := b.(*data.Map)
		return ok && equalMaps(a, b, types)
	}
	return data.Equal(a, b)
}

func equalMaps(a, b *data.Map, types *Table) bool {
	if a.Len() != b.Len() {
		return false
	}
	for key, value := range a.All() {
		if other, ok := b.Lookup(key); !ok || !Equal(value, other, types) {
			return false
		}
	}
	return true
}

// boundsList returns a range as it is written, and anything else unchanged.
func boundsList(plain any) any {
	lower, upper, ok := Bounds(plain)
	switch {
	case !ok:
		return plain
	case upper == Unbounded:
		return []any{lower, unboundedWord}
	}
	return []any{lower, upper}
}

func unordered(a, b any) error {
	return fmt.Errorf("%s cannot be compared with %s", Show(a), Show(b))
}

func compareNumbers(a, b any) (int, error) {
	if x, ok := a.(int64); ok {
		if y, ok := b.(int64); ok {
			return cmp.Compare(x, y), nil
		}
	}
	x, y := exact(a), exact(b)
	if x == nil || y == nil {
		return 0, unordered(a, b)
	}
	return x.Cmp(y), nil
}

// exact keeps the digits that a float64 would take from a large integer. It
// returns nil for NaN.
func exact(number any) *big.Float {
	switch number := number.(type) {
	case int64:
		return new(big.Float).SetInt64(number)
	case uint64:
		return new(big.Float).SetUint64(number)
	case float64:
		if !math.IsNaN(number) {
			return big.NewFloat(number)
		}
	}
	return nil
}

// compareObject compares a quantity, version or timestamp with another of its
// kind, or with a string or number.
func compareObject(object, other any, types *Table) (int, error) {
	switch KindOf(object) {
	case Version:
		return compareParsed(object, other, parseVersion, version.compare)
	case Timestamp:
		return compareParsed(object, other, parseTimestamp, func(a, b timestamp) (int, error) {
			return a.instant().Compare(b.instant()), nil
		})
	default:
		m, _ := object.(*data.Map)
		number, err := inUnitsOf(m, other, types)
		if err != nil {
			return 0, err
		}
		return compareNumbers(m.Get(NumberKey), number)
	}
}

func compareParsed[T any](a, b any, parse func(string) (T, *fault), compare func(T, T) (int, error)) (int, error) {
	x, faultA := parse(Text(a))
	y, faultB := parse(Text(b))
	if f := cmp.Or(faultA, faultB); f != nil {
		return 0, errors.New(f.Message)
	}
	return compare(x, y)
}

// inUnitsOf returns other as a number of the quantity's canonical units.
func inUnitsOf(object *data.Map, other any, types *Table) (any, error) {
	canonical := canonicalUnit(object)
	if m, ok := other.(*data.Map); ok {
		if canonicalUnit(m) != canonical {
			return nil, unordered(object, other)
		}
		return m.Get(NumberKey), nil
	}
	// Zero is the same in every unit.
	if other == int64(0) || other == 0.0 {
		return other, nil
	}
	name := data.StringAt(object, TypeNameKey)
	t := types.Type(name)
	if t == nil || t.Units == nil {
		t = &Type{Name: name, Units: &Units{Canonical: canonical, Multipliers: unitTable(multiple{canonical, 1})}}
	}
	q, f := parseQuantity(Text(other), t)
	if f != nil {
		return nil, errors.New(f.Message)
	}
	if number, f := q.number(t.Units); f == nil {
		return number, nil
	}
	// A bound may lie beyond every value of an integral type.
	number, _ := q.amount.Float64()
	return number, nil
}
