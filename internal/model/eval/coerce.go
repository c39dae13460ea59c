package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// Coerce returns a new root with plain data for each value. Calls that wait for
// a running deployment stay. The root is nil if there are errors.
func (e *Evaluator) Coerce() (*data.Map, diag.Problems) {
	return e.coerce(tour.all)
}

// Outputs returns the topology's outputs as Coerce would write them. It needs
// only the inputs that they read.
func (e *Evaluator) Outputs() (*data.Map, diag.Problems) {
	root, problems := e.coerce(func(t tour) { t.topology(graph.OutputsKey, "output") })
	if root == nil {
		return nil, problems
	}
	return graph.Outputs(graph.Topology(root)).Clone(), problems
}

type coercer struct {
	*checker
	editor
	anyConverter bool
	done         data.Memo[coercedPart]
	// madeOfSecrets are the names of the values that only their calls showed to be secrets.
	madeOfSecrets map[string]bool
}

type coercedPart struct {
	kind partKind
	data *data.Map
}

func (e *Evaluator) coerce(walk func(tour)) (*data.Map, diag.Problems) {
	if e.coerced {
		return e.root, nil
	}
	k := &coercer{checker: newChecker(e), editor: newEditor(e.root)}
	k.final = true
	k.anyConverter = anyEntry(e.definitions, func(key string, _ any) bool { return key == values.ConverterMetadata })
	t := tour{Evaluator: e, visit: k.replace}
	if k.literalsStay() {
		t.sharer = k
	}
	walk(t)
	if k.problems.HasErrors() {
		return nil, k.problems.Sorted()
	}
	k.set(steps(graph.MetadataKey, graph.PartituraKey, graph.CoercedKey), true)
	if len(k.madeOfSecrets) > 0 {
		k.set(steps(graph.MetadataKey, graph.PartituraKey, graph.SecretsKey), data.List(slices.Sorted(maps.Keys(k.madeOfSecrets))))
	}
	return k.edited, k.problems.Sorted()
}

// literalsStay reports whether a literal comes to the same wherever it stands.
func (k *coercer) literalsStay() bool {
	return !k.anyWide && !k.anyConverter
}

// replaceOnce keeps the parts that nodes share shared.
func (k *coercer) replaceOnce(p place, kind partKind, enter func()) {
	switch known, ok := k.done.Lookup(p.data); {
	case !ok || known.kind != kind:
		enter()
		k.done.Store(p.data, coercedPart{kind, k.get(p.path)})
	case known.data != p.data:
		k.set(p.path, known.data)
	}
}

func (k *coercer) replace(s slot) {
	if s.role == filter || s.role == condition {
		return
	}
	if k.literalsStay() {
		if plain, isLiteral := values.Plain(s.value); isLiteral {
			k.set(s.path, plain)
			return
		}
	}
	c, definition := k.cellOfSlot(s)
	var results []any
	for c.self.index = range k.indexesOf(s) {
		results = append(results, k.plainOf(c, definition, s.role == ordinary))
		if transforms(c.value) && secret.HoldsMask(k.maskedOutcome(c.value, &scope{context: c.context}).value) {
			remember(&k.madeOfSecrets, s.name, true)
		}
	}
	switch {
	case !slices.ContainsFunc(results, func(result any) bool { return !data.Equal(result, results[0]) }):
		k.set(s.path, results[0])
	case s.role != ordinary:
		c.self.index = anyIndex
		k.set(s.path, k.partly(c))
	default:
		// The path is vertexes, the ID, properties, and then the keys on the node.
		k.remove(s.path)
		for i, result := range results {
			k.set(slices.Concat(s.path[:3], []step{{key: graph.InstancesKey, item: i, inList: true}}, s.path[3:]), result)
		}
	}
}

func (k *coercer) plainOf(c cell, definition *values.Definition, needed bool) any {
	out := k.verify(c, definition)
	if out.halt == nil && k.anyConverter && definition != nil {
		out = k.convert(c, out.value, c.schema, definition)
	}
	if out.halt == nil {
		return out.value
	}
	if needed {
		k.add(out.halt, false)
	}
	return k.partly(c)
}

// partly returns plain data in which the calls that have no value yet stay.
func (k *coercer) partly(c cell) any {
	if out := k.settle(c); out.halt == nil {
		return out.value
	}
	if call, isCall := c.value.Lookup(graph.CallKey); isCall {
		return data.NewMap(graph.CallKey, call)
	}
	out := k.collect(c.value, &scope{context: c.context}, func(key any, item *values.Value) outcome {
		return outcome{value: k.partly(c.part(key, item))}
	})
	if out.halt != nil {
		// Plain data has no place for a call as a key, so the whole map waits.
		return data.NewMap(graph.MapKey, itemsOf(c.value))
	}
	return out.value
}

// convert applies converters, to the parts of a value first. A definition's
// takes the place of its type's.
func (k *coercer) convert(c cell, plain any, schema *values.Schema, definition *values.Definition) outcome {
	if plain == nil || schema == nil {
		return outcome{value: plain}
	}
	var pending *halt
	convertPart := func(key, part any) any {
		partSchema, field, _ := schemaAt(schema, key)
		out := k.convert(c, part, partSchema, field)
		pending = pending.and(out.halt)
		return out.value
	}
	if list, ok := plain.([]any); ok {
		converted := make([]any, len(list))
		for i, item := range list {
			converted[i] = convertPart(int64(i), item)
		}
		plain = converted
	} else if m := mapOf(plain); m != nil {
		converted := data.NewOrdered[any](m.Len())
		for key, item := range m.All() {
			converted.Set(key, convertPart(key, item))
		}
		plain = converted
	}
	script, at := "", c.position()
	if schema != nil && schema.Type != nil {
		script = schema.Type.Converter
	}
	if definition != nil {
		script, at = cmp.Or(data.StringAt(definition.Metadata, values.ConverterMetadata), script), cmp.Or(at, definition.Range)
	}
	if script == "" || pending != nil {
		return outcome{value: plain, halt: pending}
	}
	return k.runScript(script, "convert", c.context, at, []any{plain})
}
