package lsp

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// Value offers what fits the part of a value where the cursor is.
func (x *index) Value(n *yamltree.Node, s *values.Schema) {
	if len(x.path) == 0 {
		return
	}
	if x.IsAt(n) {
		x.Offer(func() []symbol { return constantsOf(s) })
		return
	}
	if name, function, arguments := x.scope.Call(n); name != nil {
		// The arguments come here by themselves.
		x.offerCall(name, function, arguments)
		return
	}
	for key, value := range n.Entries() {
		if x.IsAt(key) {
			x.Offer(func() []symbol { return fieldsOf(s) })
			if n.Len() == 1 {
				x.Offer(x.scope.Functions)
			}
		}
		if s != nil && s.Type != nil && s.Type.Fields.Has(key.Text) {
			x.Value(value, &s.Type.Fields.Get(key.Text).Schema)
		} else {
			x.Value(value, s.EntrySchema())
		}
	}
	if n.Kind == yamltree.List {
		for _, item := range n.Items {
			x.Value(item, s.EntrySchema())
		}
	}
}

// constantsOf returns the values of a schema that has few.
func constantsOf(s *values.Schema) (symbols []symbol) {
	if s == nil || s.Type == nil {
		return nil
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
		_, isText := plain.(string)
		symbols = append(symbols, symbol{Kind: "value", Name: values.Text(plain), IsBare: !isText})
	}
	return symbols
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

// offerCall offers functions for a call's name, and the names that its arguments refer to.
func (x *index) offerCall(name *yamltree.Node, function string, arguments []*yamltree.Node) {
	if x.IsAt(name) {
		x.Offer(x.scope.Functions)
		x.Mean(func() (symbol, bool) { return x.scope.Function(name) })
	}
	at := slices.IndexFunc(arguments, x.IsAt)
	if at < 0 {
		return
	}
	var before []string
	for _, argument := range arguments[:at] {
		before = append(before, argument.Text)
	}
	// A workflow's inputs are known only while it is being read.
	workflowInputs, _ := x.scope.Inputs()
	x.Offer(func() []symbol {
		switch {
		case function == "get_input":
			_, inputs := x.scope.Inputs()
			return slices.Concat(inside(workflowInputs, before), inside(inputs, before))
		case !slices.Contains([]string{"get_property", "get_attribute", "get_artifact", "get_operation_output"}, function):
			return nil
		case at > 0:
			return x.onPath(function, x.entityNamed(before[0]), before[1:])
		case x.scope.HasDollarCalls():
			return append(keywords("SELF", "SOURCE", "TARGET"), x.scope.Nodes()...)
		}
		return append(keywords("SELF", "SOURCE", "TARGET", "HOST"), x.scope.Nodes()...)
	})
}

func keywords(names ...string) (symbols []symbol) {
	for _, name := range names {
		symbols = append(symbols, symbol{Kind: "keyword", Name: name})
	}
	return symbols
}

// entityNamed returns the node or the type that a path starts from, where that needs no resolution.
func (x *index) entityNamed(name string) symbol {
	node := symbolNamed(x.scope.Nodes(), name)
	isInRelationship := slices.ContainsFunc(x.path, func(n *yamltree.Node) bool { return slices.Contains(x.path, n.Get("relationship")) })
	if node.Name != "" || name != "SELF" || isInRelationship {
		return node
	}
	for _, s := range slices.Concat(x.scope.Nodes(), x.scope.Types()) {
		if x.isInside(s) {
			return s
		}
	}
	return symbol{}
}

// onPath returns the names that may follow some steps into an entity.
func (x *index) onPath(function string, entity symbol, steps []string) []symbol {
	switch {
	case function == "get_artifact" && len(steps) == 0:
		return entity.Members("artifact")
	case function == "get_operation_output" && len(steps) == 0:
		return entity.Members("interface")
	case function == "get_operation_output" && len(steps) == 1:
		return symbolNamed(entity.Members("interface"), steps[0]).Members("operation")
	case function == "get_property" || function == "get_attribute":
		return append(valuesOf(function, entity, steps), x.inCapability(function, entity.Members("capability"), steps)...)
	}
	return nil
}

func (x *index) inCapability(function string, capabilities []symbol, steps []string) []symbol {
	if x.scope.HasDollarCalls() {
		if len(steps) == 0 {
			return keywords("CAPABILITY", "RELATIONSHIP")
		}
		if steps[0] != "CAPABILITY" {
			return nil
		}
		steps = steps[1:]
	}
	if len(steps) == 0 {
		return capabilities
	}
	return valuesOf(function, symbolNamed(capabilities, steps[0]), steps[1:])
}

func valuesOf(function string, holder symbol, steps []string) (symbols []symbol) {
	if function == "get_attribute" {
		symbols = inside(holder.Members("attribute"), steps)
	}
	return append(symbols, inside(holder.Members("property"), steps)...)
}

// inside returns the symbols, or the fields of the record that steps lead to from them.
func inside(symbols []symbol, steps []string) []symbol {
	for _, step := range steps {
		d := symbolNamed(symbols, step).Definition
		if d == nil {
			return nil
		}
		symbols = fieldsOf(&d.Schema)
	}
	return symbols
}
