// Package normal is a checked service template, free of TOSCA's versions and
// notations: names are resolved, defaults filled in and types flattened.
//
// It is plain, ordered data. Equal parts may be one pointer, so nothing here
// is changed once the parser returns it. A *data.Map named for properties,
// attributes or inputs maps names to *values.Value.
package normal

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// Template is a whole service template.
type Template struct {
	Description     string
	Metadata        *data.Map
	Inputs, Outputs *data.Map
	// Definitions is the table of the types in use, as a Clout holds it.
	Definitions *data.Map
	Nodes       []*Node
	// Relationships are the relationship templates that no requirement uses.
	Relationships []*Relationship
	Groups        []*Group
	Policies      []*Policy
	Workflows     []*Workflow
	Substitution  *Substitution
	Scripts       []Script
	// Files are the contents that travel with the template, by digest.
	Files *data.Ordered[[]byte]
}

// Flavour is one way to deploy a VNF. Its types, scripts and files are those of the template that has it.
type Flavour struct {
	// ID is the flavour_id that selects it, or "" if it does not say.
	ID string
	// Template is nil if there is a Fault, which is an error once the flavour is selected.
	Template *Template
	Fault    *diag.Problem
}

// Script is JavaScript that the template brings, under its dotted name.
type Script struct {
	Name, Source string
	Range        diag.Range
}

// Type is a type's name in the table of definitions, and its ancestry.
type Type struct {
	Name   string
	Parent *Type
}

// Entity is what all typed things have. Type is nil where it is unknown,
// which has then been reported.
type Entity struct {
	Name, Description      string
	Metadata               *data.Map
	Type                   *Type
	Properties, Attributes *data.Map
	Range                  diag.Range
}

// Node is a node template.
type Node struct {
	Entity
	Directives []string
	Count      *values.Value
	// CountBounds are those of a Count that is computed, if it has any.
	CountBounds  *Bounds
	Capabilities []*Capability
	Requirements []*Requirement
	Interfaces   []*Interface
	Artifacts    []*Artifact
	// Workflows are its own, as a Clout holds them.
	Workflows *data.Map
	Filter    Filter
	// Flavours are those of a VNF, of which its flavour_id selects one.
	Flavours []*Flavour
}

// Unbounded is the Max of a Bounds that has none.
const Unbounded = -1

// Bounds is how many times something must and may occur.
type Bounds struct {
	Min, Max int
}

// Capability is a capability of a node template.
type Capability struct {
	Entity
	Relationships Bounds
	// SoftMinimum is set where the minimum is only sought.
	SoftMinimum                              bool
	ValidSourceTypes, ValidRelationshipTypes []string
	Directives                               []string
}

// Requirement is one requirement of a node template, with its definition merged in.
type Requirement struct {
	Name                       string
	Node, NodeType             string
	Capability, CapabilityType string
	TargetIndex, Count         *values.Value
	// Implicit is set where the type demands it and the template does not assign it.
	Optional, Implicit bool
	Filter             Filter
	Allocation         *data.Map
	Directives         []string
	Relationship       *Relationship
	Range              diag.Range
}

// Relationship is what a requirement's edges will hold. Its Name is that of
// the relationship template, if there is one.
type Relationship struct {
	Entity
	Interfaces []*Interface
	// Workflows are its own weavings, as a Clout holds them.
	Workflows *data.Map
}

// Filter is what a node must satisfy: all of its clauses.
type Filter []Clause

// Clause tests one property of a node, or of the capability with the given
// name or type. Without a Property, Test is a condition on the whole candidate;
// without a Test either, the capability only has to be there.
type Clause struct {
	Capability, Property string
	Test                 *values.Value
}

// Interface holds the operations and notifications that have an
// implementation or an assignment.
type Interface struct {
	Name                      string
	Type                      *Type
	Inputs                    *data.Map
	Operations, Notifications []*Operation
}

// Operation is an operation or a notification.
type Operation struct {
	Name, Description string
	Implementation    *Implementation
	Inputs            *data.Map
	// Outputs maps each output to the path of the attribute that stores it.
	Outputs *data.Map
	Range   diag.Range
}

// Implementation is what runs for an operation.
type Implementation struct {
	Primary      *File
	Dependencies []*File
	// Companions are the folders that travel because of where the Primary lies.
	Companions []*File
	// Timeout is in seconds, and 0 where there is none.
	Timeout int
	Host    string
}

// File is a script or an artifact's content. Only its Name is always known.
type File struct {
	Name, SourcePath, Digest string
	// Computed is the call that gives an artifact's file. Name is then the artifact's,
	// and SourcePath what goes before the call's result.
	Computed     *values.Value
	Repository   string
	Credential   *values.Value
	Artifact     string
	ArtifactType *Type
	// Properties are those of an artifact that is defined inside an operation.
	Properties *data.Map
	// IsFolder says that the Digest is of a list of files.
	IsFolder bool
	// A checksum is kept only for a file that has not been read, and so not verified.
	ChecksumAlgorithm, Checksum string
}

// Artifact is an artifact of a node template.
type Artifact struct {
	Entity
	File                        *File
	TargetPath, Version         string
	ChecksumAlgorithm, Checksum string
}

// Group is a group of node templates.
type Group struct {
	Entity
	Interfaces []*Interface
	Members    []string
}

// Target names a node template or a group. The zero Target names nothing.
type Target struct {
	Name    string
	IsGroup bool
}

// Policy is a policy, with its type's triggers and its own.
type Policy struct {
	Entity
	Targets  []Target
	Triggers []*Trigger
}

// Trigger is a policy's answer to an event.
type Trigger struct {
	Name, Description, Event      string
	Start, End                    *values.Value
	Node, Requirement, Capability string
	Condition                     []*values.Value
	Period                        *values.Value
	Evaluations                   int
	Method                        string
	Action                        []*Activity
	Range                         diag.Range
}

// Substitution says how the template implements a node type.
type Substitution struct {
	Type   *Type
	Filter Filter
	// Inputs and Outputs map the type's properties and attributes to the topology's.
	Inputs, Outputs *data.Map
	Constants       *data.Map
	// Capabilities holds the properties and attributes of capabilities that are not mapped.
	Capabilities []*Capability
	Pointers     []*Pointer
	Range        diag.Range
}

// PointerKind is the kind of member that a Pointer maps.
type PointerKind string

// The kinds of Pointer.
const (
	CapabilityPointer        PointerKind = "CapabilityPointer"
	RequirementPointer       PointerKind = "RequirementPointer"
	PropertyPointer          PointerKind = "PropertyPointer"
	AttributePointer         PointerKind = "AttributePointer"
	InterfacePointer         PointerKind = "InterfacePointer"
	InterfaceWorkflowPointer PointerKind = "InterfaceWorkflowPointer"
)

// Pointer maps the member Name of a substituted type to the member Target of
// Node, or its Operation to a Workflow.
type Pointer struct {
	Kind                     PointerKind
	Name                     string
	Node, Capability, Target string
	Operation, Workflow      string
	// Mapping numbers the requirement mappings. Pointers with one number share their targets.
	Mapping int
	// Count is how many assignments a requirement mapping takes: 0 if it does not say, or Unbounded.
	Count int
	Range diag.Range
}
