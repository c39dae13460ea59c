package values

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
)

// Exact arithmetic is slow on longer numbers, and no float tells them apart.
const longestNumber = 400

// quantity is a number with a unit.
type quantity struct {
	original string
	// digits is the number in decimal, and scalar its value.
	digits string
	scalar float64
	// unit is spelled as the type spells it.
	unit string
	// amount is the exact number of canonical units.
	amount *big.Rat
}

func parseQuantity(text string, t *Type) (quantity, *fault) {
	units := t.Units
	if units == nil {
		return quantity{}, newFault(diag.CodeInvalidValue, "%s cannot be read, as the type %q has no units", Show(text), t.Name)
	}
	digits, symbol := splitNumber(strings.TrimSpace(text))
	symbol = strings.TrimSpace(symbol)
	if digits == "" {
		return quantity{}, newFault(diag.CodeInvalidValue, "%s does not start with a number", Show(text)).
			withHint("write a number and a unit, such as " + Show("10 "+units.Canonical))
	}
	if symbol == "" {
		return quantity{}, newFault(diag.CodeInvalidValue, "%s has no unit", shorten(digits, shownLength)).withHint(units.list())
	}
	if len(digits) > longestNumber {
		return quantity{}, newFault(diag.CodeLimit, "the number in %s exceeds the limit of %d characters", Show(text), longestNumber)
	}
	unit, ok := units.find(symbol)
	if !ok {
		return quantity{}, newFault(diag.CodeInvalidValue, "%s has the unit %s, which %s does not have", Show(text), Show(symbol), t.Name).
			withHint(units.hint(symbol))
	}
	scalar, amount := multiply(digits, units.Multipliers.Get(unit))
	if amount == nil {
		return quantity{}, newFault(diag.CodeInvalidValue, "%s is out of the range of a 64-bit float", Show(text))
	}
	return quantity{original: text, digits: digits, scalar: scalar, unit: unit, amount: amount}, nil
}

// splitNumber cuts text after the decimal number at its start, if it has one.
// It also takes YAML's hexadecimal and octal integers, which it gives in decimal.
// These need a space after them, as a unit may look like a digit.
func splitNumber(text string) (number, rest string) {
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		word := strings.Fields(text)[0]
		if whole, err := strconv.ParseInt(word, 0, 64); err == nil && !strings.Contains(word, "_") {
			return strconv.FormatInt(whole, 10), text[len(word):]
		}
	}
	s := scanner{text}
	s.skipAny("+-")
	digits := len(s.digits())
	if s.skipAny(".") {
		digits += len(s.digits())
	}
	if digits == 0 {
		return "", text
	}
	// A unit may start with an E too.
	if ahead := s; ahead.skipAny("eE") {
		if ahead.skipAny("+-"); ahead.digits() != "" {
			s = ahead
		}
	}
	return text[:len(text)-len(s.rest)], s.rest
}

// multiply returns a decimal number's value, and its exact product with the
// decimal that multiplier was written as. That is nil if no float can hold it.
func multiply(digits string, multiplier float64) (scalar float64, product *big.Rat) {
	scalar, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, nil
	}
	if scalar == 0 {
		return 0, new(big.Rat)
	}
	// Small whole numbers multiply exactly as they are, and far faster.
	if whole := scalar * multiplier; isDigits(digits) && multiplier == math.Trunc(multiplier) && whole < 1<<53 && multiplier >= 1 {
		return scalar, new(big.Rat).SetInt64(int64(whole))
	}
	number, numberOK := new(big.Rat).SetString(digits)
	factor, factorOK := new(big.Rat).SetString(strconv.FormatFloat(multiplier, 'g', -1, 64))
	if !numberOK || !factorOK || math.IsInf(scalar*multiplier, 0) {
		return 0, nil
	}
	return scalar, number.Mul(number, factor)
}

// number returns q in canonical units: an int64, rounded to the nearest, if
// the type is integral, and otherwise a float64.
func (q quantity) number(units *Units) (any, *fault) {
	if !units.Integral {
		number, _ := q.amount.Float64()
		return number, nil
	}
	if whole := q.amount.Num(); q.amount.IsInt() && whole.IsInt64() {
		return whole.Int64(), nil
	}
	number, err := strconv.ParseInt(q.amount.FloatString(0), 10, 64)
	if err != nil {
		return nil, newFault(diag.CodeInvalidValue, "%s is out of range: it is more %s than a 64-bit integer can count", Show(q.original), units.Canonical)
	}
	return number, nil
}

func (q quantity) object(t *Type) (*data.Map, *fault) {
	number, f := q.number(t.Units)
	if f != nil {
		return nil, f
	}
	text := Text(number)
	if float, ok := number.(float64); ok {
		text = strconv.FormatFloat(float, 'g', -1, 64)
	}
	return data.NewMap(NumberKey, number, StringKey, text+" "+t.Units.Canonical, OriginalKey, q.original,
		ScalarKey, q.scalar, "unit", q.unit, TypeNameKey, t.Name), nil
}

// canonicalUnit returns the unit in which a quantity's $number counts.
func canonicalUnit(object *data.Map) string {
	_, unit, _ := strings.Cut(data.StringAt(object, StringKey), " ")
	return unit
}

func (u *Units) find(symbol string) (unit string, ok bool) {
	if u.Multipliers.Has(symbol) {
		return symbol, true
	}
	if u.IgnoreCase {
		for unit := range u.Multipliers.All() {
			if strings.EqualFold(unit, symbol) {
				return unit, true
			}
		}
	}
	return "", false
}

func (u *Units) hint(symbol string) string {
	// In a symbol this short, any slip but one of case is near several units.
	if nearest := spell.Nearest(symbol, u.Multipliers.Keys()); strings.EqualFold(nearest, symbol) {
		return spell.Hint(symbol, []string{nearest})
	}
	return u.list()
}

func (u *Units) list() string {
	return "the units are " + shorten(strings.Join(u.Multipliers.Keys(), ", "), 2*shownLength)
}
