package eval

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

var errDivisionByZero = errors.New("division by zero")

// amount is a number or a quantity.
type amount struct {
	// exact is set on integers, and on quantities of a whole number of canonical units.
	exact *big.Int
	float float64
	// unit is a quantity's type.
	unit *values.Type
}

func numberOf(plain any) (amount, bool) {
	switch number := plain.(type) {
	case int64:
		return amount{exact: big.NewInt(number), float: float64(number)}, true
	case uint64:
		return amount{exact: new(big.Int).SetUint64(number), float: float64(number)}, true
	case float64:
		return amount{float: number}, true
	}
	return amount{}, false
}

func (c *call) quantityType(plain any) *values.Type {
	m, _ := plain.(*data.Map)
	name := data.StringAt(m, values.TypeNameKey)
	if name == "" {
		return nil
	}
	t := c.types.Type(name)
	if t == nil || t.Units == nil {
		return nil
	}
	return t
}

// amountOf reads an argument.
func (c *call) amountOf(plain any) (amount, error) {
	if number, ok := numberOf(plain); ok {
		return number, nil
	}
	quantity, unit := plain, c.quantityType(plain)
	if _, isText := plain.(string); isText {
		units := c.typesOfText(plain)
		if len(units) > 1 {
			return amount{}, fmt.Errorf("%s may be of the type %s or %s, so give it as an input of one", values.Show(plain), units[0].Name, units[1].Name)
		}
		if len(units) == 1 {
			unit = units[0]
			quantity, _ = readQuantity(plain, unit)
		}
	}
	m, _ := quantity.(*data.Map)
	number, ok := numberOf(m.Get(values.NumberKey))
	if !ok || unit == nil {
		return amount{}, notA(plain, "a number or a quantity")
	}
	number.unit = unit
	return number, nil
}

// typesOfText returns the types that a written quantity may have: that of another argument or of the
// result, else those of the Clout's own that have the units of all arguments, else a built-in one.
func (c *call) typesOfText(text any) (units []*values.Type) {
	reads := func(t *values.Type, text any) bool {
		if t == nil || t.Units == nil {
			return false
		}
		_, err := readQuantity(text, t)
		return err == nil
	}
	firstThatReads := func(types []*values.Type) []*values.Type {
		if i := slices.IndexFunc(types, func(t *values.Type) bool { return reads(t, text) }); i >= 0 {
			return types[i : i+1]
		}
		return nil
	}
	if units = firstThatReads(c.typesAtHand()); units != nil {
		return units
	}
	for name := range data.MapAt(c.definitions, graph.DataKey).All() {
		t := c.types.Type(name)
		lacks := func(argument any) bool { return values.KindOf(argument) == values.String && !reads(t, argument) }
		if !slices.ContainsFunc(c.args, lacks) && !slices.ContainsFunc(units, func(other *values.Type) bool { return other.Units.Canonical == t.Units.Canonical }) {
			units = append(units, t)
		}
	}
	if units != nil {
		return units
	}
	for _, name := range []string{"size", "time", "frequency", "bitrate"} {
		units = append(units, values.Builtin("scalar-unit."+name))
	}
	return firstThatReads(units)
}

func (c *call) typesAtHand() (types []*values.Type) {
	for _, argument := range c.args {
		types = append(types, c.quantityType(argument))
	}
	if c.subject != nil {
		types = append(types, c.quantityType(c.subject.value))
	}
	if isKind(c.expected, values.Scalar) {
		types = append(types, c.expected.Type)
	}
	return types
}

func readQuantity(text any, t *values.Type) (any, error) {
	return values.Conform(text, &values.Schema{Type: t}, nil)
}

// arithmetic is sum, difference, product, quotient and remainder.
func arithmetic(c *call) (any, error) {
	return c.calculate(false)
}

