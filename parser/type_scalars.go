package parser

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// scalarUnits is what a TOSCA 2.0 type derived from scalar says of its units.
type scalarUnits struct {
	number          *values.Type
	units, prefixes *data.Ordered[float64]
	canonical       string
	// namesCanonical is set where the type or an ancestor has the key canonical_unit.
	namesCanonical bool
}

func (t *entityType) completeScalar(m *fields) {
	f := t.file.forTypes()
	number, units := m.get("data_type", v20), m.get("units", v20)
	prefixes, canonical := m.get("prefixes", v20), m.get("canonical_unit", v20)
	if t.data.Parent != values.Builtin("scalar") && (t.parent == nil || t.parent.scalar == nil) {
		for _, key := range []string{"data_type", "units", "prefixes", "canonical_unit"} {
			if m.has(key) && !t.broken && f.dialect.hasBuiltin("scalar") {
				f.errorf(m.key(key), diag.CodeConflictingKeys, "%s does not derive from scalar, and cannot have %q", t, key)
			}
		}
		return
	}
	s := scalarUnits{number: values.Builtin("float")}
	if t.parent != nil {
		s = *t.parent.scalar
	}
	t.scalar = &s
	before := len(f.problems)
	if number != nil {
		s.number = t.numberType(number, s.number)
	}
	s.units = f.readMultipliers(s.units, units, m.section("units"), s.number)
	s.prefixes = f.readMultipliers(s.prefixes, prefixes, m.section("prefixes"), s.number)
	if canonical != nil {
		s.canonical = f.text(canonical, m.section("canonical_unit"))
	}
	if t.parent != nil {
		t.checkDerivedUnits(m)
	}
	if isOwn := t.parent == nil || units != nil || prefixes != nil || canonical != nil; isOwn && !f.problems[before:].HasErrors() {
		t.checkUnits(m)
	}
	s.namesCanonical = s.namesCanonical || canonical != nil
	t.data.Units = &values.Units{
		Integral:    s.number.Kind == values.Integer,
		Number:      s.number,
		Canonical:   s.canonical,
		Multipliers: s.table(),
	}
	if strings.HasPrefix(t.cloutName(), normativePrefix) {
		// The Simple Profile's scalars replace those of 1.x, where 1.5 GB is a size.
		t.data.Units.Number = nil
	}
}

// checkDerivedUnits holds a derived scalar to its parent's way of counting.
func (t *entityType) checkDerivedUnits(m *fields) {
	f, own, inherited := t.file, t.scalar, t.parent.scalar
	switch {
	case !m.has("canonical_unit") || inherited.canonical == "":
	case own.canonical != inherited.canonical:
		f.errorf(m.key("canonical_unit"), diag.CodeBadRefinement, "%s changes the inherited canonical unit %q", t, inherited.canonical)
	case !inherited.namesCanonical:
		f.warnf(m.key("canonical_unit"), diag.CodeBadRefinement, "%s cannot add \"canonical_unit\"", t).Hint = "move the key to the type that defines the units"
	}
	if own.number != inherited.number {
		f.warnf(m.key("data_type"), diag.CodeBadRefinement, "%s cannot change the inherited data_type %q", t, inherited.number.Name).Hint = `narrow it with "validation"`
	}
	if own.prefixes.Len() > 0 && inherited.prefixes.Len() == 0 {
		f.warnf(m.key("prefixes"), diag.CodeBadRefinement, "%s can only add prefixes where it inherits some", t)
	}
}

func (t *entityType) numberType(name *node, inherited *values.Type) *values.Type {
	number := t.file.forValues().dataType(name)
	switch {
	case number == nil:
	case number.Kind != values.Integer && number.Kind != values.Float:
		t.file.errorf(name, diag.CodeInvalidValue, "the data_type of %s must derive from integer or float, and %q does not", t, name.Text)
	case t.parent != nil && !number.DerivesFrom(inherited):
		t.file.errorf(name, diag.CodeBadRefinement, "%s has the data_type %q, which does not derive from the inherited %q", t, name.Text, inherited.Name)
	default:
		return number
	}
	return inherited
}

