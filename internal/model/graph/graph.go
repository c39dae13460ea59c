// Package graph owns the format of a Clout, as docs/clout-format.md lays it out:
// its keys, its shapes and their check. Nothing here changes the data, and an
// accessor reads a key that is missing or of the wrong type as empty.
//
// A new key is one more entry in its record, in one of the files shape_*.go. If
// Go code reads it, it gets a name in keys.go too.
package graph

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
)

// Format versions the Clout format, the host API and the built-in functions.
const Format = 2

// Version is that of Puccini's Clout, whose outline ours has.
const Version = "1.0"

// The kinds of vertex.
const (
	NodeTemplate         = "NodeTemplate"
	SubstitutedNode      = "SubstitutedNode"
	RelationshipTemplate = "RelationshipTemplate"
	Group                = "Group"
	Policy               = "Policy"
	Workflow             = "Workflow"
	WorkflowStep         = "WorkflowStep"
	WorkflowActivity     = "WorkflowActivity"
	Substitution         = "Substitution"
	Process              = "Process"
	Plan                 = "Plan"
	Host                 = "Host"
)

// The kinds of edge. WorkflowStep and WorkflowActivity are also the kinds of
// the edges that lead to such vertexes.
const (
	Relationship             = "Relationship"
	Installation             = "Installation"
	Member                   = "Member"
	NodeTemplateTarget       = "NodeTemplateTarget"
	GroupTarget              = "GroupTarget"
	OnSuccess                = "OnSuccess"
	OnFailure                = "OnFailure"
	DelegateWorkflow         = "DelegateWorkflow"
	InlineWorkflow           = "InlineWorkflow"
	CapabilityPointer        = "CapabilityPointer"
	RequirementPointer       = "RequirementPointer"
	PropertyPointer          = "PropertyPointer"
	AttributePointer         = "AttributePointer"
	InterfacePointer         = "InterfacePointer"
	InterfaceWorkflowPointer = "InterfaceWorkflowPointer"
)

// The stages that derive data and that Go code asks for.
const (
	Resolve  = "resolve"
	Allocate = "allocate"
)

// SubstitutionID is the ID of the one Substitution vertex.
const SubstitutionID = "substitution"

// NodeID returns the ID of a node template's vertex.
func NodeID(name string) string { return "node:" + name }

// RelationshipTemplateID returns the ID of a relationship template that no requirement uses.
func RelationshipTemplateID(name string) string { return "relationship:" + name }

// GroupID returns the ID of a group's vertex.
func GroupID(name string) string { return "group:" + name }

// PolicyID returns the ID of a policy's vertex.
func PolicyID(name string) string { return "policy:" + name }

// WorkflowID returns the ID of a workflow's vertex.
func WorkflowID(name string) string { return "workflow:" + name }

// StepID returns the ID of the vertex of a workflow's step.
func StepID(workflow, step string) string { return "step:" + stepPath(workflow, step) }

// ActivityID returns the ID of the vertex of a step's activity, which counts from 0.
func ActivityID(workflow, step string, position int) string {
	return "activity:" + stepPath(workflow, step) + "/" + strconv.Itoa(position)
}

// stepPath escapes the step's name, so that the last slash ends the workflow's.
func stepPath(workflow, step string) string {
	return workflow + "/" + strings.ReplaceAll(strings.ReplaceAll(step, "%", "%25"), "/", "%2F")
}

// PlanID returns the ID of the vertex of a workflow's plan. The plans of
// deploy and undeploy are named install and uninstall.
func PlanID(workflow string) string {
	start := strings.LastIndexByte(workflow, '/') + 1
	switch workflow[start:] {
	case "deploy":
		workflow = workflow[:start] + "install"
	case "undeploy":
		workflow = workflow[:start] + "uninstall"
	}
	return "plan:" + workflow
}

// Kind returns the kind of a vertex or an edge.
func Kind(element *data.Map) string {
	return data.StringAt(data.MapAt(element, MetadataKey, PucciniKey), KindKey)
}

// Properties returns the properties of a vertex or an edge.
func Properties(element *data.Map) *data.Map {
	return data.MapAt(element, PropertiesKey)
}

// Topology returns the inputs, outputs, definitions and files of a Clout.
func Topology(root *data.Map) *data.Map {
	return data.MapAt(root, PropertiesKey, ToscaKey)
}

// Vertex returns the vertex with the given ID, or nil.
func Vertex(root *data.Map, id string) *data.Map {
	return data.MapAt(root, VertexesKey, id)
}

// Vertexes yields the IDs and vertexes of one kind, in order.
func Vertexes(root *data.Map, kind string) iter.Seq2[string, *data.Map] {
	return func(yield func(string, *data.Map) bool) {
		for id, item := range data.MapAt(root, VertexesKey).All() {
			if vertex, _ := item.(*data.Map); Kind(vertex) == kind && !yield(id, vertex) {
				return
			}
		}
	}
}

// Edges yields the edges of one kind that leave a vertex, in order.
func Edges(vertex *data.Map, kind string) iter.Seq[*data.Map] {
	return func(yield func(*data.Map) bool) {
		for _, item := range data.ListAt(vertex, EdgesOutKey) {
			if edge, _ := item.(*data.Map); Kind(edge) == kind && !yield(edge) {
				return
			}
		}
	}
}

// TargetID returns the ID of the vertex that an edge leads to.
func TargetID(edge *data.Map) string {
	return data.StringAt(edge, TargetIDKey)
}

// HasStage reports whether a stage has derived its data.
func HasStage(root *data.Map, stage string) bool {
	return slices.Contains(data.ListAt(data.MapAt(root, MetadataKey, PartituraKey), StagesKey), any(stage))
}

// IsCoerced reports whether a Clout's values have been replaced by plain data.
func IsCoerced(root *data.Map) bool {
	return data.BoolAt(data.MapAt(root, MetadataKey, PartituraKey), CoercedKey)
}

// FormatOf returns the version of a Clout's format, or 0 if it is not one of ours.
func FormatOf(root *data.Map) int {
	format, _ := data.IntAt(data.MapAt(root, MetadataKey, PartituraKey), FormatKey)
	return format
}
