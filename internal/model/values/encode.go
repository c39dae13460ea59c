package values

import "github.com/partitura/partitura/internal/base/data"

// Data returns s as a Clout holds it, or nil for nil.
func (s *Schema) Data() *data.Map {
	if s == nil {
		return nil
	}
	return s.putInto(&data.Map{})
}

func (s *Schema) putInto(m *data.Map) *data.Map {
	data.Put(m, "type", nameOf(s.Type))
	data.Put(m, "description", s.Description)
	putSchema(m, "key", s.Key)
	putSchema(m, "entry", s.Entry)
	data.Put(m, "validators", data.List(s.Validators))
	return m
}

// Data returns d as a Clout holds it, or nil for nil.
func (d *Definition) Data() *data.Map {
	if d == nil {
		return nil
	}
	// Most have a type, a location, and two of the rest.
	m := d.putInto(data.NewOrdered[any](4))
	data.Put(m, "required", d.Required)
	if d.Default != nil {
		data.Put(m, "default", d.Default())
	}
	data.Put(m, "fixed", d.Fixed)
	data.Put(m, "status", d.Status)
	data.Put(m, "metadata", d.Metadata)
	data.Put(m, "location", NewLocation(d.Range))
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
	data.Put(m, "parent", parent.Name)
	data.Put(m, "description", t.Description)
	data.Put(m, "metadata", t.Metadata)
	fields := &data.Map{}
	for name, field := range t.Fields.Own(parent.Fields) {
		if field != parent.Fields.Get(name) {
			fields.Set(name, field.Data())
		}
	}
	data.Put(m, "properties", fields)
	if t.Key != parent.Key {
		putSchema(m, "key", t.Key)
	}
	if t.Entry != parent.Entry {
		putSchema(m, "entry", t.Entry)
	}
	data.Put(m, "validators", data.List(t.Validators[min(len(parent.Validators), len(t.Validators)):]))
	if t.Units != nil && t.Units != parent.Units {
		m.Set("units", t.Units.data())
	}
	return m
}

func (u *Units) data() *data.Map {
	multipliers := data.NewOrdered[any](u.Multipliers.Len())
	for unit, multiplier := range u.Multipliers.All() {
		multipliers.Set(unit, multiplier)
	}
	m := data.NewMap("canonical", u.Canonical, "multipliers", multipliers)
	data.Put(m, "numberType", nameOf(u.Number))
	data.Put(m, "integral", u.Integral)
	data.Put(m, "ignoreCase", u.IgnoreCase)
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