func (f typeReader) readMultipliers(inherited *data.Ordered[float64], n *node, what string, number *values.Type) *data.Ordered[float64] {
	if !f.is(n, yamltree.Map, what) {
		return inherited
	}
	multipliers := inherited.Clone()
	for name, value := range n.Entries() {
		if !f.isText(name, "a name in "+what) {
			continue
		}
		multiplier, ok := value.Float()
		earlier, isInherited := inherited.Lookup(name.Text)
		switch {
		case !ok || value.Kind != yamltree.Int && value.Kind != yamltree.Float:
			f.wrongShape(value, "the multiplier of "+strconv.Quote(name.Text)+" in "+what, "a number")
		case strings.ContainsFunc(name.Text, unicode.IsSpace):
			f.errorf(name, diag.CodeInvalidValue, "the name %q in %s cannot have a space", name.Text, what)
		case !(multiplier > 0) || math.IsInf(multiplier, 0):
			f.errorf(value, diag.CodeInvalidValue, "the multiplier of %q in %s must be above 0, not %s", name.Text, what, value.Text)
		case number.Kind == values.Integer && multiplier != math.Trunc(multiplier):
			f.errorf(value, diag.CodeInvalidValue, "the multiplier of %q in %s must be an integer, like the data_type", name.Text, what)
		case isInherited && earlier != multiplier:
			f.errorf(value, diag.CodeBadRefinement, "%s changes the inherited multiplier of %q", what, name.Text)
		default:
			multipliers.Set(name.Text, multiplier)
		}
	}
	return multipliers
}

// checkUnits checks the table as a whole, and settles its canonical unit.
func (t *entityType) checkUnits(m *fields) {
	f, s := t.file, t.scalar
	if s.units.Len() == 0 {
		f.errorf(t.key, diag.CodeMissingKey, "%s derives from scalar, and needs the key \"units\"", t)
		return
	}
	bases, basePrefixes := withMultiplierOne(s.units), withMultiplierOne(s.prefixes)
	multiplier, isKnown := s.table().Lookup(s.canonical)
	switch {
	case len(bases) == 0:
		f.errorf(m.key("units"), diag.CodeInvalidValue, "%s needs a unit with the multiplier 1", t)
	case s.prefixes.Len() > 0 && len(basePrefixes) == 0:
		f.errorf(m.key("prefixes"), diag.CodeInvalidValue, "%s needs a prefix with the multiplier 1", t).Hint = `add '"": 1'`
	case s.canonical == "" && (len(bases) > 1 || len(basePrefixes) > 1):
		f.errorf(t.key, diag.CodeMissingKey, "%s has several units with the multiplier 1, and needs the key \"canonical_unit\"", t)
	case s.canonical == "" && len(basePrefixes) == 1:
		s.canonical = basePrefixes[0] + bases[0]
	case s.canonical == "":
		s.canonical = bases[0]
	case !isKnown:
		f.errorf(m.key("canonical_unit"), diag.CodeInvalidValue, "the canonical unit %q is not a unit of %s", s.canonical, t)
	case multiplier != 1:
		f.errorf(m.key("canonical_unit"), diag.CodeInvalidValue, "the canonical unit %q of %s must have the multiplier 1", s.canonical, t).
			Hint = "a multiplier says how many canonical units its unit has"
	}
	if twice := s.ambiguousUnit(); twice != "" {
		f.errorf(m.key("prefixes"), diag.CodeInvalidValue, "the prefixes and units of %s spell %q in two ways", t, twice)
	}
}

func withMultiplierOne(multipliers *data.Ordered[float64]) (names []string) {
	for name, multiplier := range multipliers.All() {
		if multiplier == 1 {
			names = append(names, name)
		}
	}
	return names
}

// spellings yields each unit with each prefix.
func (s *scalarUnits) spellings(yield func(string, float64) bool) {
	if s.prefixes.Len() == 0 {
		s.units.All()(yield)
		return
	}
	for unit, multiplier := range s.units.All() {
		for prefix, factor := range s.prefixes.All() {
			if !yield(prefix+unit, decimalProduct(factor, multiplier)) {
				return
			}
		}
	}
}

func (s *scalarUnits) table() *data.Ordered[float64] {
	table := &data.Ordered[float64]{}
	for name, multiplier := range s.spellings {
		table.Set(name, multiplier)
	}
	return table
}

func (s *scalarUnits) ambiguousUnit() string {
	table := s.table()
	for name, multiplier := range s.spellings {
		if table.Get(name) != multiplier {
			return name
		}
	}
	return ""
}

// decimalProduct multiplies as on paper, so that 0.1 times 3 is 0.3.
func decimalProduct(a, b float64) float64 {
	exact := func(x float64) *big.Rat {
		r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
		return r
	}
	product, _ := new(big.Rat).Mul(exact(a), exact(b)).Float64()
	return product
}
