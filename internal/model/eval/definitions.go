package eval

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

type sectionKey struct{ family, typeName, section string }

// inherited returns the definition of a member in the nearest of a type and its
// ancestors that has one, or nil. A type may have as many ancestors as members,
// so its section is gathered once.
func (e *Evaluator) inherited(family, typeName, section, name string) *data.Map {
	key := sectionKey{family, typeName, section}
	members, known := e.sections[key]
	if !known {
		for definition := range graph.Ancestry(e.definitions, family, typeName) {
			for name, member := range data.MapAt(definition, section).All() {
				if members[name] == nil {
					remember(&members, name, asValue(member))
				}
			}
		}
		remember(&e.sections, key, members)
	}
	return members[name]
}

// definition returns the definition of an entity's member, such as
// ("properties", "port"), or nil.
func (e *Evaluator) definition(of entity, section, name string) *data.Map {
	if of.capability != "" && of.link == nil {
		refined := e.inherited("nodes", of.node().typeName(), "capabilities", of.capability)
		if definition := data.MapAt(refined, section, name); definition != nil {
			return definition
		}
	}
	own := e.inherited(of.family(), of.typeName(), section, name)
	if of.link == nil || section != graph.PropertiesKey && section != graph.AttributesKey {
		return own
	}
	requirement := e.inherited("nodes", of.node().typeName(), graph.RequirementsKey, of.link.name)
	refined := data.MapAt(requirement, section, name)
	switch {
	case refined == nil:
		return own
	case own == e.inherited(of.family(), data.StringAt(requirement, graph.RelationshipKey), section, name):
		return refined
	}
	// The relationship has a derived type that refines it too.
	both := own.Clone()
	both.Set(graph.ValidatorsKey, slices.Concat(data.ListAt(own, graph.ValidatorsKey), data.ListAt(refined, graph.ValidatorsKey)))
	return both
}

// memberNames lists what an entity has, or its type declares, in some sections.
func (e *Evaluator) memberNames(of entity, sections ...string) []string {
	var names []string
	for _, section := range sections {
		names = append(names, data.MapAt(of.data(), section).Keys()...)
		for definition := range graph.Ancestry(e.definitions, of.family(), of.typeName()) {
			names = append(names, data.MapAt(definition, section).Keys()...)
		}
	}
	return names
}

// interfaceMember returns the definition at a path in one of an entity's
// interfaces, such as ("operations", "create"), or nil.
func (e *Evaluator) interfaceMember(of entity, interfaceName string, path ...string) *data.Map {
	for _, definition := range e.interfaceDefinitions(of, interfaceName) {
		if found := data.MapAt(definition, path...); found != nil {
			return found
		}
	}
	return nil
}

// interfaceDefinitions returns all that define one of an entity's interfaces, nearest first.
func (e *Evaluator) interfaceDefinitions(of entity, name string) []*data.Map {
	var found []*data.Map
	typeName := graph.TypeName(data.MapAt(of.data(), graph.InterfacesKey, name))
	add := func(definition *data.Map) {
		if definition != nil {
			found = append(found, definition)
		}
		if typeName == "" {
			typeName = graph.TypeName(definition)
		}
	}
	if of.link != nil {
		add(data.MapAt(e.definition(of.node(), graph.RequirementsKey, of.link.name), graph.InterfacesKey, name))
	}
	add(e.definition(of, graph.InterfacesKey, name))
	for definition := range graph.Ancestry(e.definitions, graph.InterfacesKey, typeName) {
		add(definition)
	}
	return found
}

// inputDefinition returns the definition of an input of an operation or a notification.
func (e *Evaluator) inputDefinition(of entity, interfaceName, section, operation, name string) *data.Map {
	if own := e.interfaceMember(of, interfaceName, section, operation, "inputs", name); own != nil {
		return own
	}
	return e.interfaceMember(of, interfaceName, "inputs", name)
}
