package eval

import (
	"strconv"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// indexOf reads a step of a path as the position in a list.
func indexOf(key any) (int, bool) {
	index, err := strconv.Atoi(values.Text(key))
	return index, err == nil && index >= 0
}

// schemaAt returns the schema of one part of a value, and its definition if it
// is a field. It is not ok if no value of the schema can have that part.
func schemaAt(s *values.Schema, key any) (part *values.Schema, field *values.Definition, ok bool) {
	if s == nil || s.Type == nil {
		return nil, nil, true
	}
	switch s.Type.Kind {
	case values.Record:
		field = s.Type.Fields.Get(values.Text(key))
		return schemaOf(field), field, field != nil || s.Type.Fields.Len() == 0
	case values.List:
		_, ok = indexOf(key)
		return s.EntrySchema(), nil, ok
	case values.Map:
		return s.EntrySchema(), nil, true
	case values.Range, values.Version:
		return nil, nil, true
	}
	return nil, nil, false
}

// SchemaOfPart returns the schema of one part of a value. It is not ok if no value of the schema can have that part.
func SchemaOfPart(s *values.Schema, key string) (part *values.Schema, ok bool) {
	part, _, ok = schemaAt(s, key)
	return part, ok
}

// read returns a part of a cell. It steps into what is written before it
// evaluates, so one entry of a map can refer to another, or be known alone.
func (c *call) read(from cell, keys []any) outcome {
	for len(keys) > 0 {
		item := c.writtenPart(from.value, keys[0])
		if item == nil {
			break
		}
		from, keys = from.part(keys[0], item), keys[1:]
	}
	return c.descend(c.settle(from), keys)
}

// A map with more entries than this is indexed, as many nodes may each read one.
const indexEntriesAbove = 16

func (e *Evaluator) writtenPart(v *values.Value, key any) *values.Value {
	items := itemsOf(v)
	if v.Has(graph.ListKey) {
		if index, ok := indexOf(key); ok && index < len(items) {
			return asValue(items[index])
		}
		return nil
	}
	entries := e.entries[v]
	if entries == nil {
		entries = make(map[string]*values.Value, len(items))
		for _, item := range items {
			if written, ok := values.Plain(data.MapAt(asValue(item), graph.EntryKey)); ok {
				entries[values.Text(written)] = asValue(item)
			}
		}
		if len(items) > indexEntriesAbove {
			remember(&e.entries, v, entries)
		}
	}
	return entries[values.Text(key)]
}

// descend steps into a value, or into its type alone while it is unknown.
func (c *call) descend(from outcome, keys []any) outcome {
	for _, key := range keys {
		if c.masks && from.value == masked.value {
			return masked
		}
		schema, field, possible := schemaAt(from.schema, key)
		part, found := partOf(from.value, key)
		switch {
		case found:
		case from.halt != nil && from.halt.gravity >= reported:
			return halted(from.halt)
		case !possible:
			return halted(c.impossiblePart(from.schema, key))
		case from.halt == nil && from.value != nil && field == nil:
			return halted(c.missingPart(from.value, key))
		}
		from.value, from.schema = part, schema
	}
	return from
}

func partOf(plain, key any) (part any, found bool) {
	switch plain := plain.(type) {
	case []any:
		if index, ok := indexOf(key); ok && index < len(plain) {
			return plain[index], true
		}
	case *data.Map:
		if lower, upper, isRange := values.Bounds(plain); isRange {
			if _, isIndex := indexOf(key); isIndex {
				return partOf([]any{lower, upper}, key)
			}
		}
		return plain.Lookup(values.Text(key))
	}
	return nil, false
}

func (c *call) impossiblePart(s *values.Schema, key any) *halt {
	switch {
	case c.testsCandidate():
		return notThere
	case s.Type.Kind == values.Record:
		return c.fault(faulty, diag.CodeUnknownProperty, "the data type %s has no property %s", s.Type.Name, values.Show(key)).
			hinting(c.hint(values.Text(key), s.Type.Fields.Keys))
	case s.Type.Kind == values.List:
		return c.fault(faulty, diag.CodeInvalidIndex, "%s is not an index into a list", values.Show(key))
	}
	return c.fault(faulty, diag.CodeInvalidIndex, "a value of type %s has no parts, so it has no %s", s.Type.Name, values.Show(key))
}

func (c *call) missingPart(plain, key any) *halt {
	show := func() string {
		if c.root == nil {
			return values.Show(plain)
		}
		return values.Show(c.secrets().Written(plain))
	}
	switch {
	case c.testsCandidate():
		return notThere
	case c.name == "get_attribute" && isCollection(plain):
		// A running deployment may add to what the template gives.
		return awaitingAttribute(entity{}, values.Text(key))
	case mapOf(plain) != nil:
		return c.fault(guardable, diag.CodeInvalidIndex, "%s has no key %s", show(), values.Show(key)).
			hinting(c.hint(values.Text(key), mapOf(plain).Keys))
	}
	return c.fault(guardable, diag.CodeInvalidIndex, "%s has no item %s", show(), values.Show(key))
}
