package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

func isAutomatic(of entity, name string) bool {
	return (name == "tosca_name" || name == "tosca_id") && of.capability == ""
}

func (c *call) fromRuntime(of entity, name string) (any, bool) {
	if c.Runtime == nil || of.index == anyIndex {
		return nil, false
	}
	value, ok := c.Runtime.Attribute(of.export(), name)
	return c.searchedResult(of, value), ok
}

// attributeDefinition falls back on the property that the attribute reflects.
func (e *Evaluator) attributeDefinition(of entity, name string) *values.Definition {
	return e.types.Definition(cmp.Or(e.definition(of, graph.AttributesKey, name), e.definition(of, graph.PropertiesKey, name)))
}

// attribute returns what the running deployment says, else the template's
// value, unless a deployment that is not running yet would change that.
func (c *call) attribute(m member, keys []any) outcome {
	definition := c.attributeDefinition(m.owner, m.name)
	keys = c.withoutSoleIndex(m.name, definition, keys)
	if value, ok := c.fromRuntime(m.owner, m.name); ok {
		return c.descend(outcome{value: value, schema: schemaOf(definition)}, keys)
	}
	noun, value := "attribute", c.valueIn(c.holder(m.owner, "attributes", m.name), m.name)
	if isNull(value) {
		noun, value = "property", c.valueIn(c.holder(m.owner, "properties", m.name), m.name)
		if !isNull(value) {
			definition = c.types.Definition(c.definition(m.owner, graph.PropertiesKey, m.name))
		}
	}
	switch {
	case isNull(value) && isAutomatic(m.owner, m.name):
		return c.descend(automaticAttribute(m.owner, m.name), keys)
	case isNull(value), c.Runtime == nil && c.changesAtRunTime(m.owner, m.name):
		return c.descend(outcome{schema: schemaOf(definition), halt: awaitingAttribute(m.owner, m.name)}, keys)
	}
	return c.read(c.cellOf(m.owner, noun, m.name, value, definition), keys)
}

// withoutSoleIndex drops the 0 from [NODE, public_address, 0]. Some tools keep a list where TOSCA has
// one address, and templates for them index it. SELF gets no such pardon, as a template knows its own node's type.
func (c *call) withoutSoleIndex(name string, d *values.Definition, keys []any) []any {
	if len(keys) != 1 || keys[0] != any(int64(0)) || c.args[0] == any(self) || !strings.HasSuffix(name, "_address") || d == nil || d.Type != values.Builtin("string") {
		return keys
	}
	at := rangeOfCall(c.source)
	if !slices.ContainsFunc(c.warnings, func(p diag.Problem) bool { return p.Range == at }) {
		message := fmt.Sprintf("attribute %q is one address, not a list", name)
		c.warnings = append(c.warnings, diag.Problem{Severity: diag.Warning, Code: diag.CodeNonStandard, Message: message, Range: at, Hint: "remove the 0"})
	}
	return nil
}

// undeclaredAttribute returns the halt of a member that was not found, unless
// it is an attribute that the running deployment has all the same.
func (c *call) undeclaredAttribute(m member, keys []any) outcome {
	if c.name == "get_attribute" && m.presence == missing && m.owner.vertex != nil {
		if value, ok := c.fromRuntime(m.owner, m.name); ok {
			return c.descend(outcome{value: value}, keys)
		}
	}
	return halted(m.halt)
}

func automaticAttribute(of entity, name string) outcome {
	text := of.vertex.name()
	switch {
	case name == "tosca_name" && of.link != nil:
		text = cmp.Or(data.StringAt(of.link.properties, graph.TemplateKey), of.link.name)
	case name == "tosca_name":
	case of.link != nil || of.index == anyIndex:
		return outcome{schema: builtinSchema("string"), halt: awaitingAttribute(of, name)}
	case of.index == 0 && of.vertex.properties.Has(graph.ScaledWithKey):
		// It is the same instance as when the node has only one, and no count.
	case of.vertex.hasCount():
		text = fmt.Sprintf("%s_%d", text, of.index)
	}
	return outcome{value: text, schema: builtinSchema("string")}
}

// attributeKey names an attribute of a vertex, of one of its capabilities, or
// of its relationships of one name.
type attributeKey struct {
	vertex                        *vertex
	capability, requirement, name string
}

