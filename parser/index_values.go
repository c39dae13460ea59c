package parser

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// offerValue offers what fits the part of a value where the cursor is.
func (x *index) offerValue(n *node, s *values.Schema) {
	if x == nil || len(x.path) == 0 || n == nil {
		return
	}
	if x.isAt(n) {
		x.offer(n, func() { x.chooseConstants(s) })
		return
	}
	if name := x.file.callName(n); name != nil {
		// The arguments come here by themselves.
		x.offerCall(name, argumentsOf(n))
		return
	}
	var record *definitions
	if s != nil && s.Type != nil {
		record = s.Type.Fields
	}
	for key, value := range n.Entries() {
		offerMembers(x, key, "property", record)
		if n.Len() == 1 {
			x.offer(key, x.chooseFunctions)
		}
		if field := record.Get(key.Text); field != nil {
			x.offerValue(value, &field.Schema)
		} else {
			x.offerValue(value, s.EntrySchema())
		}
	}
	if n.Kind == yamltree.List {
		for _, item := range n.Items {
			x.offerValue(item, s.EntrySchema())
		}
	}
}

// chooseConstants adds the values of a schema that has few.
func (x *index) chooseConstants(s *values.Schema) {
	if s == nil || s.Type == nil {
		return
	}
	var constants []any
	if s.Type.Kind == values.Boolean {
		constants = []any{true, false}
	}
	// The last list is the most refined one.
	for _, validator := range slices.Concat(s.Type.Validators, s.Validators) {
		if valid := validValues(validator); valid != nil {
			constants = valid
		}
	}
	for _, plain := range constants {
		x.choice("value", values.Text(plain), constant{plain})
	}
}

// validValues returns the values that a valid_values constraint lists, and nil for any other validator.
func validValues(validator *values.Value) (valid []any) {
	name, arguments, _ := values.CallOf(validator)
	if !strings.HasSuffix(name, ".valid_values") {
		return nil
	}
	for _, argument := range arguments {
		value, _ := argument.(*values.Value)
		plain, ok := values.Plain(value)
		if list, isList := plain.([]any); ok && isList {
			valid = append(valid, list...)
		} else if ok {
			valid = append(valid, plain)
		}
	}
	return valid
}

func (x *index) chooseFunctions() {
	f, names, prefix := x.file, simpleFunctions(), ""
	if f.dialect.dollarCalls {
		names, prefix = f.functionNames(), "$"
	}
	for _, name := range names {
		x.choice("function", prefix+name, f.findFunction(name))
	}
}

// offerCall offers functions for a call's name, and the names that its arguments refer to.
func (x *index) offerCall(name *node, arguments []*node) {
	f := x.file
	x.offer(name, func() {
		x.chooseFunctions()
		if fn := f.findFunction(f.functionName(name)); fn != nil {
			x.mean("function", name.Text, fn)
		}
	})
	at := slices.IndexFunc(arguments, x.isAt)
	if at < 0 {
		return
	}
	// A workflow's inputs are known only while it is being read.
	var workflowInputs *definitions
	if f.topology != nil {
		workflowInputs = f.topology.workflowInputs
	}
	x.offer(arguments[at], func() {
		top, before := f.topology, texts(arguments[:at])
		if top == nil {
			top = &topology{}
		}
		switch function := f.functionName(name); {
		case function == "get_input":
			x.chooseInside("input", workflowInputs, before)
			x.chooseInside("input", top.inputs, before)
		case !slices.Contains([]string{"get_property", "get_attribute", "get_artifact", "get_operation_output"}, function):
		case at == 0:
			for _, keyword := range []string{"SELF", "SOURCE", "TARGET", "HOST"} {
				if keyword != "HOST" || !f.dialect.dollarCalls {
					x.choice("keyword", keyword, nil)
				}
			}
			chooseAmong(x, "node", &top.nodes)
		default:
			x.chooseOnPath(function, x.typeOfEntity(top, before[0]).complete().inherited(), before[1:])
		}
	})
}

// typeOfEntity returns the type of the node that a path starts from, where that needs no resolution.
func (x *index) typeOfEntity(top *topology, name string) *entityType {
	if template := top.nodes.Get(name); template != nil {
		return template.typ
	}
	isInRelationship := slices.ContainsFunc(x.path, func(n *node) bool { return slices.Contains(x.path, n.Get("relationship")) })
	if name != "SELF" || isInRelationship {
		return nil
	}
	for _, template := range top.nodes.All() {
		if slices.Contains(x.path, template.body) {
			return template.typ
		}
	}
	for _, t := range x.file.types {
		if slices.Contains(x.path, t.body) {
			return t
		}
	}
	return nil
}

// chooseOnPath adds the names that may follow some steps into an entity.
func (x *index) chooseOnPath(function string, entity *members, steps []string) {
	chooseValues := func(properties, attributes *definitions, steps []string) {
		if function == "get_attribute" {
			x.chooseInside("attribute", attributes, steps)
		}
		x.chooseInside("property", properties, steps)
	}
	switch {
	case function == "get_artifact" && len(steps) == 0:
		chooseAmong(x, "artifact", entity.artifacts)
	case function == "get_operation_output" && len(steps) == 0:
		chooseAmong(x, "interface", entity.interfaces)
	case function == "get_operation_output" && len(steps) == 1 && entity.interfaces.Has(steps[0]):
		chooseAmong(x, "operation", entity.interfaces.Get(steps[0]).operations)
	case function == "get_property" || function == "get_attribute":
		chooseValues(entity.properties, entity.attributes, steps)
		x.chooseInCapability(entity.capabilities, steps, chooseValues)
	}
}

func (x *index) chooseInCapability(capabilities *data.Ordered[*capabilityDef], steps []string, chooseValues func(_, _ *definitions, steps []string)) {
	if x.file.dialect.dollarCalls {
		if len(steps) == 0 {
			x.choice("keyword", "CAPABILITY", nil)
			x.choice("keyword", "RELATIONSHIP", nil)
		}
		if len(steps) == 0 || steps[0] != "CAPABILITY" {
			return
		}
		steps = steps[1:]
	}
	if len(steps) == 0 {
		chooseAmong(x, "capability", capabilities)
	} else if c := capabilities.Get(steps[0]); c != nil {
		chooseValues(c.properties, c.attributes, steps[1:])
	}
}

// chooseInside adds the definitions, or the fields of the record that steps lead to from them.
func (x *index) chooseInside(kind string, defs *definitions, steps []string) {
	for _, step := range steps {
		d := defs.Get(step)
		if d == nil || d.Type == nil {
			return
		}
		kind, defs = "property", d.Type.Fields
	}
	chooseAmong(x, kind, defs)
}
