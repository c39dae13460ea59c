package graph

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// AllVertexes returns the vertexes of a Clout by their IDs.
func AllVertexes(root *data.Map) *data.Map { return data.MapAt(root, VertexesKey) }

// EdgesOut returns the edges of all kinds that leave a vertex.
func EdgesOut(vertex *data.Map) []any { return data.ListAt(vertex, EdgesOutKey) }

// Name returns the name of a template, a requirement, a call or a plan.
func Name(named *data.Map) string { return data.StringAt(named, NameKey) }

// TypeName returns the name of the type of a template, a member or a schema.
func TypeName(typed *data.Map) string { return data.StringAt(typed, TypeKey) }

// Inputs returns the inputs of a topology, an operation, a workflow or a step.
func Inputs(owner *data.Map) *data.Map { return data.MapAt(owner, InputsKey) }

// Outputs returns the outputs of a topology, an operation or a workflow.
func Outputs(owner *data.Map) *data.Map { return data.MapAt(owner, OutputsKey) }

// Requirements returns the requirements of a node.
func Requirements(node *data.Map) []any { return data.ListAt(node, RequirementsKey) }

// Capabilities returns the capabilities of a node or its type.
func Capabilities(node *data.Map) *data.Map { return data.MapAt(node, CapabilitiesKey) }

// Interfaces returns the interfaces of a template or its type.
func Interfaces(owner *data.Map) *data.Map { return data.MapAt(owner, InterfacesKey) }

// Steps returns the steps of a plan, or of a type's workflow.
func Steps(plan *data.Map) []any { return data.ListAt(plan, StepsKey) }

// ID returns the ID of a plan's step or scope.
func ID(item *data.Map) string { return data.StringAt(item, IDKey) }

// Location returns the place in the source where something is written.
func Location(located *data.Map) diag.Range {
	return RangeOf(data.MapAt(located, LocationKey))
}

// RangeOf returns the place that a location, or the inside of a call, holds.
func RangeOf(location *data.Map) diag.Range {
	line, _ := data.IntAt(location, RowKey)
	column, _ := data.IntAt(location, ColumnKey)
	return diag.Range{File: data.StringAt(location, URLKey), Line: line, Column: column}
}