func attributeKeyOf(of entity, name string) attributeKey {
	key := attributeKey{vertex: of.vertex, capability: of.capability, name: name}
	if of.link != nil {
		key.requirement = of.link.name
	}
	return key
}

// changesAtRunTime reports whether an attribute is the state, or is where an
// operation stores an output.
func (e *Evaluator) changesAtRunTime(of entity, name string) bool {
	if name == "state" && of.capability == "" && e.holder(of, "properties", name) == nil {
		return true
	}
	if e.written == nil {
		e.written = map[attributeKey]bool{}
		for id, v := range graph.Vertexes(e.root, graph.NodeTemplate) {
			node := entity{vertex: e.vertex(id)}
			e.noteOutputs(node)
			if !graph.Properties(v).Has(graph.RequirementsKey) {
				continue
			}
			for _, node.link = range slices.Concat(node.vertex.links().edges, node.vertex.links().planned) {
				if node.link != nil {
					e.noteOutputs(node)
				}
			}
		}
	}
	return e.written[attributeKeyOf(of, name)]
}

func (e *Evaluator) noteOutputs(of entity) {
	for _, item := range graph.Interfaces(of.data()).All() {
		for _, section := range []string{"operations", "notifications"} {
			for _, operation := range data.MapAt(asValue(item), section).All() {
				for _, mapping := range graph.Outputs(asValue(operation)).All() {
					path, _ := mapping.([]any)
					e.noteOutput(of, path)
				}
			}
		}
	}
}

func (e *Evaluator) noteOutput(of entity, path []any) {
	if len(path) < 2 {
		return
	}
	c := &call{Evaluator: e, scope: &scope{context: context{self: of}}, name: "get_attribute", args: path}
	// The parser has reported a wrong path, so it needs no hint.
	hintsMade := e.hintsMade
	e.hintsMade = maxHints
	found, _, _ := c.members(path)
	e.hintsMade = hintsMade
	for _, m := range found {
		if m.presence == present {
			e.written[attributeKeyOf(m.owner, m.name)] = true
		}
	}
}

func (c *call) operationOutput() outcome {
	last := len(c.args) - 3
	// The path walker stops before a last step, so the interface's name is that.
	of, h := c.onlyEntity(c.args[:last+1])
	if h != nil {
		return halted(h)
	}
	interfaceName, operation, output := values.Text(c.args[last]), values.Text(c.args[last+1]), values.Text(c.args[last+2])
	written := data.MapAt(of.data(), graph.InterfacesKey, interfaceName)
	definitions := append(c.interfaceDefinitions(of, interfaceName), written)
	if len(definitions) == 1 && written == nil {
		return halted(c.lacks(faulty, of, "interface", interfaceName, "interfaces"))
	}
	var operations []string
	for _, definition := range definitions {
		operations = slices.Concat(operations, data.MapAt(definition, graph.OperationsKey).Keys(), data.MapAt(definition, graph.NotificationsKey).Keys())
	}
	if !slices.Contains(operations, operation) {
		return halted(c.fault(faulty, diag.CodeUnknownOperation, "interface %q of %s has no operation %q", interfaceName, of, operation).
			hinting(c.hint(operation, func() []string { return operations })))
	}
	if c.Runtime != nil && of.index != anyIndex {
		if value, ok := c.Runtime.OperationOutput(of.export(), interfaceName, operation, output); ok {
			return outcome{value: c.searchedResult(of, value)}
		}
	}
	return halted(awaitingAttribute(of, interfaceName+"."+operation+"."+output))
}

// onlyEntity returns the one entity that all but the last step of a path lead to.
func (c *call) onlyEntity(path []any) (entity, *halt) {
	var r route
	var h *halt
	if path[0] != any(host) {
		h = c.start(&r, path)
	} else if h = c.needSelf(host); h == nil {
		var first entity
		if first, _, h = c.host(c.self.node()); h == nil && first.vertex == nil {
			h = c.noHostHas(path[1:])
		} else if h == nil {
			h = c.follow(&r, first, path[1:])
		}
	}
	switch {
	case h != nil:
		return entity{}, h
	case r.several || len(r.stops[0].rest) != 1:
		return entity{}, c.fault(faulty, diag.CodeInvalidArgument, "it takes one node or relationship, then an interface, an operation and an output")
	}
	found := r.stops[0].at
	if found.capability = ""; found.link == nil && found.typeName() == "" {
		return entity{}, &halt{gravity: reported}
	}
	return found, nil
}
