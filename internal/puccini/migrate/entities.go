package migrate

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// section migrates the values under one key of old, without the unset ones.
func (m *migration) section(migrated, old, definition *data.Map, key string) {
	entries := &data.Map{}
	for name, value := range data.MapAt(old, key).All() {
		m.define(definition, key, name, value)
		if !isUnset(value) {
			entries.Set(name, m.value(value, nil))
		}
	}
	data.Put(migrated, key, entries)
}

// entity migrates anything with types, values and interfaces. The caller sees
// to the handled keys. owner is the name of the node that it belongs to.
func (m *migration) entity(old *data.Map, family, owner string, handled ...string) (migrated, definition *data.Map) {
	migrated, definition = m.typed(old, family)
	m.section(migrated, old, definition, "properties")
	m.section(migrated, old, definition, "attributes")
	place := operationPlace{owner, family == "relationships"}
	interfaces := &data.Map{}
	for name, item := range graph.Interfaces(old).All() {
		data.Put(interfaces, name, m.interfaceOf(asMap(item), within(definition, "interfaces", name), place))
	}
	data.Put(migrated, graph.InterfacesKey, interfaces)
	return keepRest(migrated, old, append(handled, "properties", "attributes", "interfaces", "location")...), definition
}

// interfaceOf returns nil for an interface that is only declared.
func (m *migration) interfaceOf(old, definition *data.Map, place operationPlace) *data.Map {
	migrated, typeDefinition := m.typed(old, "interfaces")
	data.Put(definition, graph.TypeKey, migrated.Get(graph.TypeKey))
	bare := migrated.Len()
	m.section(migrated, old, definition, "inputs")
	for _, section := range []string{"operations", "notifications"} {
		operations := &data.Map{}
		for name, item := range data.MapAt(old, section).All() {
			within(typeDefinition, section, name)
			data.Put(operations, name, m.operation(asMap(item), within(definition, section, name), place))
		}
		data.Put(migrated, section, operations)
	}
	if migrated.Len() == bare {
		return nil
	}
	return migrated
}

type operationPlace struct {
	node           string
	onRelationship bool
}

// mapping returns where an operation's output is stored, as a plain path.
func (p operationPlace) mapping(old any) []any {
	path, _ := old.([]any)
	path = slices.Clone(path)
	for _, step := range data.ListAt(asMap(old), graph.ListKey) {
		path = append(path, asMap(step).Get(graph.PrimitiveKey))
	}
	if len(path) > 0 {
		path[0] = p.keyword(path[0])
	}
	return path
}

// keyword undoes Puccini's naming of the node, for which it uses a call if that is the target.
func (p operationPlace) keyword(name any) any {
	switch {
	case name == "SELF" || name == "SOURCE" || name == "TARGET":
		return name
	case !p.onRelationship:
		return "SELF"
	case name == p.node:
		return "SOURCE"
	}
	return "TARGET"
}

func (m *migration) operation(old, definition *data.Map, place operationPlace) *data.Map {
	migrated := &data.Map{}
	data.Put(migrated, graph.ImplementationKey, old.Get(graph.ImplementationKey))
	m.section(migrated, old, definition, "inputs")
	outputs := &data.Map{}
	for name, item := range graph.Outputs(old).All() {
		data.Put(outputs, name, place.mapping(item))
	}
	data.Put(migrated, graph.OutputsKey, outputs)
	if migrated.Len() == 0 {
		return nil
	}
	if timeout, _ := data.IntAt(old, graph.TimeoutKey); timeout > 0 {
		migrated.Set(graph.TimeoutKey, int64(timeout))
	}
	return keepRest(migrated, old, "inputs", "outputs", "timeout")
}

func (m *migration) node(old *data.Map) *data.Map {
	name := graph.Name(old)
	node, definition := m.entity(old, "nodes", name, "capabilities", "requirements", "artifacts", "nodeIndex")
	for capability, item := range graph.Capabilities(old).All() {
		within(node, "capabilities").Set(capability, m.capability(asMap(item), within(definition, "capabilities", capability)))
	}
	var requirements []any
	for _, item := range graph.Requirements(old) {
		requirements = append(requirements, m.requirement(asMap(item), name))
	}
	data.Put(node, graph.RequirementsKey, requirements)
	for artifactName, item := range data.MapAt(old, graph.ArtifactsKey).All() {
		artifact, _ := m.entity(asMap(item), "artifacts", name, "credential")
		if credential := asMap(item).Get(graph.CredentialKey); !isUnset(credential) {
			artifact.Set(graph.CredentialKey, m.value(credential, nil))
		}
		within(node, "artifacts").Set(artifactName, artifact)
	}
	return node
}

// capability defines the values on the node's type, which may refine them.
func (m *migration) capability(old, definition *data.Map) *data.Map {
	const least, most = "minRelationshipCount", "maxRelationshipCount"
	migrated, _ := m.typed(old, "capabilities")
	data.Put(definition, graph.TypeKey, migrated.Get(graph.TypeKey))
	m.section(migrated, old, definition, "properties")
	m.section(migrated, old, definition, "attributes")
	if !m.hasQuirk("capabilities.occurrences.permissive") {
		if count, _ := data.IntAt(old, least); count > 0 {
			migrated.Set(least, int64(count))
		}
		if count, ok := data.IntAt(old, most); ok && count >= 0 {
			migrated.Set(most, int64(count))
		}
	}
	return keepRest(migrated, old, "properties", "attributes", "location", least, most)
}

func (m *migration) requirement(old *data.Map, node string) *data.Map {
	const onNode, onCapabilities = "nodeTemplatePropertyValidators", "capabilityPropertyValidators"
	migrated := keepRest(data.NewMap(graph.NameKey, old.Get(graph.NameKey)), old, onNode, onCapabilities, "relationship", "location")
	data.Put(migrated, onNode, m.filter(data.MapAt(old, onNode)))
	for name, filter := range data.MapAt(old, onCapabilities).All() {
		within(migrated, onCapabilities).Set(name, m.filter(asMap(filter)))
	}
	relationship, _ := m.entity(data.MapAt(old, graph.RelationshipKey), "relationships", node)
	data.Put(migrated, graph.RelationshipKey, relationship)
	return migrated
}
