package opentosca

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
)

// This file reports what is misspelt, misplaced or not supported in the entry file, and so would be lost.

// definitionKinds are the elements that TOSCA 1.0 has in Definitions.
var definitionKinds = []string{
	"ServiceTemplate", "NodeType", "NodeTypeImplementation", "RelationshipType", "RelationshipTypeImplementation", "RequirementType",
	"CapabilityType", "ArtifactType", "ArtifactTemplate", "PolicyType", "PolicyTemplate", "Import", "Types", "Extensions", "documentation",
}

// templateAttributes are the optional attributes of the elements in a service template.
var templateAttributes = []string{"minInstances", "maxInstances", "artifactRef", "policyRef", "substitutableNodeType"}

func (t *translator) warnOfUnknownDefinitions(root *element) {
	for _, e := range root.Children {
		if name := e.Name.Local; e.Name.Space == toscaNamespace && !slices.Contains(definitionKinds, name) {
			t.Warnf(e, diag.CodeUnknownKey, "this %s is not a definition of TOSCA 1.0, and is not read", name).Hint(spell.Hint(name, definitionKinds))
		}
	}
}

func (t *translator) warnOfUnread(e *element) {
	for _, a := range e.Attributes {
		if name := a.Name.Local; a.Name.Space == "" && !slices.Contains(templateAttributes, name) {
			if hint := spell.Hint(name, templateAttributes); hint != "" {
				t.warnOfAttribute(e, name, hint)
			}
		}
	}
	for _, child := range e.Children {
		// An extension beside the nodes is a part of the topology. Elsewhere it only adorns one.
		counts := child.Name.Space == toscaNamespace || e.Name.Local == "TopologyTemplate"
		switch name := child.Name.Local; {
		case name == "Properties":
			t.warnOfValuesInAttributes(child)
		case slices.Contains([]string{"documentation", "Plans", "Interfaces"}, name):
		case child.IsRead:
			t.warnOfUnread(child)
		case counts && e.Name.Local != "Policy" && (len(child.Children) > 0 || len(child.Attributes) > 0):
			t.Warnf(child, diag.CodeUnknownKey, "this %s is not read, and has no effect on the %s", name, e.Name.Local)
		}
	}
}

// warnOfValuesInAttributes is for properties that a schema defines, which may put values there.
func (t *translator) warnOfValuesInAttributes(properties *element) {
	for _, wrapper := range properties.Children {
		for _, a := range wrapper.Attributes {
			if a.Name.Space == "" && a.Name.Local != "xmlns" {
				t.warnOfAttribute(wrapper, a.Name.Local, "write a property as an element")
			}
		}
	}
}

func (t *translator) warnOfAttribute(e *element, name, hint string) {
	message := `the attribute "` + name + `" is not read, and has no effect on the ` + e.Name.Local
	t.Add(diag.Problem{Severity: diag.Warning, Code: diag.CodeUnknownKey, Range: e.AttributeAt(name), Message: message, Hint: hint})
}
