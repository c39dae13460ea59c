package decompile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// value writes a VALUE.
func (w *writer) value(v *data.Map) any {
	switch {
	case v.Has(graph.CallKey):
		return w.call(v)
	case v.Has(graph.ListKey):
		return each(v, graph.ListKey, w.value)
	case v.Has(graph.MapKey):
		entries := &data.Map{}
		for _, item := range data.ListAt(v, graph.MapKey) {
			entries.Set(codec.Key(w.value(data.MapAt(asMap(item), graph.EntryKey))), w.value(asMap(item)))
		}
		return entries
	}
	return w.primitive(v.Get(graph.PrimitiveKey))
}

func (w *writer) valueList(items []any) []any {
	written := make([]any, len(items))
	for i, item := range items {
		written[i] = w.value(asMap(item))
	}
	return written
}

// putValue writes the VALUE under a key of from, even one that is false or empty.
func (w *writer) putValue(m *data.Map, key string, from *data.Map, fromKey string) {
	if v := data.MapAt(from, fromKey); v != nil {
		m.Set(key, w.value(v))
	}
}

// assignments writes the values under key, but for those that are the default of their definition.
func (w *writer) assignments(owner *data.Map, key string, definition func(name string) *data.Map) *data.Map {
	written := &data.Map{}
	for name, v := range members(owner, key) {
		if definition == nil || !same(v, definition(name).Get(graph.DefaultKey)) {
			written.Set(w.escape(name), w.value(v))
		}
	}
	return written
}

func (w *writer) escape(text string) string {
	if w.version == v20 && strings.HasPrefix(text, "$") {
		return "$" + text
	}
	return text
}

func (w *writer) primitive(plain any) any {
	object := asMap(plain)
	original := data.StringAt(object, values.OriginalKey)
	switch values.KindOf(plain) {
	case values.String:
		return w.escape(asString(plain))
	case values.Range:
		lower, upper, _ := values.Bounds(plain)
		if upper == values.Unbounded {
			upper = "UNBOUNDED"
		}
		return []any{lower, upper}
	case values.Timestamp:
		if _, err := time.Parse(time.RFC3339, original); err != nil && w.version == v20 && len(original) != len(time.DateOnly) {
			return object.Get(values.StringKey)
		}
		return original
	case values.Scalar:
		if w.version == v20 && isQuantity(data.StringAt(object, values.TypeNameKey)) {
			// 2.0 tells the cases of a unit apart.
			return flowOf(object.Get("scalar")) + " " + data.StringAt(object, "unit")
		}
		return original
	case values.Version:
		return original
	}
	return plain
}

func isSimpleFunction(name string) bool {
	return slices.Contains([]string{
		"get_input", "get_property", "get_attribute", "get_operation_output", "get_nodes_of_type", "get_artifact",
		"concat", "join", "token",
	}, name)
}

// literal returns the text of an argument that is written out.
func literal(argument any) string {
	return data.StringAt(asMap(argument), graph.PrimitiveKey)
}

func (w *writer) call(v *data.Map) any {
	full, arguments, _ := values.CallOf(v)
	name := strings.TrimPrefix(full, values.FunctionPrefix)
	written := w.valueList(arguments)
	switch {
	case name == "get_nodes_of_type" && len(arguments) == 1 && literal(arguments[0]) != "":
		written[0] = w.typeName("nodes", literal(arguments[0]))
	case name == "get_property" || name == "get_attribute":
		w.checkPath(arguments)
	case name == "get_operation_output":
		w.needs(v13, "a call of get_operation_output")
	case !isSimpleFunction(name) && (!graph.HasScript(w.root, full) || data.MapAt(w.definitions, graph.FunctionsKey).Has(name)):
		w.needs(v20, "a call of $"+name)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(w.rename(full), values.FunctionPrefix), "~")
	name = w.key(name, "$"+name)
	if len(written) == 0 && w.version == v20 {
		return name
	}
	if len(written) == 1 && literal(arguments[0]) != "" && (strings.HasSuffix(name, "get_input") || strings.HasSuffix(name, "get_nodes_of_type")) {
		return data.NewMap(name, written[0])
	}
	return data.NewMap(name, written)
}

func (w *writer) checkPath(arguments []any) {
	for i, argument := range arguments {
		switch step := literal(argument); {
		case i == 0 && step == "HOST":
			w.needs(v13, "a path from HOST")
		case i > 0 && slices.Contains([]string{"CAPABILITY", "RELATIONSHIP", "SOURCE", "TARGET", "ALL"}, step):
			w.needs(v20, "a path through "+step)
		}
	}
}

func takesList(operator string) bool {
	return operator == "in_range" || operator == "valid_values"
}

// clause writes a VALIDATOR as a constraint of 1.3.
func (w *writer) clause(validator *data.Map) any {
	name, arguments, _ := values.CallOf(validator)
	operator, isClause := strings.CutPrefix(w.rename(name), values.ValidationPrefix)
	if !isClause {
		w.needs(v20, "a validation that is an expression")
		return w.value(validator)
	}
	written := w.valueList(arguments)
	isUsers := graph.HasScript(w.root, name) || graph.HasScript(w.root, "tosca.constraint."+operator)
	if takesList(operator) || len(written) != 1 || isUsers && asMap(arguments[0]).Has(graph.ListKey) {
		return data.NewMap(operator, written)
	}
	return data.NewMap(operator, written[0])
}

