package values

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Data returns s as a Clout holds it, or nil for nil.
func (s *Schema) Data() *data.Map {
	if s == nil {
		return nil
	}
	return s.putInto(&data.Map{})
}

func (s *Schema) putInto(m *data.Map) *data.Map {
	data.Put(m, graph.TypeKey, nameOf(s.Type))
	data.Put(m, graph.DescriptionKey, s.Description)
	putSchema(m, graph.KeySchemaKey, s.Key)
	putSchema(m, graph.EntrySchemaKey, s.Entry)
	data.Put(m, graph.ValidatorsKey, soundValidators(s.Validators))
	return m
}

// Data returns d as a Clout holds it, or nil for nil.
func (d *Definition) Data() *data.Map {
	if d == nil {
		return nil
	}
	// Most have a type, a location, and two of the rest.
	m := d.putInto(data.NewOrdered[any](4))
	data.Put(m, graph.RequiredKey, d.Required)
	if d.Default != nil {
		data.Put(m, graph.DefaultKey, d.Default())
	}
	data.Put(m, graph.FixedKey, d.Fixed)
	data.Put(m, graph.StatusKey, d.Status)
	data.Put(m, graph.MetadataKey, d.Metadata)
	data.Put(m, graph.LocationKey, NewLocation(d.Range))
	return m
}

// Data returns t as a Clout holds it: what it does not share with its parent.
func (t *Type) Data() *data.Map {
	if t == nil {
		return nil
	}
	parent := t.Parent
	if parent == nil {
		parent = &Type{}
	}
	m := &data.Map{}
	data.Put(m, graph.ParentKey, parent.Name)
	data.Put(m, graph.DescriptionKey, t.Description)
	data.Put(m, graph.MetadataKey, t.Metadata)
	fields := &data.Map{}
	for name, field := range t.Fields.Own(parent.Fields) {
		if field != parent.Fields.Get(name) {
			fields.Set(name, field.Data())
		}
	}
	data.Put(m, graph.PropertiesKey, fields)
	if t.Key != parent.Key {
		putSchema(m, graph.KeySchemaKey, t.Key)
	}
	if t.Entry != parent.Entry {
		putSchema(m, graph.EntrySchemaKey, t.Entry)
	}
	data.Put(m, graph.ValidatorsKey, soundValidators(t.Validators[min(len(parent.Validators), len(t.Validators)):]))
	if t.Units != nil && t.Units != parent.Units {
		m.Set(graph.UnitsKey, t.Units.data())
	}
	return m
}

func (u *Units) data() *data.Map {
	multipliers := data.NewOrdered[any](u.Multipliers.Len())
	for unit, multiplier := range u.Multipliers.All() {
		multipliers.Set(unit, multiplier)
	}
	m := data.NewMap(graph.CanonicalKey, u.Canonical, graph.MultipliersKey, multipliers)
	data.Put(m, graph.NumberTypeKey, nameOf(u.Number))
	data.Put(m, graph.IntegralKey, u.Integral)
	data.Put(m, graph.IgnoreCaseKey, u.IgnoreCase)
	return m
}

// putSchema writes an empty schema too, as it takes the place of an inherited one.
func putSchema(m *data.Map, key string, s *Schema) {
	if s != nil {
		m.Set(key, s.Data())
	}
}

func nameOf(t *Type) string {
	if t == nil {
		return ""
	}
	return t.Name
}

// soundValidators leaves out the faulty ones, which an import may have where no value meets them.
func soundValidators(validators []*Value) (sound []any) {
	for _, validator := range validators {
		if IsValid(validator) {
			sound = append(sound, validator)
		}
	}
	return sound
}
