package values

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

func (w *walk) primitive(p part, t *Type) (any, *fault) {
	if !p.IsScalar() || (p.Kind == yamltree.Null) != (t.Kind == Null) {
		return nil, mismatch(p, t.Kind)
	}
	switch t.Kind {
	case String:
		return w.string(p)
	case Integer:
		return integer(w.withoutLeadingZero(p))
	case Float:
		return w.float(p)
	case Boolean:
		return w.boolean(p)
	case Bytes:
		return w.bytes(p)
	case Timestamp:
		return w.timestamp(p)
	case Version:
		return w.version(p)
	case Scalar:
		return w.quantity(p, t)
	default:
		return nil, nil
	}
}

// anyScalar reads a scalar that has no type as YAML does.
func (w *walk) anyScalar(p part) (any, *fault) {
	switch p.Kind {
	case yamltree.Bool:
		return p.Bool(), nil
	case yamltree.Int:
		if _, fits := p.Int(); !fits {
			if unsigned, problems := yamltree.Data(p.Node); !problems.HasErrors() {
				return unsigned, nil
			}
		}
		return integer(w.withoutLeadingZero(p))
	case yamltree.Float:
		return w.float(p)
	case yamltree.String:
		return w.text(p), nil
	default:
		return nil, nil
	}
}

func (w *walk) text(p part) string {
	if w.Unescape && strings.HasPrefix(p.Text, "$$") {
		return p.Text[1:]
	}
	return p.Text
}

func (w *walk) string(p part) (any, *fault) {
	return w.text(p), w.needQuotes(p, String)
}

// needQuotes deals with a number or boolean where YAML should see a string.
func (w *walk) needQuotes(p part, wanted Kind) *fault {
	if p.Kind == yamltree.String || w.QuietStrings {
		return nil
	}
	hint := "write " + Show(p.Text)
	if !w.Lenient && !w.Foreign {
		return mismatch(p, wanted).withHint(hint)
	}
	w.warn(p, newFault(diag.CodeNonStandard, "%s is read as %s", p.describe(), wanted).withHint(hint))
	return nil
}

// notNumber is mismatch, with a hint for a number in quotes.
func notNumber(p part, wanted Kind) *fault {
	f := mismatch(p, wanted)
	if digits, rest := splitNumber(p.Text); p.Quoted && !p.isPlain && digits != "" && rest == "" {
		f.Hint = "write it without quotes"
	}
	return f
}

func integer(p part) (int64, *fault) {
	if p.Kind != yamltree.Int {
		return 0, notNumber(p, Integer)
	}
	number, ok := p.Int()
	if !ok {
		return 0, newFault(diag.CodeInvalidValue, "%s is out of the range of a 64-bit integer", p.show()).
			withHint("integers run from -9223372036854775808 to 9223372036854775807")
	}
	return number, nil
}

func (w *walk) float(p part) (any, *fault) {
	if p.Kind != yamltree.Float && p.Kind != yamltree.Int {
		return nil, notNumber(p, Float)
	}
	p = w.withoutLeadingZero(p)
	number, ok := p.Float()
	overflows := math.IsInf(number, 0) && strings.ContainsAny(p.Text, "0123456789")
	switch {
	case overflows:
		w.warn(p, newFault(diag.CodeNonStandard, "%s is out of the range of a 64-bit float, and is read as infinite", p.show()).
			withHint("write "+floatText(number)))
	case !ok:
		return nil, newFault(diag.CodeInvalidValue, "%s is out of the range of a 64-bit float", p.show())
	case p.Kind == yamltree.Int && w.Lenient:
		w.warn(p, newFault(diag.CodeNonStandard, "%s is read as a float", p.describe()).withHint("write "+floatText(number)))
	}
	return number, nil
}

func (w *walk) boolean(p part) (any, *fault) {
	var value bool
	switch strings.ToLower(p.Text) {
	case "true", "yes", "on":
		value = true
	case "false", "no", "off":
	default:
		return nil, mismatch(p, Boolean)
	}
	standard := strconv.FormatBool(value)
	switch {
	case p.Kind == yamltree.Bool && (w.Lenient || p.Text == standard):
	case p.Kind == yamltree.Bool:
		f := newFault(diag.CodeInvalidValue, "%s is not a boolean in TOSCA 2.0, which has them in lower case", p.show()).withHint("write " + standard)
		if !w.Foreign {
			return nil, f
		}
		w.warn(p, f)
	case p.isPlain:
		return nil, mismatch(p, Boolean)
	case p.Quoted || !w.Lenient && !w.Foreign:
		return nil, mismatch(p, Boolean).withHint("write " + standard + ", without quotes")
	default:
		w.warn(p, newFault(diag.CodeNonStandard, "%s is a boolean only in YAML 1.1", p.Text).withHint("write "+standard))
	}
	return value, nil
}