// calculate takes quantities as decimals, so that 10 cm and 20 cm make 30 cm, and floats too if asked.
func (c *call) calculate(inDecimals bool) (any, error) {
	result, err := c.amountOf(c.args[0])
	if err != nil {
		return nil, err
	}
	for i, argument := range c.args[1:] {
		operand, err := c.amountOf(argument)
		if err != nil {
			return nil, err
		}
		unit, ok := resultUnit(c.name, result.unit, operand.unit)
		if !ok {
			return nil, fmt.Errorf("the units of %s and %s do not go together", values.Show(c.args[i]), values.Show(argument))
		}
		if result, err = combine(c.name, result, operand, inDecimals || unit != nil); err != nil {
			return nil, err
		}
		result.unit = unit
	}
	return result.plain()
}

func resultUnit(operation string, a, b *values.Type) (*values.Type, bool) {
	switch {
	case operation == "sum" || operation == "difference":
		return a, a == b || a != nil && b != nil && a.Units.Canonical == b.Units.Canonical
	case operation == "product" && a == nil:
		return b, true
	}
	return a, b == nil
}

func combine(operation string, a, b amount, inDecimals bool) (amount, error) {
	exact := a.exact != nil && b.exact != nil
	if (operation == "quotient" || operation == "remainder") && b.float == 0 {
		return amount{}, errDivisionByZero
	}
	var whole func(z, x, y *big.Int) *big.Int
	var fractional func(z, x, y *big.Rat) *big.Rat
	var result amount
	switch operation {
	case "sum":
		whole, fractional, result.float = (*big.Int).Add, (*big.Rat).Add, a.float+b.float
	case "difference":
		whole, fractional, result.float = (*big.Int).Sub, (*big.Rat).Sub, a.float-b.float
	case "product":
		whole, fractional, result.float = (*big.Int).Mul, (*big.Rat).Mul, a.float*b.float
	case "quotient":
		whole, fractional, result.float = (*big.Int).Quo, (*big.Rat).Quo, a.float/b.float
		exact = exact && a.unit != nil && a.unit.Units.Integral
	default:
		if b.exact == nil || a.exact == nil && a.unit == nil {
			return amount{}, errors.New("it takes integers, not floats")
		}
		whole, result.float = (*big.Int).Rem, math.Mod(a.float, b.float)
	}
	if exact {
		result.exact = whole(new(big.Int), a.exact, b.exact)
		if !result.exact.IsInt64() && !result.exact.IsUint64() {
			return amount{}, errors.New("the result does not fit in 64 bits")
		}
		result.float, _ = result.exact.Float64()
	} else if inDecimals && fractional != nil {
		if x, y := a.decimal(), b.decimal(); x != nil && y != nil {
			result.float, _ = fractional(x, x, y).Float64()
		}
	}
	return result, nil
}

// decimal returns the number as it is written, or nil if it is not finite.
func (a amount) decimal() *big.Rat {
	number, _ := new(big.Rat).SetString(strconv.FormatFloat(a.float, 'g', -1, 64))
	return number
}

func (a amount) plain() (any, error) {
	switch {
	case a.unit != nil && a.exact != nil:
		return readQuantity(a.exact.String()+" "+a.unit.Units.Canonical, a.unit)
	case a.unit != nil:
		if a.unit.Units.Integral {
			a.float = math.Trunc(a.float)
		}
		return readQuantity(strconv.FormatFloat(a.float, 'f', -1, 64)+" "+a.unit.Units.Canonical, a.unit)
	case a.exact == nil:
		return a.float, nil
	case a.exact.IsInt64():
		return a.exact.Int64(), nil
	}
	return a.exact.Uint64(), nil
}

// toInteger is round, floor and ceil.
func toInteger(c *call) (any, error) {
	number, ok := numberOf(c.args[0])
	if !ok {
		return nil, notA(c.args[0], "a number")
	}
	if number.exact != nil {
		return c.args[0], nil
	}
	whole := math.Floor(number.float)
	// TOSCA rounds a half down.
	if fraction := number.float - whole; c.name == "ceil" && fraction > 0 || c.name == "round" && fraction > 0.5 {
		whole++
	}
	if math.IsNaN(whole) || whole < math.MinInt64 || whole >= math.MaxInt64 {
		return nil, notA(c.args[0], "within the range of an integer")
	}
	return int64(whole), nil
}
