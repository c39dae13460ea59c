package parser

import (
	"regexp"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// This file holds the rules on normative types that TOSCA 1.x states in prose,
// since its grammar cannot express them.

// normativeValidators returns those of PortSpec: it names a port, and a port lies in its range.
func (t *entityType) normativeValidators() []*values.Value {
	if t.file.source != nil || t.name != "tosca.datatypes.network.PortSpec" {
		return nil
	}
	call := func(name string, arguments ...*values.Value) *values.Value {
		return values.NewCall(values.FunctionPrefix+name, arguments, t.file.rangeOf(t.key))
	}
	keys := func(names ...any) *values.Value { return values.FromPlain(names) }
	field := func(name string) *values.Value { return call("value", values.NewPrimitive(name)) }
	within := func(port string) *values.Value {
		hasBoth := call("has_all_keys", call("value"), keys(port, port+"_range"))
		return call("or", call("not", hasBoth), call("in_range", field(port), field(port+"_range")))
	}
	return []*values.Value{
		call("has_any_key", call("value"), keys("target", "target_range", "source", "source_range")),
		within("target"),
		within("source"),
	}
}

// checkInstanceRange holds a Scalable capability's default_instances between its minimum and maximum.
func (f valueReader) checkInstanceRange(t *entityType, properties *data.Map, m *fields) {
	at := m.node.Get("properties").Get("default_instances")
	scalable := f.normative.types[capabilityFamily]["tosca.capabilities.Scalable"]
	if at == nil || t == nil || scalable == nil || !t.derivesFrom(scalable) {
		return
	}
	number := func(name string) (int, bool) { return data.IntAt(data.MapAt(properties, name), graph.PrimitiveKey) }
	count, isLiteral := number("default_instances")
	if least, ok := number("min_instances"); ok && isLiteral && count < least {
		f.errorf(at, diag.CodeConstraint, "default_instances of %s is %d, below its min_instances of %d", m.what, count, least)
	}
	if most, ok := number("max_instances"); ok && isLiteral && count > most {
		f.errorf(at, diag.CodeConstraint, "default_instances of %s is %d, above its max_instances of %d", m.what, count, most)
	}
}

// ignoringCase turns a filter's test of an operating system's name into one that takes it in any case.
func (f valueReader) ignoringCase(t *test, subject *values.Schema) *test {
	system := f.normative.types[capabilityFamily]["tosca.capabilities.OperatingSystem"]
	if t == nil || system == nil || subject == nil || t.operator != "equal" && t.operator != "valid_values" {
		return t
	}
	isSubject := func(name string) bool { return schemaIn(system.properties, name) == subject }
	if !slices.ContainsFunc([]string{"architecture", "type", "distribution"}, isSubject) || !every(t.arguments, (*node).IsScalar) {
		return t
	}
	names := texts(t.arguments)
	for i, name := range names {
		names[i] = regexp.QuoteMeta(name)
	}
	pattern := *t.at
	pattern.Kind, pattern.Text = yamltree.String, "(?i)"+strings.Join(names, "|")
	return &test{operator: "pattern", at: t.at, arguments: []*node{&pattern}}
}
