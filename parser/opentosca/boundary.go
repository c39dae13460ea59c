package opentosca

import (
	"cmp"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// boundary is what a service template offers to others.
type boundary struct {
	service *element
	// substitutes is nil unless the template can take the place of a node.
	substitutes                *entityType
	requirements, capabilities data.Ordered[end]
}

func (t *translator) readBoundary(service *element) *boundary {
	b, definitions := &boundary{service: service}, service.First("BoundaryDefinitions")
	// The topology is whole without the type that it can stand in for.
	if refersBy(service, "substitutableNodeType") {
		if typ := t.typeNamed("NodeType", service, "substitutableNodeType", diag.Warning); typ.element != nil {
			b.substitutes = typ
		}
	}
	for e := range definitions.All("Requirements", "Requirement") {
		if named := t.endNamed(e, "ref", diag.Warning); named.isRequirement {
			named.port.isExposed = true
			b.requirements.Set(cmp.Or(e.Attribute("name"), named.port.name), named)
		}
	}
	for e := range definitions.All("Capabilities", "Capability") {
		if named := t.endNamed(e, "ref", diag.Warning); named.port != nil && !named.isRequirement {
			b.capabilities.Set(cmp.Or(e.Attribute("name"), named.port.name), named)
		}
	}
	t.readPolicies(definitions, nil)
	t.readPolicies(service.First("TopologyTemplate"), nil)
	return b
}

func (t *translator) writeSubstitution(b *boundary) *node {
	if b.substitutes == nil {
		return nil
	}
	mappings := func(exposed *data.Ordered[end], ports func(*entityType) *data.Ordered[*port]) *node {
		m := mapOf()
		for name, inner := range exposed.All() {
			if inherited(b.substitutes, name, ports) == nil {
				t.Warnf(inner.element, diag.CodeUnmapped, "the boundary offers this as %q, which the type %q does not have", name, b.substitutes.name.Local)
				continue
			}
			add(m, textAt(name, inner.element, "name"), listOf(inner.node.id, inner.port.name))
		}
		return m
	}
	return mapOf(
		"node_type", textAt(b.substitutes.cloutName, b.service, "substitutableNodeType"),
		"capabilities", mappings(&b.capabilities, capabilitiesOf),
		"requirements", mappings(&b.requirements, requirementsOf),
	)
}

// writeOutputs makes an output of each of the boundary's properties that has a value or a mapping.
func (t *translator) writeOutputs(service *element) *node {
	outputs, definitions := &data.Ordered[*node]{}, service.First("BoundaryDefinitions")
	for _, key := range keysIn(definitions) {
		if input := inputNamed(key); input != "" {
			t.noteValue(&property{dataType: new("string")}, key)
			outputs.Set(key.Name.Local, placed(mapOf("value", callOf("get_input", key.ContentAt(), input)), key.At))
		} else if key.Content() != "" {
			outputs.Set(key.Name.Local, placed(mapOf("value", key.Content()), key.At))
		}
	}
	for e := range definitions.All("Properties", "PropertyMappings", "PropertyMapping") {
		name, value := lastStep(e.Attribute("serviceTemplatePropertyRef")), t.mappedValue(e)
		if name == "" || value == nil {
			t.Warnf(e, diag.CodeUnknownProperty, "this mapping names no property of the topology, and gives no output")
			continue
		}
		outputs.Set(name, placed(mapOf("value", value), e.At))
	}
	return mapFrom(outputs)
}

// mappedValue reads a path to a property, or OpenTOSCA's concat('text', NODE.Properties.NAME). It may be nil.
func (t *translator) mappedValue(mapping *element) *node {
	written, at := mapping.Attribute("targetPropertyRef"), mapping.AttributeAt("targetPropertyRef")
	read := func(id, name string) *node {
		named := t.ends[id]
		switch {
		case named.node == nil || named.isRequirement:
			return nil
		case named.port != nil && named.port.typ.property(name) != nil:
			return callOf("get_property", at, named.node.id, named.port.name, name)
		case named.node.hasValue(name) && !named.node.isSetInARun(name):
			return callOf("get_property", at, id, name)
		case named.node.typ.property(name) != nil || named.node.written[name]:
			return callOf("get_attribute", at, id, name)
		}
		return nil
	}
	arguments, isConcat := argumentsOf("concat", written)
	if !isConcat {
		return read(mapping.Attribute("targetObjectRef"), lastStep(written))
	}
	var parts []any
	for _, argument := range arguments {
		id, name, _ := strings.Cut(argument, ".Properties.")
		if literal, isLiteral := stringLiteral(argument); isLiteral {
			parts = append(parts, literal)
		} else if value := read(id, name); value != nil {
			parts = append(parts, value)
		} else {
			return nil
		}
	}
	return callOf("concat", at, parts...)
}

// addExportedOperations makes a workflow of each node's operation that the boundary offers. A plan is one already.
func (t *translator) addExportedOperations(service *element, workflows *data.Ordered[*node]) {
	for e := range service.All("BoundaryDefinitions", "Interfaces", "Interface", "Operation", "NodeOperation") {
		n := t.endNamed(e, "nodeRef", diag.Warning).node
		if n == nil {
			continue
		}
		op := n.implementedAs(e.Attribute("interfaceName"), e.Attribute("operationName"))
		if op == nil {
			t.Warnf(e, diag.CodeUnknownOperation, "node %q does not implement the operation %q", n.id, e.Attribute("operationName"))
			continue
		}
		name := unusedName(cmp.Or(e.Parent.Attribute("name"), op.name), func(name string) bool { return workflows.Has(name) || isLifecycleWorkflow(name) })
		step := mapOf("target", n.id, "activities", listOf(mapOf("call_operation", op.interfaceName+"."+op.name)))
		workflows.Set(name, placed(mapOf("steps", mapOf(op.name, step)), e.At))
	}
}
