package migrate

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

func (m *migration) filter(old *data.Map) *data.Map {
	migrated := &data.Map{}
	for property := range old.All() {
		validators := m.validators(data.ListAt(old, property))
		if t := m.typeOfProperty(property); t != nil && t.Units != nil {
			for _, validator := range validators {
				giveUnits(asMap(validator), t)
			}
		}
		migrated.Set(property, validators)
	}
	return migrated
}

// giveUnits changes a validator that we have just built. Puccini's filters
// compare a quantity only with a bare number, of its canonical units.
func giveUnits(validator *values.Value, t *values.Type) {
	_, arguments, _ := values.CallOf(validator)
	for i, argument := range arguments {
		number := asMap(argument).Get(graph.PrimitiveKey)
		if kind := values.KindOf(number); kind != values.Integer && kind != values.Float {
			continue
		}
		if quantity, err := values.Conform(values.Text(number)+" "+t.Units.Canonical, &values.Schema{Type: t}, nil); err == nil {
			arguments[i] = values.NewPrimitive(quantity)
		}
	}
}

// typeOfProperty returns the built-in type that every property of this name has, or nil.
func (m *migration) typeOfProperty(name string) *values.Type {
	if m.propertyTypes != nil {
		return m.propertyTypes[name]
	}
	m.propertyTypes = map[string]*values.Type{}
	add := func(entity *data.Map) {
		for property, value := range data.MapAt(entity, graph.PropertiesKey).All() {
			t := values.Builtin(graph.TypeName(data.MapAt(asMap(value), metaKey)))
			if known, ok := m.propertyTypes[property]; ok && known != t {
				t = nil
			}
			m.propertyTypes[property] = t
		}
	}
	for _, vertex := range graph.Vertexes(m.old, graph.NodeTemplate) {
		add(graph.Properties(vertex))
		for _, capability := range data.MapAt(vertex, graph.PropertiesKey, graph.CapabilitiesKey).All() {
			add(asMap(capability))
		}
	}
	return m.propertyTypes[name]
}