// test writes a VALIDATOR as an expression of 2.0 about subject.
func (w *writer) test(validator *data.Map, subject any) any {
	name, arguments, _ := values.CallOf(validator)
	operator, isClause := strings.CutPrefix(w.rename(name), values.ValidationPrefix)
	written := w.valueList(arguments)
	switch {
	case !isClause:
		return w.value(validator)
	case takesList(operator):
		written = []any{written}
	case operator == "length":
		operator, subject = "equal", data.NewMap("$length", []any{subject})
	case slices.Contains([]string{"min_length", "max_length", "pattern", "schema"}, operator):
		w.needs(v13, "the constraint "+operator)
	}
	return data.NewMap("$"+operator, append([]any{subject}, written...))
}

func allOf(expressions []any) any {
	switch len(expressions) {
	case 0:
		return nil
	case 1:
		return expressions[0]
	}
	return data.NewMap("$and", expressions)
}

func (w *writer) putValidators(m *data.Map, validators []any) {
	var written []any
	for _, validator := range validators {
		switch name, _, _ := values.CallOf(asMap(validator)); {
		case w.version == v13:
			written = append(written, w.clause(asMap(validator)))
		case name != values.ValidationPrefix+"_format":
			written = append(written, w.test(asMap(validator), "$value"))
		}
	}
	if w.version == v13 {
		data.Put(m, "constraints", written)
	} else if written != nil {
		m.Set("validation", allOf(written))
	}
}

// conditions writes the list of CONDITIONs under key.
func (w *writer) conditions(owner *data.Map, key string) any {
	if w.version == v20 {
		return allOf(each(owner, key, w.value))
	}
	return each(owner, key, w.conditionClause)
}

func (w *writer) conditionClause(condition *data.Map) any {
	name, arguments, _ := values.CallOf(condition)
	operator := strings.TrimPrefix(name, values.FunctionPrefix)
	if operator == "and" || operator == "or" || operator == "not" {
		return data.NewMap(operator, each(data.MapAt(condition, graph.CallKey), "arguments", w.conditionClause))
	}
	if len(arguments) == 2 {
		getter, path, _ := values.CallOf(asMap(arguments[0]))
		if getter == values.FunctionPrefix+"length" && operator == "equal" && len(path) == 1 {
			operator = "length"
			getter, path, _ = values.CallOf(asMap(path[0]))
		}
		if getter == values.FunctionPrefix+"get_attribute" && len(path) == 2 && literal(path[0]) == "SELF" && literal(path[1]) != "" {
			return data.NewMap(literal(path[1]), []any{data.NewMap(operator, w.value(asMap(arguments[1])))})
		}
	}
	w.needs(v20, "a condition that is an expression")
	return w.value(condition)
}

// wholeCandidate is the property under which a filter holds its conditions.
const wholeCandidate = "$node_filter"

// filter writes the FILTER in owner. start is the path from SELF to the candidate.
func (w *writer) filter(owner *data.Map, start ...any) any {
	if w.version == v20 {
		return w.filterExpression(owner, append([]any{"SELF"}, start...))
	}
	clauses := func(validators *data.Map) (written []any) {
		for name := range validators.All() {
			if name == wholeCandidate {
				w.needs(v20, "a filter that is an expression")
			}
			written = append(written, data.NewMap(name, each(validators, name, w.clause)))
		}
		return written
	}
	var capabilities []any
	for name, validators := range members(owner, "capabilityPropertyValidators") {
		if graph.Capabilities(w.definitions).Has(name) {
			name = w.typeName("capabilities", name)
		}
		if validators.Len() == 0 {
			capabilities = append(capabilities, name)
		} else {
			capabilities = append(capabilities, data.NewMap(name, data.NewMap("properties", clauses(validators))))
		}
	}
	m := &data.Map{}
	data.Put(m, "properties", clauses(data.MapAt(owner, graph.NodeTemplatePropertyValidatorsKey)))
	data.Put(m, "capabilities", capabilities)
	return m
}

func (w *writer) filterExpression(owner *data.Map, path []any) any {
	var tests []any
	add := func(validators *data.Map, path []any) {
		for name := range validators.All() {
			subject := data.NewMap("$get_property", append(slices.Clip(path), name))
			tests = append(tests, each(validators, name, func(v *data.Map) any { return w.test(v, subject) })...)
		}
	}
	add(data.MapAt(owner, graph.NodeTemplatePropertyValidatorsKey), path)
	for name, validators := range members(owner, "capabilityPropertyValidators") {
		if validators.Len() == 0 || graph.Capabilities(w.definitions).Has(name) {
			w.needs(v13, fmt.Sprintf("a filter that asks for the capability %q", name))
		}
		add(validators, append(slices.Clip(path), "CAPABILITY", name))
	}
	return allOf(tests)
}

func hasFilter(owner *data.Map) bool {
	return owner.Has(graph.NodeTemplatePropertyValidatorsKey) || owner.Has(graph.CapabilityPropertyValidatorsKey)
}
