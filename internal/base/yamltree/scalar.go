package yamltree

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// resolve returns the kind of a plain scalar under the YAML 1.2 core schema.
func resolve(text string) Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if c := text[0]; c > '9' || c < '+' {
		return String
	}
	if digits, base := integerDigits(text); digits != "" && countDigits(digits, base) == len(digits) {
		return Int
	}
	if _, special := specialFloat(text); special || isDecimal(unsigned(text)) {
		return Float
	}
	return String
}

func unsigned(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// integerDigits strips an integer's sign or prefix. It cannot have both, and
// a leading zero alone does not make it octal.
func integerDigits(text string) (digits string, base int) {
	switch {
	case strings.HasPrefix(text, "0x"):
		return text[2:], 16
	case strings.HasPrefix(text, "0o"):
		return text[2:], 8
	}
	return unsigned(text), 10
}

func countDigits(text string, base int) int {
	for i := range len(text) {
		c := text[i]
		isDigit := c >= '0' && c <= '9' && int(c-'0') < base
		isLetter := base == 16 && c|0x20 >= 'a' && c|0x20 <= 'f'
		if !isDigit && !isLetter {
			return i
		}
	}
	return len(text)
}

func isDecimal(text string) bool {
	digits := countDigits(text, 10)
	text, hasPoint := strings.CutPrefix(text[digits:], ".")
	if hasPoint {
		fraction := countDigits(text, 10)
		digits, text = digits+fraction, text[fraction:]
	}
	if digits == 0 || text == "" {
		return digits > 0
	}
	exponent := unsigned(text[1:])
	return text[0]|0x20 == 'e' && exponent != "" && countDigits(exponent, 10) == len(exponent)
}

func specialFloat(text string) (float64, bool) {
	switch text {
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	}
	return 0, false
}

// Int returns the value of an Int node, and false if n is another kind or
// does not fit in 64 bits.
func (n *Node) Int() (int64, bool) {
	if n == nil || n.Kind != Int {
		return 0, false
	}
	digits, base := integerDigits(n.Text)
	if base == 10 {
		digits = n.Text
	}
	value, err := strconv.ParseInt(digits, base, 64)
	if err != nil {
		return 0, false
	}
	return value, true
}

// Float returns the value of a Float or Int node. A number too large for a
// float64 is infinite.
func (n *Node) Float() (float64, bool) {
	if n == nil || n.Kind != Float && n.Kind != Int {
		return 0, false
	}
	if value, ok := specialFloat(n.Text); ok {
		return value, true
	}
	if digits, base := integerDigits(n.Text); base != 10 {
		return radixFloat(digits, base)
	}
	value, err := strconv.ParseFloat(n.Text, 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

func radixFloat(digits string, base int) (float64, bool) {
	// More digits than this overflow in either base, and are slow to convert.
	const mostDigits = 400
	if len(strings.TrimLeft(digits, "0")) > mostDigits {
		return math.Inf(1), true
	}
	integer, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return 0, false
	}
	value, _ := integer.Float64()
	return value, true
}

// Bool reports whether n is the boolean true, in any of its spellings.
func (n *Node) Bool() bool {
	return n != nil && n.Kind == Bool && strings.EqualFold(n.Text, "true")
}
