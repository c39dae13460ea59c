package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// readSubset reads a step's "instances". For a step without a target, their type says what the subject is.
func (f workflowReader) readSubset(step *fields, subject *activitySubject) *normal.Subset {
	n, what := step.part("instances", all)
	switch {
	case n == nil:
		return nil
	case n.Kind == yamltree.List || f.callName(n) != nil:
		return &normal.Subset{Indexes: f.readIndexes(n, what)}
	case n.Kind != yamltree.Map || n.Len() == 0:
		f.errorf(n, diag.CodeWrongShape, "%s must be a list of indexes, or a map with indexes, skip, count, type or node_filter", what)
		return nil
	}
	m := f.fields(n, what)
	subset := &normal.Subset{
		Indexes: f.readIndexes(m.part("indexes", all)),
		Skip:    f.readCount(m.part("skip", all)),
		Count:   f.readCount(m.part("count", all)),
	}
	var t *entityType
	if name := m.get("type", all); name != nil {
		t = f.topology.use(f.typeNamed(nodeFamily, name))
		subset.Type = t.cloutName()
	}
	if t != nil && subject.target.Name == "" && subject.relationship == "" {
		subject.typ = t
	}
	subset.Filter = f.readFilter(m.get("node_filter", all), filterSubject{nodeType: t}, m.section("node_filter"))
	m.done()
	return subset
}

func (f workflowReader) readIndexes(n *node, what string) *values.Value {
	if n == nil {
		return nil
	}
	return f.read(n, &values.Schema{Type: values.Builtin("list"), Entry: builtin("integer")}, what)
}

// readJoin returns how many instances of its earlier steps a step waits for, or nil for all.
func (f workflowReader) readJoin(step *fields) *values.Value {
	n, what := step.part("join", all)
	switch {
	case n == nil || n.Text == "all":
		return nil
	case n.Text == "any":
		return values.NewPrimitive(int64(1))
	case n.Kind != yamltree.Map:
		f.errorf(n, diag.CodeInvalidValue, "%s must be all, any or {at_least: N}", what)
		return nil
	}
	m := f.fields(n, what)
	defer m.done()
	return f.readCount(m.need("at_least", all, n), m.section("at_least"))
}
