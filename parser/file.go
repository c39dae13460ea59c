package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/values"
)

const versionKey = "tosca_definitions_version"

// file is one TOSCA file. What a node means depends on the dialect and the namespace
// of the file that holds it, so every reader is a view of a file.
type file struct {
	*run
	// source is nil for a file of normative types.
	source  *source.File
	dialect *dialect
	// isImport is set on someone else's file, and distance counts the imports that lead to it.
	isImport bool
	distance int
	// allowed are the errors that are only warnings here.
	allowed diag.Allowed

	literalReader, callReader values.Reader

	description string
	metadata    *data.Map
	profileName string

	imports []*importClause
	// origin is the repository with a credential that the file came from, or nil.
	origin       *repository
	repositories *data.Ordered[*repository]
	types        []*entityType
	functions    []*function
	topologyKey  *node
	topologyBody *node

	// home is where the file's own references are looked up.
	home *namespace
}

// A file's own methods check shapes and look up names. The rest of the grammar is divided among
// these readers, each in the source files with its prefix. A reader has the methods of the one that
// it embeds. To reach any other it must say so, as in f.forWorkflows().
type (
	// outlineReader reads the top level of a file, before any name can be looked up (load_*.go).
	outlineReader struct{ *file }
	// valueReader reads values, calls, constraints and the definitions of values (value_*.go).
	valueReader struct{ *file }
	// typeReader refines what a type inherits (type*.go).
	typeReader struct{ valueReader }
	// topologyReader reads templates against their types (topology*.go).
	topologyReader struct{ typeReader }
	// workflowReader reads workflows and triggers, which topologies and types both have (workflow*.go).
	workflowReader struct{ topologyReader }
)

func (f *file) forValues() valueReader       { return valueReader{f} }
func (f *file) forTypes() typeReader         { return typeReader{f.forValues()} }
func (f *file) forTopology() topologyReader  { return topologyReader{f.forTypes()} }
func (f *file) forWorkflows() workflowReader { return workflowReader{f.forTopology()} }