func (w *walk) bytes(p part) (any, *fault) {
	if p.Tag == yamltree.BinaryTag && !w.Lenient {
		return nil, newFault(diag.CodeInvalidValue, "TOSCA 2.0 does not allow the tag !!binary").withHint("write the Base64 text as a string")
	}
	if _, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(p.Text), "")); err != nil {
		return nil, newFault(diag.CodeInvalidValue, "%s is not Base64 text", p.show())
	}
	return p.Text, w.needQuotes(p, Bytes)
}

func (w *walk) timestamp(p part) (any, *fault) {
	t, f := parseTimestamp(p.Text)
	if f != nil {
		return nil, f
	}
	switch {
	case w.Lenient || w.YAMLTimestamps:
	case p.Tag == yamltree.TimestampTag:
		return nil, newFault(diag.CodeInvalidValue, "TOSCA 2.0 does not allow the tag !!timestamp").withHint("write " + Show(t.standard()))
	case t.zoneless:
		return nil, newFault(diag.CodeInvalidValue, "%s is not an RFC 3339 timestamp, which has a T before the time and a zone after it", p.show()).
			withHint("for UTC, write " + Show(t.standard()))
	case t.relaxed:
		w.warn(p, newFault(diag.CodeNonStandard, "%s is not an RFC 3339 timestamp", p.show()).withHint("write "+Show(t.standard())))
	}
	return t.object(), nil
}

func (w *walk) version(p part) (any, *fault) {
	if p.isPlain && p.Kind == yamltree.Float {
		return nil, newFault(diag.CodeWrongType, "%s is not a version, as a float cannot tell 1.1 from 1.10", p.describe()).
			withHint("put the version in quotes where it is written")
	}
	v, f := parseVersion(p.Text)
	if f != nil {
		return nil, f
	}
	if w.Lenient && v.qualifier != "" && v.numbers == [3]int64{} {
		return nil, newFault(diag.CodeInvalidValue, "%s is not a version: version zero cannot have a qualifier", p.show())
	}
	if strings.Contains(p.Text, ".") || w.Lenient && p.Text == "0" {
		return v.object(), w.needQuotes(p, Version)
	}
	f = newFault(diag.CodeInvalidValue, "the version %s has no minor number", p.show()).withHint("write " + Show(p.Text+".0"))
	switch {
	case w.QuietStrings:
	case w.Lenient:
		f.Code = diag.CodeNonStandard
		w.warn(p, f)
	default:
		return nil, f
	}
	return v.object(), nil
}

func (w *walk) quantity(p part, t *Type) (any, *fault) {
	q, f := parseQuantity(p.Text, t)
	if f != nil {
		return nil, f
	}
	if q.amount.Sign() < 0 && t.DerivesFrom(Builtin(sizeName)) {
		return nil, newFault(diag.CodeInvalidValue, "%s is a negative size", p.show())
	}
	if !w.Lenient && len(strings.Fields(p.Text)) == 1 {
		w.warn(p, newFault(diag.CodeNonStandard, "%s needs a space before its unit", p.show()).withHint("write "+Show(q.digits+" "+q.unit)))
	}
	if t.Units.Number != nil {
		if f := w.checkNumber(q, t.Units); f != nil {
			f.Message = "in " + p.show() + ", " + f.Message
			return nil, f
		}
	}
	return q.object(t)
}

// checkNumber tests the number before the unit against its own data type.
func (w *walk) checkNumber(q quantity, units *Units) *fault {
	var number any = q.scalar
	if units.Number.Kind == Integer {
		whole, err := strconv.ParseInt(q.digits, 10, 64)
		if err != nil {
			return newFault(diag.CodeWrongType, "%s is not a 64-bit integer, as the type's data_type demands", shorten(q.digits, shownLength))
		}
		number = whole
	}
	if units.Integral && !q.amount.IsInt() {
		return newFault(diag.CodeInvalidValue, "the amount is not a whole number of %s", units.Canonical)
	}
	if faults := w.broken(number, &Schema{Type: units.Number}); len(faults) > 0 {
		return faults[0]
	}
	return nil
}
