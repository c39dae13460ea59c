package values

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Table finds data types by name, and rebuilds the schemas and definitions of
// a Clout when they are first asked for. A nil Table knows the built-in types.
// One from NewTable is not for concurrent use.
type Table struct {
	lookup func(name string) *Type
	// stored is the Clout's DATATYPEs by name.
	stored *data.Map
	types  map[string]*Type
	// unfilled are the types that have only a name, kind and parent so far,
	// parents first. Types can refer to them all the same, and so recur.
	unfilled    []*Type
	definitions map[*data.Map]*Definition
}

// NewTable returns the table of a Clout's `definitions`.
func NewTable(definitions *data.Map) *Table {
	return &Table{stored: data.MapAt(definitions, graph.DataKey)}
}

// TableOf returns a table of types that exist already.
func TableOf(lookup func(name string) *Type) *Table {
	return &Table{lookup: lookup}
}

// Type returns the defined or built-in type of that name, or nil.
func (t *Table) Type(name string) *Type {
	if t == nil {
		return Builtin(name)
	}
	defer t.fill()
	return t.declare(name)
}

// Schema returns the Schema of a SCHEMA, or nil for nil.
func (t *Table) Schema(m *data.Map) *Schema {
	if m == nil {
		return nil
	}
	return &t.Definition(m).Schema
}

// Definition returns the Definition of a DEFINITION, or nil for nil.
func (t *Table) Definition(m *data.Map) *Definition {
	if t == nil {
		t = &Table{}
	}
	defer t.fill()
	return t.definition(m)
}

func (t *Table) declare(name string) *Type {
	if t.lookup != nil {
		if found := t.lookup(name); found != nil {
			return found
		}
	}
	if found, ok := t.types[name]; ok {
		return found
	}
	if !t.stored.Has(name) {
		return Builtin(name)
	}
	if t.types == nil {
		t.types = map[string]*Type{}
	}
	// A chain of parents that leads back here, in a damaged Clout, ends here.
	t.types[name] = nil
	declared := &Type{Name: name, Parent: t.declare(data.StringAt(data.MapAt(t.stored, name), graph.ParentKey))}
	if declared.Parent != nil {
		declared.Kind = declared.Parent.Kind
	}
	t.types[name] = declared
	t.unfilled = append(t.unfilled, declared)
	return declared
}

func (t *Table) fill() {
	for len(t.unfilled) > 0 {
		next := t.unfilled[0]
		t.unfilled = t.unfilled[1:]
		t.fillType(next, data.MapAt(t.stored, next.Name))
	}
}

func (t *Table) fillType(target *Type, m *data.Map) {
	target.Inherit(data.MapAt(m, graph.MetadataKey))
	target.Description = data.StringAt(m, graph.DescriptionKey)
	if fields := data.MapAt(m, graph.PropertiesKey); fields.Len() > 0 {
		target.Fields = target.Fields.Extend()
		for name := range fields.All() {
			if field := t.definition(data.MapAt(fields, name)); field != nil {
				target.Fields.Set(name, field)
			}
		}
	}
	if key := t.schemaAt(m, graph.KeySchemaKey); key != nil {
		target.Key = key
	}
	if entry := t.schemaAt(m, graph.EntrySchemaKey); entry != nil {
		target.Entry = entry
	}
	target.Validators = AddValidators(target.Validators, validatorsOf(m))
	if units := data.MapAt(m, graph.UnitsKey); units != nil {
		target.Kind, target.Units = Scalar, t.units(units)
	}
}

func (t *Table) schemaAt(m *data.Map, key string) *Schema {
	if d := t.definition(data.MapAt(m, key)); d != nil {
		return &d.Schema
	}
	return nil
}

func (t *Table) definition(m *data.Map) *Definition {
	if d := t.definitions[m]; d != nil || m == nil {
		return d
	}
	d := &Definition{
		Schema: Schema{
			Description: data.StringAt(m, graph.DescriptionKey),
			Key:         t.schemaAt(m, graph.KeySchemaKey),
			Entry:       t.schemaAt(m, graph.EntrySchemaKey),
			Validators:  validatorsOf(m),
		},
		Required: data.BoolAt(m, graph.RequiredKey),
		Fixed:    data.BoolAt(m, graph.FixedKey),
		Status:   data.StringAt(m, graph.StatusKey),
		Metadata: data.MapAt(m, graph.MetadataKey),
		Range:    graph.RangeOf(data.MapAt(m, graph.LocationKey)),
	}
	if name := graph.TypeName(m); name != "" {
		d.Type = t.declare(name)
	}
	if v := data.MapAt(m, graph.DefaultKey); v.Len() > 0 {
		d.Default = func() *Value { return v }
	}
	if t.definitions == nil {
		t.definitions = map[*data.Map]*Definition{}
	}
	t.definitions[m] = d
	return d
}

func (t *Table) units(m *data.Map) *Units {
	units := &Units{
		Canonical:   data.StringAt(m, graph.CanonicalKey),
		Multipliers: &data.Ordered[float64]{},
		Integral:    data.BoolAt(m, graph.IntegralKey),
		IgnoreCase:  data.BoolAt(m, graph.IgnoreCaseKey),
	}
	if name := data.StringAt(m, graph.NumberTypeKey); name != "" {
		units.Number = t.declare(name)
	}
	for unit, stored := range data.MapAt(m, graph.MultipliersKey).All() {
		// A script may have turned 1.0 into 1.
		if number := exact(stored); number != nil {
			multiplier, _ := number.Float64()
			units.Multipliers.Set(unit, multiplier)
		}
	}
	return units
}

func validatorsOf(m *data.Map) []*Value {
	var validators []*Value
	for _, item := range data.ListAt(m, graph.ValidatorsKey) {
		if validator, ok := item.(*Value); ok {
			validators = append(validators, validator)
		}
	}
	return validators
}
